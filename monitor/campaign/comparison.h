#pragma once

// A campaign's results, split by the values of one grid parameter: two versions of a protocol, say.

#include <optional>

#include "campaign/results.h"

namespace termos::campaign {

/// One scenario, over the runs that have one value.
struct ValueTotal {
  ScenarioRow total;
  /// Against the run with the first value and all else equal. Only runs that tested the scenario, and can be trusted
  /// where they show no violation, count.
  std::size_t mended = 0;
  std::size_t newlyViolated = 0;
  std::size_t leftPending = 0;  ///< Not counted as mended, since what was pending at the end might yet have failed.

  /// "2 mended, 1 newly violated", or empty.
  std::string change() const;
};

struct ValueGroup {
  std::string value;
  std::size_t runs = 0;
  StateCounts states{};
  std::vector<ValueTotal> scenarios;  ///< In the order of the plan.
};

/// Runs that are alike but for the compared parameter, and that differ in one scenario's result.
struct Difference {
  std::size_t scenario = 0;         ///< Its place in the plan.
  Values others;                    ///< The seed, and the other parameters.
  std::string name;                 ///< The same, as "speed=30,seed=5".
  std::vector<const RunRow*> runs;  ///< One for each value. Null if the plan has none.
};

struct Comparison {
  std::string parameter;
  std::vector<ValueGroup> groups;       ///< In the order of the campaign's file.
  std::vector<Difference> differences;  ///< By scenario, and then in the order of the runs.
};

/// The grid parameters that have several values.
Words comparableParameters(const Plan& plan);

/// Throws Error unless the plan has this parameter.
void checkComparable(const Plan& plan, const std::string& parameter);

Comparison compare(const Results& results, const std::string& parameter);

}  // namespace termos::campaign
