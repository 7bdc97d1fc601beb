#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace termos {

/// Simulation time, and a length of it, in nanoseconds.
using Time = std::int64_t;
using Duration = std::int64_t;

inline constexpr Duration kSecond = 1'000'000'000;
inline constexpr Time kBeforeAll = std::numeric_limits<Time>::min();
inline constexpr Time kAfterAll = std::numeric_limits<Time>::max();

/// Reads a decimal such as "-1.5" or "2e-3" as that many `unit`s, with no digit lost, rounded to the nearest
/// nanosecond (ties away from zero). Empty if it is no decimal or does not lie between kBeforeAll and kAfterAll.
std::optional<Time> parseTime(std::string_view decimal, Duration unit = kSecond);

/// The exact number of seconds, without trailing zeros: "1.5", "3".
void appendSeconds(std::string& out, Time time);
std::string formatSeconds(Time time);

/// As a scenario would write it: "2s", "1.5ms".
std::string formatDuration(Duration duration);

}  // namespace termos
