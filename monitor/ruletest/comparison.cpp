#include "ruletest/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "io/text.h"
#include "traces/line_source.h"

namespace termos::ruletest {
namespace {

std::size_t countOf(const Result& wanted, const Replay& replay) {
  return static_cast<std::size_t>(
      std::ranges::count_if(replay.observations, [&](const Observation& one) { return wanted.describes(one.result); }));
}

bool matters(const Result& found, const Test& test, const Replay& replay) {
  const std::string& word = found.word;
  if (word == "fail" || word == "waived" || word == "error" || word == "doubt") return true;
  if (test.expectations.empty())
    return word == "pass" || word == "pending" || (word == "exit" && replay.toleratesFails);
  return word != "warning" && std::ranges::any_of(test.expectations, [&](const Expectation& expectation) {
           const Result& wanted = expectation.wanted;
           return wanted.word == word && wanted.scenario == found.scenario && expectation.count != 0;
         });
}

/// A count that is wrong, of verdicts that did come, is corrected. Any other line that is not met has to go.
bool isOnlyMiscounted(const Comparison::Unmet& unmet) { return unmet.found > 0 && unmet.expectation.count != 0; }

std::string_view commentOf(std::string_view line) {
  LineScanner words(trimmed(line));
  words.skipToComment();
  return words.rest();
}

/// What the scenario of an unmet line gave, and the warnings that may say why.
void addClues(const Comparison& comparison, const Replay& replay, std::vector<std::string>& lines) {
  std::set<std::string> scenarios;
  for (const Comparison::Unmet& unmet : comparison.unmet) {
    if (unmet.found == 0 && !unmet.expectation.wanted.scenario.empty())
      scenarios.insert(unmet.expectation.wanted.scenario);
  }
  for (const std::string& scenario : scenarios) {
    std::map<std::string, std::size_t> counts;
    for (const auto& [result, story] : replay.observations) {
      if (result.scenario == scenario) ++counts[fmt::format("{} ({})", result.word, result.reason)];
      if (result.word == "warning" && result.text.starts_with(scenario + ':'))
        lines.push_back("warning: " + result.text);
    }
    std::vector<std::string> parts;
    for (const auto& [kind, count] : counts) parts.push_back(fmt::format("{} {}", count, kind));
    lines.push_back(
        fmt::format("{} gave {}", scenario, parts.empty() ? "no verdict" : fmt::to_string(fmt::join(parts, ", "))));
  }
}

}  // namespace

Comparison compare(const Test& test, const Replay& replay) {
  Comparison comparison{.expectsNothing = test.expectations.empty()};
  std::vector<const Result*> allowed;
  std::vector<const Result*> forbidden;
  for (const Expectation& expectation : test.expectations) {
    const std::size_t found = countOf(expectation.wanted, replay);
    if (!expectation.isMetBy(found)) comparison.unmet.push_back({expectation, found});
    (expectation.count == 0 ? forbidden : allowed).push_back(&expectation.wanted);
  }
  for (const Observation& observation : replay.observations) {
    const auto describesIt = [&](const Result* wanted) { return wanted->describes(observation.result); };
    if (std::ranges::any_of(allowed, describesIt)) continue;
    if (matters(observation.result, test, replay) || std::ranges::any_of(forbidden, describesIt)) {
      comparison.unexpected.push_back(observation);
    }
  }
  return comparison;
}

std::vector<std::string> describe(const Comparison& comparison, const Replay& replay) {
  constexpr std::size_t kListed = 20;
  constexpr std::size_t kTold = 3;
  std::vector<std::string> lines;
  if (comparison.expectsNothing) lines.emplace_back("it has no `expect` line yet");
  for (const auto& [expectation, found] : comparison.unmet) {
    lines.push_back(fmt::format("- {}   (line {}: {} came)", expectation.written(), expectation.line,
                                found == 0 ? "none" : withCommas(found)));
  }
  const std::vector<Observation>& unexpected = comparison.unexpected;
  for (std::size_t i = 0; i < std::min(unexpected.size(), kListed); ++i) {
    lines.push_back("+ expect " + unexpected[i].result.written());
    if (i >= kTold) continue;
    for (const std::string& line : unexpected[i].story) lines.push_back("    " + line);
  }
  if (unexpected.size() > kListed)
    lines.push_back(fmt::format("+ and {} more", withCommas(unexpected.size() - kListed)));
  addClues(comparison, replay, lines);
  for (std::string& line : lines) line = printable(line);
  return lines;
}

Acceptance::Acceptance(const TestFile& file)
    : lineEnd_(file.text.find("\r\n") != std::string::npos ? "\r\n" : std::string(1, lineEndOf(file.text))) {
  for (const std::string_view line : linesOf(file.text)) lines_.emplace_back(line);
}

void Acceptance::accept(const Test& test, const Replay& replay, const Comparison& comparison) {
  const auto indentOf = [&](std::size_t line) {
    return lines_[line - 1].substr(0, lines_[line - 1].find_first_not_of(" \t"));
  };
  const std::string indent = indentOf(test.lastLine);
  std::size_t left = test.expectations.size();
  for (Comparison::Unmet unmet : comparison.unmet) {
    const std::size_t number = unmet.expectation.line;
    std::string text(commentOf(lines_[number - 1]));
    if (isOnlyMiscounted(unmet)) {
      unmet.expectation.count = unmet.found;
      text = unmet.expectation.written() + (text.empty() ? "" : "   " + text);
    } else {
      --left;
    }
    lines_[number - 1] = text.empty() ? "" : indentOf(number) + text + lineEnd_;
  }

  std::string added;
  std::set<std::string> written;
  for (const Observation& observation : comparison.unexpected) {
    if (!written.insert(observation.result.written()).second) continue;
    added += indent + Expectation{observation.result, countOf(observation.result, replay)}.written() + lineEnd_;
  }
  if (added.empty() && left == 0) added = indent + "expect no fail" + lineEnd_;
  std::string& last = lines_[test.lastLine - 1];
  if (!added.empty() && !last.empty() && !last.ends_with(lineEnd_.back())) last += lineEnd_;
  last += added;
}

std::string Acceptance::text() const { return fmt::to_string(fmt::join(lines_, "")); }

}  // namespace termos::ruletest
