#include "differential/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "checker/shares.h"
#include "differential/observe.h"
#include "differential/timing.h"

namespace termos::reference {
namespace {

/// Only a limit as low as this may stop a generated case.
constexpr std::size_t kTightLimit = 1000;

std::string describeWindows(const Checked& checked, const Match& match, std::optional<Nanoseconds> end) {
  std::string text;
  for (std::size_t stage = 0; stage < match.times.size(); ++stage) {
    text += describeWindow(checked.sequence[stage].configuration->name.text, match.times[stage],
                           stage + 1 < match.times.size() ? match.times[stage + 1] : end);
  }
  return text;
}

std::string outcomeUnder(const Setup& setup, const Verdict& verdict) {
  return verdict.outcome == "pending" && setup.options.strictEnd && !setup.cutOff ? "fail" : verdict.outcome;
}

/// The results that the engine must raise, and those that it may leave out.
struct Expected {
  Lines required;
  Lines optional;
};

/// The last time that the engine handles.
Nanoseconds horizon(const Trial& trial, const Setup& setup) {
  Nanoseconds last = kAfterAll;
  for (const Checked& checked : trial.expected) {
    for (const Verdict& verdict : checked.verdicts) {
      if (setup.options.failFast && verdict.outcome == "fail" && !checked.tolerated && verdict.waivers.empty()) {
        last = std::min(last, verdict.time);
      }
    }
  }
  return last;
}

bool isRaised(const std::string& outcome, const Setup& setup) {
  std::size_t place = 0;
  while (spelling(static_cast<Outcome>(place)) != outcome) ++place;
  return setup.options.raised[place];
}

void expectVerdicts(const Checked& checked, const Setup& setup, const Tally& tally, Nanoseconds last,
                    Expected& expected) {
  for (const Verdict& verdict : checked.verdicts) {
    const Match& match = checked.matches[verdict.match];
    const std::string outcome = outcomeUnder(setup, verdict);
    if (!isRaised(outcome, setup) || verdict.time > last) continue;
    std::string line = describeRoles(checked.scenario->name.text, match.cast) +
                       describeVerdict(outcome, verdict.reason, verdict.start, verdict.time);
    if (outcome == "fail") {
      line += describeWindows(checked, match, verdict.reason == "change" ? match.end : std::nullopt);
      line += describeValues(verdict.variables);
      if (!verdict.waivers.empty()) line += " waived: " + verdict.waivers.front();
    }
    if (outcome == "pass" && setup.options.passDetails) {
      line += " assert: " + formatSeconds(verdict.assertStart) + describeValues(verdict.variables);
    }
    // Any other outcome may have had to wait for its match.
    const bool isFinal = outcome == "pass" || outcome == "fail";
    const bool cutShort = tally.stopped && !(isFinal && verdict.time < tally.stopped->time);
    const bool mayBeLeftOut = cutShort || (outcome == "inconclusive" && !tally.exact);
    (mayBeLeftOut ? expected.optional : expected.required).push_back(line);
  }
}

void expectMatches(const Checked& checked, Expected& expected) {
  for (const Match& match : checked.matches) {
    expected.required.push_back(describeRoles(checked.scenario->name.text, match.cast) +
                                describeWindows(checked, match, match.end) + describeValues(match.values));
  }
}

Lines without(Lines lines, Lines others) {
  std::ranges::sort(lines);
  std::ranges::sort(others);
  Lines rest;
  std::ranges::set_difference(lines, others, std::back_inserter(rest));
  return rest;
}

std::string listed(const char* heading, const Lines& lines) {
  constexpr std::size_t kShown = 6;
  std::string text;
  for (std::size_t line = 0; line < std::min(lines.size(), kShown); ++line) {
    text += fmt::format("  {}: {}\n", heading, lines[line]);
  }
  return text;
}

std::string compareTally(const Checked& checked, const Setup& setup, const Tally& tally) {
  Lines wrong;
  const auto compareCount = [&](std::string_view column, std::uint64_t got, std::uint64_t wanted, bool exact) {
    if (exact ? got == wanted : got <= wanted) return;
    wrong.push_back(fmt::format("{} is {}{}, not {}", column, exact ? "" : "at least ", got, wanted));
  };
  if (!tally.exact && isConnected(*checked.scenario)) wrong.emplace_back("not exact, though links connect the roles");
  compareCount("matches", tally.matches, checked.matches.size(), tally.exact);
  compareCount("runs", tally.runs, checked.verdicts.size(), tally.exact);
  for (std::size_t column = 0; column < kOutcomeCount; ++column) {
    const std::string_view outcome = spelling(static_cast<Outcome>(column));
    const auto hasIt = [&](const Verdict& verdict) { return outcomeUnder(setup, verdict) == outcome; };
    compareCount(outcome, tally.outcomes.at(column), std::ranges::count_if(checked.verdicts, hasIt),
                 tally.exact || outcome != "inconclusive");
  }
  compareCount("reachedAssert", tally.reachedAssert, std::ranges::count_if(checked.verdicts, &Verdict::reachedAssert),
               true);
  const auto isWaived = [&](const Verdict& run) { return outcomeUnder(setup, run) == "fail" && !run.waivers.empty(); };
  compareCount("waived", tally.waived, std::ranges::count_if(checked.verdicts, isWaived), true);
  return listed(("tally of " + checked.scenario->name.text).c_str(), wrong);
}

std::string compareShares(const Checked& checked, const Setup& setup, const Lines& observed) {
  Lines expected;
  for (const auto& [group, share] : sharesOf(checked, setup.options.strictEnd && !setup.cutOff)) {
    expected.push_back(describeShare(group, share.pass, share.fail));
  }
  return listed("only the reference", without(expected, observed)) +
         listed("only the engine", without(observed, expected));
}

/// The engine may count the errors at one node in one instant as one.
std::string compareSkippedWrites(const std::vector<SkippedWrite>& expected,
                                 const std::vector<std::pair<SkippedWrite, std::uint64_t>>& observed) {
  Lines wrong;
  std::uint64_t count = 0;
  for (const auto& [first, times] : observed) {
    count += times;
    if (std::ranges::count(expected, first) > 0) continue;
    wrong.push_back(fmt::format("only the engine, on {} at {}, t={}", first.event, first.node, first.time));
  }
  if (!expected.empty() &&
      std::ranges::none_of(observed, [&](const auto& each) { return each.first == expected[0]; })) {
    wrong.push_back(
        fmt::format("the first is on {} at {}, t={}", expected[0].event, expected[0].node, expected[0].time));
  }
  std::set<std::pair<Nanoseconds, std::string>> places;
  for (const SkippedWrite& skipped : expected) places.emplace(skipped.time, skipped.node);
  if (count < places.size() || count > expected.size()) {
    wrong.push_back(fmt::format("{} are counted, not {} to {}", count, places.size(), expected.size()));
  }
  return listed("skipped writes", wrong);
}

/// The most that the scenario can have needed of what its limit counts. Empty if the engine may also keep what the
/// reference never lists: matches that do not complete, and runs whose free roles nobody fills.
std::optional<std::size_t> mostNeeded(const Checked& checked, const LimitReached& stop) {
  if (stop.kind == LimitReached::Kind::Repeats) return 0;
  if (checked.sequence.size() > 1 || !isConnected(*checked.scenario)) return std::nullopt;
  const auto hadStarted = [&](const Verdict& run) { return run.start <= stop.time; };
  const auto wasOpen = [&](const Verdict& run) { return hadStarted(run) && run.time >= stop.time; };
  const auto held = [&](const Match& match) {
    return match.times.front() <= stop.time && match.end.value_or(kAfterAll) >= stop.time;
  };
  if (stop.kind == LimitReached::Kind::Keys) return std::ranges::count_if(checked.verdicts, hadStarted);
  const std::size_t open = std::ranges::count_if(checked.verdicts, wasOpen);
  return open + (stop.kind == LimitReached::Kind::Matches ? std::ranges::count_if(checked.matches, held) : 0);
}

/// A stop excuses missing results, so it must be earned.
std::string checkStop(const Trial& trial, std::size_t scenario, const Trace& trace, const Setup& setup,
                      const LimitReached& stop) {
  const Checked& checked = trial.expected[scenario];
  const EngineLimits& limits = setup.options.limits;
  const std::array allowed = {limits.runs, limits.matches, limits.keys, limits.repeats};
  const std::string heading = fmt::format("  {} was stopped at {}", checked.scenario->name.text, stop.time);
  if (stop.limit != allowed.at(indexOf(stop.kind)) || stop.limit > kTightLimit) return heading + " by no tight limit\n";
  if (const auto needed = mostNeeded(checked, stop); needed && *needed <= stop.limit) {
    return fmt::format("{}, but needed at most {} of {}\n", heading, *needed, stop.limit);
  }
  const Observed alone = observe(std::span(trial.loaded.scenarios).subspan(scenario, 1), trace, setup);
  return alone.tallies.front().stopped ? "" : heading + ", but is not when it runs alone\n";
}

std::string compareWithReference(const Trial& trial, const Trace& trace, const Setup& setup, const Observed& observed) {
  Expected expected;
  std::string wrong;
  const Nanoseconds last = horizon(trial, setup);
  for (std::size_t scenario = 0; scenario < trial.expected.size(); ++scenario) {
    const Checked& checked = trial.expected[scenario];
    const Tally& tally = observed.tallies.at(scenario);
    if (tally.stopped) wrong += checkStop(trial, scenario, trace, setup, *tally.stopped);
    if (setup.options.listMatches) {
      expectMatches(checked, expected);
      continue;
    }
    expectVerdicts(checked, setup, tally, last, expected);
    if (tally.stopped || setup.options.failFast) continue;
    wrong += compareTally(checked, setup, tally) + compareShares(checked, setup, observed.shares.at(scenario));
    wrong += listed(("timing of " + checked.scenario->name.text).c_str(), compareTiming(checked, tally.timing));
    wrong += compareSkippedWrites(checked.skippedWrites, observed.skippedWrites.at(scenario));
  }
  return listed("only the reference", without(expected.required, observed.results)) +
         listed("only the engine", without(without(observed.results, expected.required), expected.optional)) +
         listed("raised late or out of order", observed.untimely) + wrong;
}

struct Variant {
  const char* name;
  Setup setup;
  /// An earlier variant whose results must come in the very same order.
  const char* sameOrderAs = nullptr;
};

std::vector<Variant> variants(const Trial& trial) {
  const EngineOptions all{.raised = 0b11111, .sampledWitnesses = 2, .passDetails = true};
  const EngineOptions strict{.strictEnd = true};
  return {
      {"matches", {{.listMatches = true}}},
      {"default options", {}},
      {"all outcomes", {all}},
      {"passes only counted, with censuses", {{.raised = 0b11010, .censusFrom = 0}}},
      {"strict end", {strict}},
      {"strict end, cut off", {.options = strict, .cutOff = true}, "default options"},
      {"small batches", {all, Feed::SmallBatches}, "all outcomes"},
      {"three sources", {{}, Feed::Sources}, "default options"},
      {"three threads", {.threads = true}, "default options"},
      {"renamed nodes", {.renamed = true, .keepsIds = trial.readsOrderOfIds}},
      {"fail fast", {{.raised = 0b00011, .failFast = true}, Feed::SmallBatches}},
      {"few runs allowed", {{.limits = {.runs = 4, .keys = 2}}, Feed::SmallBatches}},
      {"few matches allowed", {{.limits = {.runs = kTightLimit, .matches = 4}}, Feed::SmallBatches}},
  };
}

}  // namespace

Trial prepare(const Case& tried) {
  std::vector<SourceFile> sources;
  for (const std::string& text : tried.files) sources.push_back({fmt::format("{}.termos", sources.size() + 1), text});
  Trial trial{loadScenarios(sources)};
  if (trial.loaded.refused()) return trial;
  for (const std::string& text : tried.files) {
    trial.files.push_back(parseText(text));
    for (const char* word : {"updates ", "sum "}) trial.readsOrderOfIds |= text.find(word) != std::string::npos;
  }
  for (const syntax::File& file : trial.files) {
    for (Checked& checked : check(file, tried.trace)) trial.expected.push_back(std::move(checked));
  }
  for (const syntax::File& file : trial.files) {
    for (Checked& checked : trial.expected) applyWaivers(file, checked);
  }
  return trial;
}

std::string compare(const Trial& trial, const Trace& trace) {
  if (trial.expected.empty()) return "";
  std::map<std::string, Lines> results;
  for (const Variant& variant : variants(trial)) {
    const Observed observed = observe(trial.loaded.scenarios, trace, variant.setup);
    std::string wrong = compareWithReference(trial, trace, variant.setup, observed);
    if (wrong.empty() && variant.sameOrderAs != nullptr && observed.results != results.at(variant.sameOrderAs)) {
      wrong = fmt::format("  not the same lines in the same order as with {}\n", variant.sameOrderAs);
    }
    if (!wrong.empty()) return fmt::format("with {}:\n{}", variant.name, wrong);
    results[variant.name] = observed.results;
  }
  return "";
}

}  // namespace termos::reference
