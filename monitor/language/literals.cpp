#include "language/literals.h"

#include <fmt/format.h>

#include <charconv>

namespace termos {
namespace {

template <typename Number>
std::optional<Number> readNumber(std::string_view digits, bool negative) {
  const std::string text = (negative ? "-" : "") + std::string(digits);
  Number number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) return std::nullopt;
  return number;
}

Duration lengthOf(std::string_view unit) {
  if (unit == "h") return 3600 * kSecond;
  if (unit == "min") return 60 * kSecond;
  if (unit == "s") return kSecond;
  if (unit == "ms") return 1'000'000;
  return unit == "us" ? 1'000 : 1;
}

}  // namespace

Value readInteger(Span token, bool negative, Reporter& reporter) {
  if (const auto number = readNumber<std::int64_t>(reporter.text(token), negative)) return Value::integer(*number);
  reporter.error(token, "this integer does not fit in 64 bits", "write it as a real, or in quotes if it is an id");
  return {};
}

Value readReal(Span token, bool negative, Reporter& reporter) {
  if (const auto number = readNumber<double>(reporter.text(token), negative)) return Value::real(*number);
  reporter.error(token, "this real is out of range", "a real other than 0 lies between 1e-308 and 1e308 in size");
  return {};
}

Value readDuration(Span token, bool negative, Reporter& reporter) {
  const std::string_view text = reporter.text(token);
  const std::size_t unit = text.find_last_of("0123456789") + 1;
  if (const auto length = parseTime(text.substr(0, unit), lengthOf(text.substr(unit)))) {
    return Value::duration(negative ? -*length : *length);
  }
  reporter.error(token, "this duration is too long", "the longest is about 292 years");
  return {};
}

std::string readString(Span token, Reporter& reporter) {
  constexpr std::string_view kEscapes = "\"\\nrt";
  constexpr std::string_view kMeanings = "\"\\\n\r\t";
  const std::string_view quoted = reporter.text(token);
  std::string text;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] != '\\') {
      text += quoted[i];
    } else if (const std::size_t escape = kEscapes.find(quoted[++i]); escape != std::string_view::npos) {
      text += kMeanings[escape];
    } else {
      reporter.error(reporter.span(token.begin + i - 1, token.begin + i), "unknown escape in text",
                     R"(the escapes are \" \\ \n \r and \t; write any other character as it is)");
    }
  }
  return text;
}

}  // namespace termos
