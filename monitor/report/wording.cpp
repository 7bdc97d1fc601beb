#include "report/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "io/text.h"
#include "language/suggest.h"

namespace termos {
namespace {

/// The nearest of the names that were shown or, if none is near, the first few.
std::string instead(const std::string& name, const std::vector<std::string>& shown,
                    std::string_view itShowed = "it showed") {
  constexpr std::size_t kListed = 6;
  if (shown.empty()) return ", nor any other";
  if (const auto meant = likelyMeant(name, shown)) return fmt::format("; did you mean `{}`?", *meant);
  return fmt::format("; {} `{}`{}", itShowed,
                     fmt::join(std::span(shown).first(std::min(shown.size(), kListed)), "`, `"),
                     shown.size() > kListed ? fmt::format(" and {} more", shown.size() - kListed) : "");
}

std::string describeEvents(const std::vector<EventKind>& kinds, std::string_view conjunction) {
  constexpr std::array<std::string_view, 3> kWords = {"a send", "a receive", "an action"};
  std::string text;
  for (const EventKind kind : kinds) {
    text.append(text.empty() ? "" : conjunction).append(kWords[indexOf(kind) - indexOf(EventKind::Send)]);
  }
  return text;
}

/// "line 4", or "common.termos:4" in a file that the scenario's uses.
std::string lineIn(const std::string& usedFile, int line) {
  if (usedFile.empty()) return fmt::format("line {}", line);
  return fmt::format("{}:{}", std::filesystem::path(usedFile).filename().string(), line);
}

struct FindingWording {
  using Worded = remark::Worded;

  Worded operator()(const LimitReached& stop) const { return {describe(stop), "limit"}; }
  Worded operator()(const remark::Idle& idle) const { return {describe(idle), "idle"}; }
  Worded operator()(const remark::CoverageGap& gap) const {
    std::string why = gap.idle ? "it " + describe(*gap.idle) : "no run reached its assert";
    if (gap.needsReceives) why = "it is a rule on receives, and the input shows only sends";
    return gap.isPurpose ? Worded{"not covered: " + why, "not_covered"} : Worded{"not tested: " + why, "not_tested"};
  }
  Worded operator()(remark::NeverMatched /*unused*/) const { return {"never matched", "idle"}; }
  Worded operator()(const remark::Unevaluated& unevaluated) const {
    if (unevaluated.error.effect == HiddenError::Effect::NoWrite)
      return {describeSkippedWrite(unevaluated), "no_write"};
    return {describe(unevaluated), "unevaluated"};
  }
  Worded operator()(remark::RunsInError runs) const {
    return {counted(runs.count, "run") + " ended in an error", "error_verdicts"};
  }
  Worded operator()(remark::RunsPending runs) const {
    return {counted(runs.count, "run") + " still pending when the input ended", "pending"};
  }
  Worded operator()(remark::RunsLeftInAssert runs) const {
    return {counted(runs.count, "run") + " ended without a verdict inside the assert, because a node left",
            "left_in_assert"};
  }
  Worded operator()(const remark::UnusedWaiver& unused) const {
    return {fmt::format("the waiver {} waived nothing", unused.waiver), "unused_waiver"};
  }

  Worded operator()(const remark::UnseenMessage& message) const {
    const char* what = message.isAction ? "an action" : "a message";
    return unseen(fmt::format("{} `{}`{}", what, message.name, instead(message.name, message.shown)), "unseen_message");
  }
  Worded operator()(const remark::MisspeltForbidden& message) const {
    return unseen(
        fmt::format("the forbidden `{}`, but it showed `{}`, which no scenario names", message.name, message.shown),
        "unseen_message");
  }
  Worded operator()(const remark::UnseenEventKind& message) const {
    return unseen(fmt::format("`{}` as {}, only as {}", message.name, describeEvents(message.lacking, " or "),
                              describeEvents(message.shown, " and ")),
                  "unseen_message");
  }
  Worded operator()(const remark::UnseenDatum& read) const {
    const DatumName& datum = read.datum;
    if (read.inWrittenTable) {
      return {"no `on` rule writes a " + describe(datum) + instead(datum.name, read.shown, "they write"),
              "unseen_name"};
    }
    const std::string hint =
        read.onOtherEvent ? " on " + describeEvents({datum.kind}, "") : instead(datum.name, read.shown);
    return unseen((datum.owner ? "a " : "an ") + describe(datum) + hint, "unseen_name");
  }
  Worded operator()(const remark::UnseenTable& table) const {
    return unseen(fmt::format("a table `{}`{}", table.name, instead(table.name, table.shown)), "unseen_name");
  }
  Worded operator()(const remark::NeverWritten& never) const {
    return {fmt::format("the {} `{}` was never written: no event came for an `on` rule that writes it",
                        never.written.noun(), never.written.name),
            "never_written"};
  }
  Worded operator()(const remark::HiddenInput& hidden) const {
    return {fmt::format("its file writes the {0} `{1}`, which hides the input's {0} of that name; to read both, rename "
                        "the written one",
                        hidden.written.noun(), hidden.written.name),
            "hidden_name"};
  }
  Worded operator()(const remark::UnseenLabel& link) const {
    if (link.fromRanges) {
      return {fmt::format("no range has the label `{}`{}", link.label, instead(link.label, link.shown, "there are")),
              "unseen_name"};
    }
    return unseen(fmt::format("a link label `{}`{}", link.label, instead(link.label, link.shown)), "unseen_name");
  }
  Worded operator()(remark::NoLinks none) const {
    return unseen(
        none.positionsShown
            ? "a link; to get links from its positions, declare a range such as `link radio <= 250`, or give --range"
            : "a link",
        "no_links");
  }
  Worded operator()(remark::NoPositions none) const {
    return unseen(none.linkEventsUnused ? "a position, and its `link` events give no links where ranges are declared"
                                        : "a position",
                  "no_positions");
  }
  Worded operator()(const remark::UnequalKinds& equation) const {
    return {fmt::format("the {} was always {}, so it can never equal `{}` ({}), which is {}", describe(equation.datum),
                        describeKinds(equation.shown), equation.other.text,
                        lineIn(equation.usedFile, equation.other.line), describeKinds(equation.otherKinds)),
            "unequal_kinds"};
  }

