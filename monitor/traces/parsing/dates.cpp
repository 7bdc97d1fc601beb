#include "traces/parsing/dates.h"

#include <absl/time/time.h>

#include <algorithm>
#include <array>
#include <utility>

#include "traces/parsing/words.h"

namespace termos {
namespace {

/// ISO 8601 allows 12:30:05,5.
std::string withPointInSeconds(std::string_view text) {
  std::string plain(text);
  const std::size_t comma = plain.find(',', plain.find(':'));
  if (comma != std::string::npos) plain[comma] = '.';
  return plain;
}

std::optional<Time> parseAs(const std::string& pattern, const std::string& text) {
  absl::Time time;
  if (!absl::ParseTime(pattern, text, &time, nullptr)) return std::nullopt;
  // What does not fit is clamped. That also keeps %Y from taking the 01 of 01/02/24 for a year.
  const Time nanoseconds = absl::ToUnixNanos(time);
  if (nanoseconds == kBeforeAll || nanoseconds == kAfterAll) return std::nullopt;
  return nanoseconds;
}

}  // namespace

std::optional<Duration> parseTimeUnit(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, Duration>, 7> kUnits = {{
      {"ns nsec nsecs nanos nanosecond nanoseconds", 1},
      {"us \u00b5s \u03bcs usec usecs micros microsec microsecond microseconds", 1'000},
      {"ms msec msecs millis millisec millisecs millisecond milliseconds", 1'000'000},
      {"s sec secs second seconds", kSecond},
      {"min mins minute minutes", kMinute},
      {"h hr hrs hour hours", kHour},
      {"d days", kDay},
  }};
  for (const auto& [names, unit] : kUnits) {
    if (isAmong(name, names)) return unit;
  }
  return std::nullopt;
}

std::optional<Duration> parseClock(std::string_view text) {
  const std::string plain = withPointInSeconds(text);
  if (plain.ends_with('M') || plain.ends_with('m')) {
    const std::optional<Time> time = parseAs("%I:%M:%E*S %p", plain);
    return time ? time : parseAs("%I:%M %p", plain);
  }
  const bool negative = plain.starts_with('-');
  const Texts parts = wordsOf(std::string_view(plain).substr(negative ? 1 : 0), ":");
  if (parts.size() < 2 || parts.size() > 4 || std::ranges::count(plain, ':') >= std::ssize(parts)) return std::nullopt;

  constexpr std::array kUnits = {kDay, kHour, kMinute, kSecond};
  const bool noSeconds = parts.size() == 2 && plain.find('.') == std::string::npos;
  const std::size_t first = kUnits.size() - parts.size() - (noSeconds ? 1 : 0);
  Duration total = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Duration part = parseTime(parts[i], kUnits[first + i]).value_or(-1);
    if (part < 0 || (i > 0 && part > kUnits[first + i - 1]) || part >= kAfterAll - total) return std::nullopt;
    total += part;
  }
  return negative ? -total : total;
}

bool beginsLikeDate(std::string_view text) {
  const std::string_view date = text.substr(0, text.find_first_of("T "));
  const std::size_t mark = date.find_first_not_of("0123456789");
  return mark > 0 && mark <= 4 && date.size() <= 11 && isAmong(date.substr(mark, 1), "- . /") &&
         std::ranges::count(date, date[mark]) == 2;
}

DateParser::DateParser(DateOrder order) {
  const auto addWithClocks = [this](const std::string& date, bool ordered) {
    for (const char* clock : {"%ET%H:%M:%E*S", " %H:%M:%E*S", "%ET%H:%M", " %H:%M", " %I:%M:%E*S %p", " %I:%M %p",
                              ", %H:%M:%E*S", ", %I:%M:%E*S %p"}) {
      for (const char* zone : {"", " %Ez", " UTC", " GMT"}) formats_.push_back({date + clock + zone, ordered});
    }
    formats_.push_back({date, ordered});
  };
  for (const char* date : {"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d.%m.%y", "%d-%b-%Y", "%d-%b-%y",
                           "%d %b %Y", "%b %d, %Y", "%a, %d %b %Y"}) {
    addWithClocks(date, false);
  }
  const std::string first = order == DateOrder::DayFirst ? "%d" : "%m";
  const std::string second = order == DateOrder::DayFirst ? "%m" : "%d";
  addWithClocks(first + "/" + second + "/%Y", true);
  addWithClocks(first + "/" + second + "/%y", true);
  addWithClocks(first + "-" + second + "-%Y", true);
  formats_.push_back({"%E4Y%m%d%ET%H%M%E*S%Ez"});
  for (const char* clock : {"%ET%H%M%E*S", "%H%M%E*S", " %H:%M:%E*S", "%H%M", ""}) {
    formats_.push_back({std::string("%E4Y%m%d") + clock});
  }
}

std::optional<Time> DateParser::parse(std::string_view text) {
  const std::string plain = withPointInSeconds(text);
  for (auto format = formats_.begin(); format != formats_.end(); ++format) {
    const std::optional<Time> time = parseAs(format->pattern, plain);
    if (!time) continue;
    usedOrder_ = usedOrder_ || format->ordered;
    std::rotate(formats_.begin(), format, format + 1);
    return time;
  }
  return std::nullopt;
}

}  // namespace termos
