#pragma once

// Holding a replay against a test's `expect` lines, and rewriting those to fit it.
//
// Each line says how many results fit it, and no two lines may be about just the same verdicts, since their writer
// meant more verdicts than came. Then, each result that matters must fit some line.
// Fails, waived fails, errors and doubts always matter. Other verdicts matter if a line expects that verdict of that
// scenario, so that a test of one rule need not list what all the others make of its events.

#include <string>
#include <vector>

#include "ruletest/test_run.h"

namespace termos::ruletest {

struct Comparison {
  struct Unmet {
    Expectation expectation;
    std::size_t found = 0;
    std::size_t takenBy = 0;  ///< The earlier line that has the same verdicts, which leaves none for this one.
  };

  std::vector<Unmet> unmet;
  std::vector<Observation> unexpected;
  bool expectsNothing = false;  ///< The test has no `expect` line yet.

  bool agrees() const { return unmet.empty() && unexpected.empty() && !expectsNothing; }
};

Comparison compare(const Test& test, const Replay& replay);

/// The same for a replay of only some of the test's scenarios. Lines about the others are passed over. A line that
/// names no scenario was written for them all, so it also holds if it does in the `whole` replay.
Comparison comparePart(const Test& test, const Replay& part, const Replay& whole);

/// The differences for a person, in printable lines: "-" before what was expected, and "+" before what came instead.
std::vector<std::string> describe(const Comparison& comparison, const Replay& replay);

/// Rewrites the `expect` lines of some of a file's tests. All else in the file stays as it is, byte for byte.
class Acceptance {
 public:
  explicit Acceptance(const TestFile& file);

  /// Keeps the lines that hold, corrects counts, drops the other lines, and adds one for each unexpected result.
  /// Gives the new lines that `describe` does not show, in its form.
  std::vector<std::string> accept(const Test& test, const Replay& replay, const Comparison& comparison);
  std::string text() const;

 private:
  std::vector<std::string> lines_;  ///< What stands in the place of each of the file's lines.
  std::string lineEnd_;
};

}  // namespace termos::ruletest
