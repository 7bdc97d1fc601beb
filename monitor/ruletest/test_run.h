#pragma once

#include <string>
#include <vector>

#include "ruletest/test_file.h"
#include "session/session.h"
#include "session/trace_set.h"

namespace termos::ruletest {

/// What a test's `scenarios` lines and flags come to.
struct TestSetup {
  ScenarioChoice scenarios;
  SessionOptions session;
  TraceInput traces;
};

struct Observation {
  Result result;
  std::vector<std::string> story;  ///< The alert of a fail or an error.
};

/// What a replay of a test's events gave.
struct Replay {
  std::vector<Observation> observations;  ///< The verdicts in their order, then doubts, warnings and the exit status.
  std::vector<std::string> scenarios;     ///< Those that were checked.
  std::vector<std::string> leftOut;       ///< Those that were loaded, and that the test's own flags left out.
  std::vector<std::string> inputs;        ///< The files that were read.
  bool toleratesFails = false;            ///< So the verdicts alone don't tell the exit status.
};

Result resultOf(const Verdict& verdict, const Scenario& scenario, const Symbols& symbols);

/// Checks the test's events as `termos replay` would. Throws Error, with the place, if the scenarios or a trace are
/// refused, or an expectation names what the scenarios don't have.
Replay replayTest(const TestFile& file, const Test& test, const TestSetup& setup, const DiagnosticSink& tell,
                  const Interrupted& interrupted);

}  // namespace termos::ruletest