  static Worded unseen(const std::string& what, const char* kind) { return {"the input never showed " + what, kind}; }

  static std::string describe(const DatumName& datum) {
    if (!datum.owner) return fmt::format("attribute `{}`", datum.name);
    return fmt::format("field `{}` of {}`{}`", datum.name, datum.isInRow() ? "the table " : "", *datum.owner);
  }

  static std::string describeSkippedWrite(const remark::Unevaluated& unevaluated) {
    const HiddenError& error = unevaluated.error;
    return fmt::format("an `on` rule skipped its write {}, first for `{}` at node {} at t={}: in `{}` ({}), {}",
                       counted(error.count, "time"), error.event, unevaluated.node, formatSeconds(error.time),
                       error.expression.text, lineIn(unevaluated.usedFile, error.expression.line), error.detail);
  }

  static std::string describe(const remark::Idle& idle) {
    switch (idle.cause) {
      case remark::Idle::Cause::NoStart:
        return "never started a run";
      case remark::Idle::Cause::MatchedWithoutStart:
        return (idle.matches ? "had " + counted(*idle.matches, "match") : "matched") + " but never started a run";
      case remark::Idle::Cause::NoMatch:
        break;
    }
    return idle.configuration ? fmt::format("never matched: configuration {} never held", *idle.configuration)
                              : "never matched: its configurations never held one after the other";
  }

  static std::string describe(const LimitReached& stop) {
    switch (stop.kind) {
      case LimitReached::Kind::Runs:
        return fmt::format("it needs more than {} runs at once (--max-runs)", stop.limit);
      case LimitReached::Kind::Matches:
        return fmt::format("it needs more than {} matches at once (--max-matches)", stop.limit);
      case LimitReached::Kind::Keys:
        return fmt::format("its 'once per' needs more than {} keys at once (--max-keys)", stop.limit);
      case LimitReached::Kind::Repeats:
        break;
    }
    return fmt::format("a run goes through its 'repeat' more than {} times without an event (--max-repeats)",
                       stop.limit);
  }

  static std::string describe(const remark::Unevaluated& unevaluated) {
    const HiddenError& error = unevaluated.error;
    const bool inConfiguration = error.effect == HiddenError::Effect::NoMatch;
    return fmt::format("`{}` (line {}) could not be evaluated {}, first at t={} for node {}: {}; so {}",
                       error.expression.text, error.expression.line, counted(error.count, "time"),
                       formatSeconds(error.time), unevaluated.node, error.detail,
                       inConfiguration ? "its configuration did not hold" : "no run started") +
           (error.detail.find("has no attribute") == std::string::npos
                ? ""
                : ". Guard a quantifier's member with `has`, as in `exists v in s : has(v.lane) and v.lane = 1`");
  }
};

remark::Worded wordedWithScenario(const Remark& remark) {
  if (const auto* input = std::get_if<InputRemark>(&remark)) return worded(*input);
  const auto& [scenario, finding] = std::get<ScenarioRemark>(remark);
  remark::Worded words = worded(finding);
  words.text.insert(0, scenario + ": ");
  return words;
}

}  // namespace

remark::Worded worded(const Finding& finding) { return std::visit(FindingWording(), finding); }

std::vector<remark::Worded> worded(std::span<const Remark> remarks) {
  std::vector<remark::Worded> all;
  std::set<std::string> texts;
  for (const Remark& remark : remarks) {
    remark::Worded words = wordedWithScenario(remark);
    if (texts.insert(words.text).second) all.push_back(std::move(words));
  }
  return all;
}

std::vector<std::string> textsOf(std::span<const Remark> remarks) {
  std::vector<std::string> texts;
  for (remark::Worded& words : worded(remarks)) texts.push_back(std::move(words.text));
  return texts;
}

}  // namespace termos
