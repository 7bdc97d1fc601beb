#include "cli/cut_test_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "campaign/copies.h"
#include "cli/test_setup.h"
#include "core/error.h"
#include "inspect/event_lines.h"
#include "io/draft.h"
#include "io/json.h"
#include "io/text.h"
#include "report/terminal.h"
#include "ruletest/comparison.h"
#include "session/installation.h"

namespace termos {
namespace {

namespace fs = std::filesystem;

/// A shipped file is named by its pack, so that the test runs wherever termos is installed.
std::string asSeenFromTest(const std::string& place, const fs::path& test) {
  std::error_code ignored;
  if (!fs::exists(place, ignored)) return place;
  const fs::path folder = fs::weakly_canonical(fs::absolute(test)).parent_path();
  const fs::path target = fs::canonical(place);
  const fs::path inPacks = target.lexically_relative(fs::weakly_canonical(dataFolder() / "scenarios", ignored));
  const fs::path fromTest = target.lexically_relative(folder);
  const auto leadsOut = [](const fs::path& way) { return way.empty() || *way.begin() == ".."; };
  return leadsOut(fromTest) && !leadsOut(inPacks) ? inPacks : fromTest;
}

bool isStillOnDisk(const SourceFile& file) {
  std::error_code ignored;
  return fs::is_regular_file(file.path, ignored) &&
         readSourceFile(file.path, {.fileBytes = file.text.size()}).text == file.text;
}

/// The files as the verdict needs them, in a folder beside the test.
std::vector<std::string> writeCopies(const ScenarioSet& set, const fs::path& test) {
  const fs::path folder = fs::path(test).replace_extension(".scenarios");
  std::error_code error;
  fs::create_directory(folder, error);
  if (error) throw Error(fmt::format("{}: cannot write: {}", folder.string(), error.message()));
  const campaign::Copies copies = campaign::copiesOf(set);
  for (const SourceFile& file : copies.files) replaceFile(folder / fs::path(file.path).filename(), file.text);
  logWarning(
      fmt::format("the run's scenario files have changed or are not here, so the test checks copies in {}; "
                  "to test your own files, change its `scenarios` lines",
                  folder.string()));
  std::vector<std::string> names;
  for (const std::string& copy : copies.checked) names.push_back(folder.filename() / fs::path(copy).filename());
  return names;
}

std::vector<std::string> scenarioLines(const ScenarioSet& set, std::vector<std::string> places, const fs::path& test) {
  if (!std::ranges::all_of(set.files, isStillOnDisk) || !std::ranges::all_of(filesAmong(set.used), isStillOnDisk)) {
    return writeCopies(set, test);
  }
  if (places.empty()) {
    for (const SourceFile& file : set.files) places.push_back(file.path);
  }
  for (std::string& place : places) place = asSeenFromTest(place, test);
  return places;
}

/// So that LineScanner::restAsText gives it back.
std::string asRestOfLine(const std::string& text) {
  const bool isPlain = text.find_first_of("\"#'\\") == std::string::npos && printable(text) == text;
  return isPlain ? text : jsonString(text);
}

std::uint64_t appendCutEvents(std::string& text, const Reopen& reopen, const CutPlan& plan) {
  Cut cut(reopen, plan);
  std::size_t timeWidth = 0;
  Time written = kBeforeAll;
  const auto append = [&](const Event& event) {
    timeWidth = std::max(timeWidth, formatSeconds(event.time).size());
    appendEventLine(text += "  ", event, cut.symbols(), timeWidth);
    text += '\n';
    written = event.time;
  };
  std::uint64_t events = 0;
  Time promise = kBeforeAll;
  for (Batch batch; cut.next(batch); events += batch.events.size()) {
    std::ranges::for_each(batch.events, append);
    promise = batch.promise;
  }
  if (promise > written) append({.time = promise});
  return events;
}

}  // namespace

std::uint64_t writeCutAsTest(const Reopen& reopen, const FoundCut& found, const CutNote& note, const ScenarioSet& set,
                             const std::vector<std::string>& places, const std::string& path) {
  std::string text;
  for (const std::string& place : scenarioLines(set, places, path)) text += "scenarios " + asRestOfLine(place) + '\n';
  text += fmt::format("\ntest {}\n  --only {}\n", jsonString(found.title), note.scenario);
  for (const auto& [flag, value] : note.flags())
    text += "  " + flag + (value.empty() ? "" : ' ' + asRestOfLine(value)) + '\n';
  const std::uint64_t events = appendCutEvents(text, reopen, found.plan);
  const Scenario& scenario = set.scenarios[found.verdict.scenario];
  text +=
      "  " + ruletest::Expectation{ruletest::resultOf(found.verdict, scenario, *found.input.symbols)}.written() + '\n';

  const ruletest::TestFile file = ruletest::parseTestFile(path, std::move(text));
  const ruletest::Test& test = file.tests.front();
  const ruletest::Replay replay =
      replayTest(file, test, setUpTest(file, test), diagnosticPrinter(true), [] { return false; });
  const ruletest::Comparison comparison = compare(test, replay);
  if (!comparison.unmet.empty() && comparison.unmet.front().found == 0) {
    throw Error("the test would not give that verdict, so it is not written; a cut as .jsonl may");
  }
  ruletest::Acceptance acceptance(file);
  acceptance.accept(test, replay, comparison);
  replaceFile(path, acceptance.text());
  return events;
}

}  // namespace termos
