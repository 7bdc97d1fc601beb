#pragma once

// `termos test`: running many test files, and what comes of them together.

#include <functional>
#include <string>
#include <vector>

#include "report/console.h"
#include "ruletest/comparison.h"

namespace termos::ruletest {

/// Turns a test's flags into options. Throws Error, with the place.
using SetUp = std::function<TestSetup(const TestFile&, const Test&)>;

struct SuiteOptions {
  std::vector<std::string> places;
  std::vector<std::string> only;  ///< Globs on the scenarios that a test is about, as is `skip`.
  std::vector<std::string> skip;
  std::vector<std::string> titles;  ///< Globs.
  std::string junit;
  bool accept = false;
  bool requireCoverage = false;
  bool quiet = false;
};

struct TestOutcome {
  enum class Kind : std::uint8_t { Passed, Failed, Accepted, Broken };

  Kind kind = Kind::Passed;
  std::string file;
  std::size_t line = 0;
  std::string title;                 ///< Empty if the whole file could not be read.
  std::vector<std::string> details;  ///< The differences, or why it could not be run.
};

/// Runs the tests, and prints those that differ and the totals. Throws Error if there is nothing to run.
ExitStatus runSuite(const SuiteOptions& options, const SetUp& setUp, const Interrupted& interrupted);

/// A <testsuite> for each file. Doubts make a case of their own.
std::string junitOf(const std::vector<TestOutcome>& outcomes, const std::vector<std::string>& doubts);

}  // namespace termos::ruletest
