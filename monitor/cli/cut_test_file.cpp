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

bool holdsScenarios(const std::string& folder) {
  std::error_code ignored;
  return fs::is_directory(folder, ignored) && !filesInFolder(folder, ".termos").empty();
}

/// A shipped file is named by its pack, so that the test runs wherever termos is installed.
std::string asSeenFromTest(const std::string& place, const fs::path& test) {
  std::error_code ignored;
  if (std::ranges::count(packNames(), place) > 0 && !holdsScenarios(place)) return place;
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

std::vector<std::string> scenarioLines(const ScenarioSet& set, const std::vector<std::string>& given,
                                       const fs::path& test) {
  std::optional<std::vector<std::string>> places = placesOnDisk(set, given);
  if (!places) return writeCopies(set, test);
  for (std::string& place : *places) place = asSeenFromTest(place, test);
  return *places;
}

/// So that LineScanner::restAsText gives it back.
std::string asRestOfLine(const std::string& text) {
  const bool isPlain = text.find_first_of("\"#'\\") == std::string::npos && printable(text) == text;
  return isPlain ? text : jsonString(text);
}

/// A test that expects the cut's verdict, and what it really gives.
struct TriedTest {
  ruletest::TestFile file;
  ruletest::Replay replay;
  ruletest::Comparison comparison;
};

std::string eventLinesOf(const Reopen& reopen, const CutPlan& plan) {
  Cut measured(reopen, plan);
  std::size_t timeWidth = formatSeconds(plan.to).size();
  for (Batch batch; measured.next(batch);) {
    for (const Event& event : batch.events) timeWidth = std::max(timeWidth, formatSeconds(event.time).size());
  }
  Cut cut(reopen, plan);
  std::string text;
  Time written = kBeforeAll;
  const auto append = [&](const Event& event) {
    appendEventLine(text += "  ", event, cut.symbols(), timeWidth);
    text += '\n';
    written = event.time;
  };
  for (Batch batch; cut.next(batch);) std::ranges::for_each(batch.events, append);
  if (plan.to > written) append({.time = plan.to});
  return text;
}

TriedTest tryTest(const std::string& path, std::string text) {
  TriedTest tried{ruletest::parseTestFile(path, std::move(text))};
  const ruletest::Test& test = tried.file.tests.front();
  tried.replay =
      replayTest(tried.file, test, setUpTest(tried.file, test), diagnosticPrinter(true), [] { return false; });
  tried.comparison = compare(test, tried.replay);
  return tried;
}

}  // namespace

std::optional<std::vector<std::string>> placesOnDisk(const ScenarioSet& set, const std::vector<std::string>& given) {
  std::vector<std::string> places = given;
  std::vector<SourceFile> others = set.files;
  std::vector<UsedFile> used = set.used;
  for (const std::string& pack : given.empty() ? packNames() : std::vector<std::string>()) {
    std::vector<std::string> texts;
    for (const fs::path& path : filesInFolder(dataFolder() / "scenarios" / pack, ".termos"))
      texts.push_back(readSourceFile(path).text);
    const auto isOfPack = [&](const SourceFile& file) {
      return fs::path(file.path).parent_path().filename() == pack && std::ranges::count(texts, file.text) > 0;
    };
    if (texts.empty() || holdsScenarios(pack) || std::ranges::count_if(others, isOfPack) != std::ssize(texts)) continue;
    places.push_back(pack);
    std::erase_if(used, [&](const UsedFile& use) { return fs::path(use.user).parent_path().filename() == pack; });
    std::erase_if(others, isOfPack);
  }
  if (!std::ranges::all_of(others, isStillOnDisk) || !std::ranges::all_of(filesAmong(used), isStillOnDisk))
    return std::nullopt;
  if (given.empty()) std::ranges::transform(others, std::back_inserter(places), &SourceFile::path);
  return places;
}

std::uint64_t writeCutAsTest(const Reopen& reopen, const FoundCut& found, const CutNote& note, const ScenarioSet& set,
                             const std::vector<std::string>& places, const std::string& path) {
  std::string head;
  for (const std::string& place : scenarioLines(set, places, path)) head += "scenarios " + asRestOfLine(place) + '\n';
  head += fmt::format("\ntest {}\n  --only {}\n", jsonString(found.title), note.scenario);
  for (const auto& [flag, value] : note.flags())
    head += "  " + flag + (value.empty() ? "" : ' ' + asRestOfLine(value)) + '\n';
  const Scenario& scenario = set.scenarios[found.verdict.scenario];
  const ruletest::Expectation wanted{ruletest::resultOf(found.verdict, scenario, *found.input.symbols)};
  const auto tryPlan = [&](const CutPlan& plan) {
    return tryTest(path, head + eventLinesOf(reopen, plan) + "  " + wanted.written() + '\n');
  };

  // A cut goes back to where the match began, since its witness says when that was. A test does not compare witnesses,
  // so the state at the run's start is mostly enough, and is far shorter than the history of that state.
  CutPlan shorter = found.plan;
  shorter.from = std::max(shorter.from, shorter.stepsFrom);
  TriedTest tried = tryPlan(shorter);
  if (!tried.comparison.agrees() && shorter.from != found.plan.from) {
    TriedTest whole = tryPlan(found.plan);
    if (!tried.comparison.unmet.empty() || whole.comparison.unexpected.size() < tried.comparison.unexpected.size())
      tried = std::move(whole);
  }
  if (!tried.comparison.unmet.empty() && tried.comparison.unmet.front().found == 0) {
    throw Error("the test would not give that verdict, so it is not written; a cut as .jsonl may");
  }
  ruletest::Acceptance acceptance(tried.file);
  acceptance.accept(tried.file.tests.front(), tried.replay, tried.comparison);
  replaceFile(path, acceptance.text());
  return tried.file.tests.front().events.size();
}

}  // namespace termos
