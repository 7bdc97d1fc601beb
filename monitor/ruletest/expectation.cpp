#include "ruletest/expectation.h"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "core/verdict.h"
#include "io/json.h"

namespace termos::ruletest {
namespace {

std::optional<std::size_t> readCount(LineScanner& words) {
  if (words.takeKeyword("some")) return std::nullopt;
  if (words.takeKeyword("no")) return 0;
  std::size_t count = 0;
  if (!absl::SimpleAtoi(std::string(words.peekWord()), &count)) return 1;
  words.takeKeyword(words.peekWord());
  return count;
}

/// Takes the first of the keywords that comes next.
std::string readOneOf(LineScanner& words, std::initializer_list<std::string_view> keywords, std::string_view wanted) {
  for (const std::string_view keyword : keywords) {
    if (words.takeKeyword(keyword)) return std::string(keyword);
  }
  words.refuse(wanted);
}

std::string readReason(LineScanner& words) {
  for (std::size_t i = 0; i <= indexOf(Reason::Ambiguous); ++i) {
    const std::string_view reason = spelling(static_cast<Reason>(i));
    if (words.takeKeyword(reason)) return std::string(reason);
  }
  words.refuse("done, check, deadline, forbidden, change, end, expression or ambiguous");
}

void readDetail(LineScanner& words, Result& wanted) {
  constexpr std::string_view kDetails = "`at TIME`, `start TIME`, `reason WORD`, `ROLE=NODE` or `$VARIABLE=VALUE`";
  const LineScanner before = words;
  const std::string word = words.text(kDetails);
  if (words.take('=')) {
    wanted.values.emplace_back(word,
                               word.starts_with('$') ? words.value() : OwnedValue(Value::text(words.text("a node"))));
  } else if (word == "at" && !wanted.time) {
    wanted.time = words.time();
  } else if (word == "start" && !wanted.start) {
    wanted.start = words.time();
  } else if (word == "reason" && wanted.reason.empty()) {
    wanted.reason = readReason(words);
  } else {
    before.refuse(kDetails);
  }
  words.take(',');
}

}  // namespace

bool Result::describes(const Result& found) const {
  const auto isFound = [&](const auto& value) { return std::ranges::count(found.values, value) > 0; };
  return word == found.word && found.text.find(text) != std::string::npos &&
         (scenario.empty() || scenario == found.scenario) && (!time || time == found.time) &&
         (!start || start == found.start) && (reason.empty() || reason == found.reason) &&
         std::ranges::all_of(values, isFound);
}

std::string Result::written() const {
  std::string out = word;
  if (!text.empty()) out += ' ' + (word == "exit" ? text : jsonString(text));
  if (!scenario.empty()) out += ' ' + scenario;
  if (time) out += " at " + formatSeconds(*time);
  if (start) out += " start " + formatSeconds(*start);
  if (!reason.empty()) out += " reason " + reason;
  for (const auto& [name, value] : values) {
    out += fmt::format(" {}={}", name, name.starts_with('$') ? asWords(*value) : asWord(formatNodeId(*value)));
  }
  return out;
}

std::string Expectation::written() const {
  const std::string howMany = !count ? "some " : count == 0 ? "no " : count == 1 ? "" : fmt::format("{} ", *count);
  return "expect " + howMany + wanted.written();
}

Expectation readExpectation(LineScanner& words) {
  if (words.takeKeyword("exit")) {
    return {{.word = "exit", .text = readOneOf(words, {"0", "1", "3"}, "the exit status 0, 1 or 3")}};
  }
  Expectation expectation{.count = readCount(words)};
  Result& wanted = expectation.wanted;
  wanted.word = readOneOf(words, {"pass", "fail", "waived", "inconclusive", "pending", "error", "doubt", "warning"},
                          "pass, fail, waived, inconclusive, pending, error, doubt, warning or exit");
  if (words.atEnd()) return expectation;
  if (!wanted.isVerdict()) {
    wanted.text = words.restAsText();
    return expectation;
  }
  wanted.scenario = words.text("a scenario's name");
  while (!words.atEnd()) readDetail(words, wanted);
  return expectation;
}

}  // namespace termos::ruletest
