#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lab/file/settings.h"

namespace termos::lab {

/// All that is known beforehand of what will happen to the network.
struct Schedule {
  std::vector<Change> changes;  ///< In order of time, as a Director gives them.
  Words nodes;                  ///< In order of appearance.
  std::optional<Time> end;      ///< Missing if it is the end of the command that gives the links.
  bool isWhole = true;          ///< If not, that command gives the rest as the lab runs.
};

/// From the file's lists, trace and churn. Throws Error.
Schedule makeSchedule(const Settings& settings);

/// From a trace that takes the place of all those. Throws Error.
Schedule readSchedule(const std::string& path, const Settings& settings);

/// Words for each fault among the changes that can have no effect, as it comes after the end or names none of the
/// nodes.
Words vainFaults(const std::vector<Change>& changes, const Words& nodes, Time end);

/// Gives each impairment that has no seed one that follows from the run's, so that a kept schedule needs no --seed.
void seedImpairments(std::vector<Change>& changes, std::uint64_t seed);

/// The message for a source that has positions alone.
inline constexpr std::string_view kRangeIsMissing =
    "there are positions but no links; say how far a radio reaches, in metres, as in range = 100 under [links]";

}  // namespace termos::lab
