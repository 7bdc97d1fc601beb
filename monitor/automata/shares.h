#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <vector>

#include "core/results.h"
#include "evaluation/evaluator.h"

namespace termos {

/// Counts the passes and fails of a scenario with `tolerate`, for each of its groups.
class Shares {
 public:
  void add(const Tolerance& tolerance, const Scope& scope, const Nodes& nodes, bool passed) {
    group_.clear();
    for (const Expression& part : tolerance.per) {
      const bool isRole = part.kind == Expression::Kind::RoleId;
      group_.emplace_back(isRole ? nodes.idValue(scope.assignment.nodes[part.index]) : scope.variable(part.index));
    }
    auto& [pass, fail] = counts_[group_];
    ++(passed ? pass : fail);
  }

  /// In the order of their groups' values.
  std::vector<Share> list() const {
    std::vector<Share> shares;
    for (const auto& [group, count] : counts_) shares.push_back({group, count.first, count.second});
    std::ranges::sort(shares, [](const Share& left, const Share& right) {
      return std::ranges::lexicographical_compare(left.group, right.group,
                                                  [](const OwnedValue& a, const OwnedValue& b) { return *a < *b; });
    });
    return shares;
  }

 private:
  absl::flat_hash_map<std::vector<OwnedValue>, std::pair<std::uint64_t, std::uint64_t>, ValuesHash> counts_;
  std::vector<OwnedValue> group_;
};

}  // namespace termos
