#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/time.h"

namespace termos {

inline constexpr Duration kMinute = 60 * kSecond;
inline constexpr Duration kHour = 60 * kMinute;
inline constexpr Duration kDay = 24 * kHour;

/// "ms", "min", "seconds", …
std::optional<Duration> parseTimeUnit(std::string_view name);

/// A reading of a clock: 12:30, 12:30:05.5, 12:30:05 PM, SUMO's 1:12:30:05.50 with days, or minutes 30:05.5.
std::optional<Duration> parseClock(std::string_view text);

/// A quick test for 2024-03-01, 1.3.2024 and 3/1/24.
bool beginsLikeDate(std::string_view text);

enum class DateOrder : std::uint8_t { DayFirst, MonthFirst };

/// Dates, with or without a time of day and a zone, as time since 1970. Without a zone they are in UTC.
class DateParser {
 public:
  explicit DateParser(DateOrder order);

  std::optional<Time> parse(std::string_view text);
  /// Whether a date so far had a form, such as 01/02/2024, that the order decides.
  bool usedOrder() const { return usedOrder_; }

 private:
  struct Format {
    std::string pattern;
    bool ordered = false;
  };

  std::vector<Format> formats_;  ///< The latest that fitted comes first.
  bool usedOrder_ = false;
};

}  // namespace termos
