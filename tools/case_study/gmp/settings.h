#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace termos::gmp {

using Time = std::chrono::nanoseconds;

/// A mistake that can be switched on in every node. docs/case-study.md describes them.
enum class Defect : std::uint8_t {
  None,
  MergeKeepsOwnCount,
  SplitSendsOwnPart,
  SplitOnAnyBreak,
  PartialMemberList,
  SplitByLeaderDistance,
  MergeWhileAsking,
  SplitInTwo,
  SilentRefusal,
};

/// Throws std::invalid_argument, with the known names.
Defect defectNamed(std::string_view name);
std::string defectNames();

/// What every node assumes of the world. scenarios/gmp has the same four as params.
struct Settings {
  double range = 250;                                ///< Of the radio, in metres.
  double topSpeed = 20;                              ///< In metres a second.
  Time reportPeriod = std::chrono::seconds(1);       ///< Between position fixes, each of which is reported.
  Time delayBound = std::chrono::milliseconds(250);  ///< Of a message, over all its hops and repeats.
  Defect defect = Defect::None;
};

/// The longest time from two nodes passing the safe distance to the end of their split. A fix shows it within a report
/// period. A merge may just have begun, so four messages can follow: MergeRequest, GroupChange, Report, GroupChange.
inline Time reactionTime(const Settings& settings) { return settings.reportPeriod + 4 * settings.delayBound; }

/// Two nodes that are this close, and flee each other at top speed, can still be split before they lose radio contact.
inline double safeDistance(const Settings& settings) {
  return settings.range - 2 * settings.topSpeed * std::chrono::duration<double>(reactionTime(settings)).count();
}

}  // namespace termos::gmp
