#include "ruletest/suite.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <set>
#include <system_error>

#include "core/error.h"
#include "io/draft.h"
#include "io/glob.h"
#include "io/text.h"
#include "report/terminal.h"

namespace termos::ruletest {
namespace {

using Kind = TestOutcome::Kind;

class Suite {
 public:
  Suite(const SuiteOptions& options, const SetUp& setUp, const Interrupted& interrupted)
      : options_(options),
        setUp_(setUp),
        interrupted_(interrupted),
        stream_(isStandardOutput(options.junit) ? Stream::Err : Stream::Out) {}

  ExitStatus run() {
    inputs_ = findTestFiles(options_.places);
    checkOutputs({&options_.junit, 1}, inputs_);
    if (!options_.junit.empty()) checkWritable(options_.junit);
    for (const std::string& path : std::vector(inputs_)) runFile(path);
    if (!interrupted_() && count(Kind::Broken) == 0) checkChoice();
    const std::vector<std::string> doubts = findDoubts();
    checkOutputs({&options_.junit, 1}, inputs_);
    if (!options_.junit.empty()) replaceFile(options_.junit, junitOf(outcomes_, doubts));
    printDoubts(doubts);
    if (!options_.quiet) print(totals());
    if (writeError_ != 0) throw Error("standard output: cannot write: " + std::generic_category().message(writeError_));
    if (count(Kind::Broken) > 0) return ExitStatus::Refused;
    if (count(Kind::Failed) > 0) return ExitStatus::Violation;
    return doubts.empty() ? ExitStatus::Clean : ExitStatus::Untrusted;
  }

 private:
  void runFile(const std::string& path) {
    try {
      const TestFile file = readTestFile(path);
      Acceptance acceptance(file);
      for (const Test& test : file.tests) {
        titles_.push_back(test.title);
        const bool wanted = options_.titles.empty() || matchesAnyGlob(options_.titles, test.title);
        if (wanted && !interrupted_()) runTest(file, test, acceptance);
      }
      if (std::string text = acceptance.text(); text != file.text) replaceFile(path, std::move(text));
    } catch (const Error& error) {
      note({Kind::Broken, path, 0, "", {error.what()}});
    }
  }

  void runTest(const TestFile& file, const Test& test, Acceptance& acceptance) {
    TestOutcome outcome{Kind::Passed, file.path, test.line, test.title};
    try {
      TestSetup setup = setUp_(file, test);
      const DiagnosticSink sink = [&](const Diagnostic& one) { tell(one); };
      const Replay replay = replayTest(file, test, setup, sink, interrupted_);
      checked_.insert(replay.scenarios.begin(), replay.scenarios.end());
      checked_.insert(replay.leftOut.begin(), replay.leftOut.end());
      inputs_.insert(inputs_.end(), replay.inputs.begin(), replay.inputs.end());
      const auto chosen = [&](const std::string& name) { return isChosen(name, options_.only, options_.skip); };
      if (interrupted_() || std::ranges::none_of(replay.scenarios, chosen)) return;
      std::optional<Replay> part;
      if (!std::ranges::all_of(replay.scenarios, chosen)) {
        std::ranges::remove_copy_if(replay.scenarios, std::back_inserter(setup.scenarios.skip), chosen);
        Test eventsAlone = test;  // Its lines may name the scenarios that are left out now.
        eventsAlone.expectations.clear();
        part = replayTest(file, eventsAlone, setup, sink, interrupted_);
        if (interrupted_()) return;
      }
      for (const Expectation& expectation : test.expectations) {
        if (expectation.count != 0) tested_.insert(expectation.wanted.scenario);
      }
      const Comparison comparison = part ? comparePart(test, *part, replay) : compare(test, replay);
      if (!comparison.agrees()) {
        const Replay& judged = part ? *part : replay;
        outcome.kind = options_.accept ? Kind::Accepted : Kind::Failed;
        outcome.details = describe(comparison, judged);
        if (options_.accept) {
          for (std::string& line : acceptance.accept(test, judged, comparison))
            outcome.details.push_back(std::move(line));
        }
      }
    } catch (const Error& error) {
      outcome.kind = Kind::Broken;
      outcome.details = {error.what()};
    }
    note(std::move(outcome));
  }

