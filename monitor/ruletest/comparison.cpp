#include "ruletest/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "io/text.h"
#include "traces/line_source.h"

namespace termos::ruletest {
namespace {

std::vector<const Observation*> fitting(const Result& wanted, const Replay& replay) {
  std::vector<const Observation*> found;
  for (const Observation& one : replay.observations) {
    if (wanted.describes(one.result)) found.push_back(&one);
  }
  return found;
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

/// What the scenario of an unmet line gave, and the warnings that may say why. If no run got as far as to be judged,
/// any warning may.
void addClues(const Comparison& comparison, const Replay& replay, std::vector<std::string>& lines) {
  std::set<std::string> scenarios;
  for (const Comparison::Unmet& unmet : comparison.unmet) {
    if (unmet.found == 0 && !unmet.expectation.wanted.scenario.empty())
      scenarios.insert(unmet.expectation.wanted.scenario);
  }
  const bool judgedNothing = std::ranges::none_of(replay.observations, [](const Observation& one) {
    return one.result.isVerdict() && one.result.word != "inconclusive";
  });
  for (const Observation& observation : replay.observations) {
    const Result& result = observation.result;
    const auto isAbout = [&](const std::string& scenario) { return result.text.starts_with(scenario + ':'); };
    if (result.word == "warning" && (judgedNothing || std::ranges::any_of(scenarios, isAbout)))
      lines.push_back("warning: " + result.text);
  }
  for (const std::string& scenario : scenarios) {
    std::map<std::string, std::size_t> counts;
    for (const auto& [result, story] : replay.observations) {
      if (result.scenario == scenario) ++counts[fmt::format("{} ({})", result.word, result.reason)];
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
  std::map<std::vector<const Observation*>, std::size_t> firstLineAbout;
  for (const Expectation& expectation : test.expectations) {
    const std::vector<const Observation*> found = fitting(expectation.wanted, replay);
    const bool takesVerdicts = expectation.wanted.isVerdict() && expectation.count != 0 && !found.empty();
    if (takesVerdicts && !firstLineAbout.emplace(found, expectation.line).second) {
      comparison.unmet.push_back({expectation, 0, firstLineAbout.at(found)});
    } else if (!expectation.isMetBy(found.size())) {
      comparison.unmet.push_back({expectation, found.size()});
    }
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

Comparison comparePart(const Test& test, const Replay& part, const Replay& whole) {
  const std::vector<Comparison::Unmet> unmetInWhole = compare(test, whole).unmet;
  const auto holdsInWhole = [&](const Expectation& expectation) {
    return std::ranges::none_of(
        unmetInWhole, [&](const Comparison::Unmet& unmet) { return unmet.expectation.line == expectation.line; });
  };
  Comparison comparison = compare(test, part);
  std::erase_if(comparison.unmet, [&](const Comparison::Unmet& unmet) {
    const std::string& scenario = unmet.expectation.wanted.scenario;
    if (std::ranges::count(part.leftOut, scenario) > 0) return true;
    return (scenario.empty() || unmet.takenBy != 0) && holdsInWhole(unmet.expectation);
  });
  const bool exitHolds = std::ranges::any_of(test.expectations, [&](const Expectation& expectation) {
    return expectation.wanted.word == "exit" && holdsInWhole(expectation);
  });
  std::erase_if(comparison.unexpected, [&](const Observation& one) { return exitHolds && one.result.word == "exit"; });
  return comparison;
}

std::vector<std::string> describe(const Comparison& comparison, const Replay& replay) {
  constexpr std::size_t kListed = 20;
  constexpr std::size_t kTold = 3;
  std::vector<std::string> lines;
  if (comparison.expectsNothing) lines.emplace_back("it has no `expect` line yet");
  for (const auto& [expectation, found, takenBy] : comparison.unmet) {
    std::string came = found == 0 ? "none" : withCommas(found);
    if (takenBy != 0) came = fmt::format("only what line {} expects", takenBy);
    lines.push_back(fmt::format("- {}   (line {}: {} came)", expectation.written(), expectation.line, came));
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

std::vector<std::string> Acceptance::accept(const Test& test, const Replay& replay, const Comparison& comparison) {
  const auto indentOf = [&](std::size_t line) {
    return lines_[line - 1].substr(0, lines_[line - 1].find_first_not_of(" \t"));
  };
  const std::string indent = indentOf(test.lastLine);
  std::vector<std::string> shown;
  std::size_t left = test.expectations.size();
  for (Comparison::Unmet unmet : comparison.unmet) {
    const std::size_t number = unmet.expectation.line;
    std::string text(commentOf(lines_[number - 1]));
    if (isOnlyMiscounted(unmet)) {
      unmet.expectation.count = unmet.found;
      shown.push_back(printable("+ " + unmet.expectation.written()));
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
    added += indent + Expectation{observation.result, fitting(observation.result, replay).size()}.written() + lineEnd_;
  }
  if (added.empty() && left == 0) {
    added = indent + "expect no fail" + lineEnd_;
    shown.emplace_back("+ expect no fail");
  }
  std::string& last = lines_[test.lastLine - 1];
  if (!added.empty() && !last.empty() && !last.ends_with(lineEnd_.back())) last += lineEnd_;
  last += added;
  return shown;
}

std::string Acceptance::text() const { return fmt::to_string(fmt::join(lines_, "")); }

}  // namespace termos::ruletest
