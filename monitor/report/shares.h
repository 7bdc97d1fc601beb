#pragma once

// Which fails are violations. All are, except those that are waived, and those of a scenario with `tolerate`, where
// the share of them decides.

#include <cstdint>
#include <string>
#include <vector>

#include "core/results.h"
#include "language/scenario.h"

namespace termos {

/// The p of `tolerate p`, as the shortest decimal that gives it: 3 fails in 10 are not more than 0.3.
class ToleratedShare {
 public:
  explicit ToleratedShare(double share);

  bool isExceededBy(const Share& group) const;

 private:
  std::uint64_t digits_ = 0;
  int decimals_ = 0;
};

/// The fails of the groups that stay within their share.
std::uint64_t toleratedFails(const Scenario& scenario, const Tally& tally);
/// The fails that are neither tolerated nor waived. A scenario is violated if it has any.
std::uint64_t violationsOf(const Scenario& scenario, const Tally& tally);

/// The roles and $variables after `per`.
std::vector<std::string> groupingOf(const Scenario& scenario);

/// The shares of a scenario with `tolerate`, in printable words.
struct ShareReport {
  struct Row {
    std::string group;   ///< "s = 1, d = 6"
    std::string counts;  ///< "12 of 40 failed"
    std::string share;   ///< "30%"
    bool violated = false;
  };

  ShareReport(const Scenario& scenario, const Tally& tally);

  /// The rows as a table, and how many were left out.
  std::vector<std::string> lines() const;

  std::string headline;    ///< "more than the tolerated 10% failed in 2 of 5 groups"
  std::vector<Row> worst;  ///< A few groups, the worst first. None without `per`: the headline says it all.
  std::size_t leftOut = 0;
};

/// Every group, as --summary lists it.
std::string sharesJson(const Scenario& scenario, const Tally& tally);

}  // namespace termos