  /// Each test loads its scenarios anew, so what is wrong with them would be said again and again.
  void tell(const Diagnostic& diagnostic) {
    if (diagnostic.severity != Severity::Error) return;
    if (const std::string text = render(diagnostic); told_.insert(text).second) printLines(Stream::Err, text);
  }

  void note(TestOutcome outcome) {
    if (outcome.kind == Kind::Broken) {
      if (told_.insert(outcome.details.front()).second) logError(outcome.details.front());
    } else if (outcome.kind != Kind::Passed && !options_.quiet) {
      std::string text = outcome.kind == Kind::Failed ? highlight(stream_, Colour::Red, "FAILED")
                                                      : highlight(stream_, Colour::Yellow, "ACCEPTED");
      text += printable(fmt::format(" {}:{}: {}", outcome.file, outcome.line, outcome.title)) + '\n';
      for (const std::string& line : outcome.details) text += "  " + line + '\n';
      print(text + '\n');
    }
    outcomes_.push_back(std::move(outcome));
  }

  void checkChoice() const {
    checkScenarioGlobs(options_.only, options_.skip, {checked_.begin(), checked_.end()});
    for (const std::string& title : options_.titles) {
      if (globMatchesAny(title, titles_)) continue;
      throw Error(fmt::format("--titled {}: no test has this title; write '*{}*' for a part of one", title, title));
    }
    if (outcomes_.empty()) throw Error("no test is left by --only, --skip and --titled");
  }

  std::vector<std::string> findDoubts() const {
    if (interrupted_()) return {"the tests were interrupted"};
    if (!options_.requireCoverage) return {};
    std::set<std::string> names = checked_;
    for (const std::string& name : scenariosAt(options_.places)) names.insert(name);
    std::vector<std::string> doubts;
    for (const std::string& name : names) {
      if (tested_.contains(name) || !isChosen(name, options_.only, options_.skip)) continue;
      doubts.push_back(name + ": no test expects a verdict of it");
    }
    return doubts;
  }

  std::size_t count(Kind kind) const {
    return static_cast<std::size_t>(std::ranges::count(outcomes_, kind, &TestOutcome::kind));
  }

  std::string totals() const {
    std::set<std::string> files;
    for (const TestOutcome& outcome : outcomes_) files.insert(outcome.file);
    std::string text = fmt::format("{} in {}: {} passed", counted(outcomes_.size(), "test"),
                                   counted(files.size(), "file"), withCommas(count(Kind::Passed)));
    for (const auto& [kind, words] :
         {std::pair(Kind::Failed, "failed"), {Kind::Accepted, "rewritten"}, {Kind::Broken, "could not be run"}}) {
      if (count(kind) > 0) text += fmt::format(", {} {}", withCommas(count(kind)), words);
    }
    return text + (count(Kind::Failed) > 0 ? ". If the new results are right, --accept writes them down.\n" : ".\n");
  }

  void print(const std::string& text) {
    if (writeError_ == 0) writeError_ = printLines(stream_, text);
  }

  const SuiteOptions& options_;
  const SetUp& setUp_;
  const Interrupted& interrupted_;
  Stream stream_;
  int writeError_ = 0;
  std::vector<TestOutcome> outcomes_;
  std::vector<std::string> inputs_;
  std::vector<std::string> titles_;
  std::set<std::string> checked_;  ///< The scenarios that some test loaded.
  std::set<std::string> tested_;   ///< Those of which some test expects a verdict.
  std::set<std::string> told_;
};

}  // namespace

ExitStatus runSuite(const SuiteOptions& options, const SetUp& setUp, const Interrupted& interrupted) {
  return Suite(options, setUp, interrupted).run();
}

}  // namespace termos::ruletest
