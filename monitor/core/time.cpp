#include "core/time.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace termos {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }

std::string_view takeDigits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && isDigit(text[count])) ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

bool take(std::string_view& text, char c) {
  if (text.empty() || text.front() != c) return false;
  text.remove_prefix(1);
  return true;
}

/// Takes a sign, if there is one, and says whether it was a minus.
bool takeSign(std::string_view& text) { return !take(text, '+') && take(text, '-'); }

std::optional<int> takeExponent(std::string_view& text) {
  constexpr int kBeyondAnyTime = 100'000;
  if (!take(text, 'e') && !take(text, 'E')) return 0;
  const bool negative = takeSign(text);
  const std::string_view digits = takeDigits(text);
  if (digits.empty()) return std::nullopt;
  int exponent = 0;
  for (const char digit : digits) exponent = std::min(kBeyondAnyTime, exponent * 10 + (digit - '0'));
  return negative ? -exponent : exponent;
}

void appendScaled(std::string& out, Time time, std::uint64_t unit) {
  if (time < 0) out += '-';
  const std::uint64_t size = time < 0 ? 0 - static_cast<std::uint64_t>(time) : static_cast<std::uint64_t>(time);
  std::array<char, 24> digits{};
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), size / unit).ptr);
  if (size % unit == 0) return;
  // Adding the unit pads the fraction with zeros; its leading 1 becomes the point.
  char* end = std::to_chars(digits.begin(), digits.end(), size % unit + unit).ptr;
  digits[0] = '.';
  while (end[-1] == '0') --end;
  out.append(digits.data(), end);
}

}  // namespace

std::optional<Time> parseTime(std::string_view decimal, Duration unit) {
  const bool negative = takeSign(decimal);
  const std::string_view whole = takeDigits(decimal);
  const std::string_view fraction = take(decimal, '.') ? takeDigits(decimal) : std::string_view();
  const std::optional<int> exponent = takeExponent(decimal);
  if (!exponent || !decimal.empty() || (whole.empty() && fraction.empty())) return std::nullopt;

  const std::int64_t count = std::ssize(whole) + std::ssize(fraction);
  const std::int64_t point = std::ssize(whole) + *exponent;
  const auto digit = [&](std::int64_t i) -> std::int64_t {
    if (i < 0 || i >= count) return 0;
    return (i < std::ssize(whole) ? whole[i] : fraction[i - std::ssize(whole)]) - '0';
  };

  Time total = 0;
  for (std::int64_t i = 0; i < point; ++i) {
    if (__builtin_mul_overflow(total, 10, &total) || __builtin_add_overflow(total, digit(i), &total)) return {};
  }
  // Multiplies the fraction by twice the unit, digit by digit from the right, as on paper. That counts half
  // nanoseconds exactly, so adding one and halving rounds to the nearest.
  std::int64_t halves = 0;
  for (std::int64_t i = count - 1; i >= point; --i) halves = (digit(i) * 2 * unit + halves) / 10;
  if (__builtin_mul_overflow(total, unit, &total) || __builtin_add_overflow(total, (halves + 1) / 2, &total) ||
      total == kAfterAll) {
    return std::nullopt;
  }
  return negative ? -total : total;
}

void appendSeconds(std::string& out, Time time) { appendScaled(out, time, kSecond); }

std::string formatSeconds(Time time) {
  std::string text;
  appendSeconds(text, time);
  return text;
}

std::string formatDuration(Duration duration) {
  constexpr std::array<std::string_view, 4> kUnits = {"s", "ms", "us", "ns"};
  std::size_t index = 0;
  Duration unit = kSecond;
  while (duration != 0 && duration / unit == 0) {
    unit /= 1000;
    ++index;
  }
  std::string text;
  appendScaled(text, duration, static_cast<std::uint64_t>(unit));
  return text.append(kUnits[index]);
}

}  // namespace termos
