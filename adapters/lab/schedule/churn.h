#pragma once

#include <vector>

#include "lab/file/settings.h"

namespace termos::lab {

/// Random changes of links, which go on from the `first` links. Without any, it begins by making some at time 0.
std::vector<Change> churnLinks(const Churn& churn, const Words& nodes, const std::optional<std::vector<Pair>>& first,
                               std::uint64_t seed);

/// Random faults, from the churn's start to the last of the `changes`, which are in order of time.
std::vector<Change> churnFaults(const Churn& churn, const std::vector<Change>& changes, std::uint64_t seed);

}  // namespace termos::lab
