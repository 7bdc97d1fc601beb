#include "session/verdict_cut.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "report/alert.h"
#include "session/sends_only.h"

namespace termos {
namespace {

/// In seconds. It only ranks verdicts, but is 0 for the very time alone.
double gapBetween(const std::optional<TypedTime>& typed, Time exact) {
  return typed ? std::abs(static_cast<double>(__int128_t{typed->time} - exact)) / kSecond : 0;
}

/// Keeps the verdict that fits best, and the one that came nearest.
class Finder final : public ResultSink {
 public:
  Finder(const WantedVerdict& wanted, std::span<const Scenario> scenarios, Symbols& symbols)
      : wanted_(wanted), scenarios_(scenarios) {
    for (const auto& [name, node] : wanted.roles) {
      const std::string& role = name;
      const auto hasRole = [&](const Scenario& one) { return std::ranges::count(one.roles, role) > 0; };
      if (std::ranges::none_of(scenarios, hasRole)) throw Error(fmt::format("no scenario has a role '{}'", role));
      roles_.emplace_back(role, symbols.internNode(Value::text(node)));
    }
  }

  void raise(const Verdict& verdict) override {
    if (verdict.outcome != wanted_.outcome) return;
    if (wanted_.sendsOnly && *wanted_.sendsOnly && needsReceives(scenarios_[verdict.scenario])) return;
    if (!first) first = verdict;
    const bool rolesFit = hasRoles(verdict);
    const bool fits = rolesFit && (!wanted_.time || wanted_.time->standsFor(verdict.time)) &&
                      (!wanted_.start || wanted_.start->standsFor(verdict.start));
    const Rank rank{!fits, !rolesFit, gapBetween(wanted_.time, verdict.time) + gapBetween(wanted_.start, verdict.start),
                    verdict.waived.has_value()};
    if (best && rank >= rank_) return;
    best = verdict;
    rank_ = rank;
    raisedBy.reset();
  }

  bool hasFound() const { return best && !std::get<0>(rank_); }

  /// Whether no later verdict is likely to fit better.
  bool isDone(Time now) const {
    if (!hasFound() || rank_ == Rank()) return hasFound();
    return wanted_.time && now > wanted_.time->time && !wanted_.time->standsFor(now);
  }

  std::optional<Verdict> first;
  std::optional<Verdict> best;
  std::optional<Time> raisedBy;  ///< How far time had been handled when it came. For the search to fill in.

 private:
  /// The less, the better: whether it does not fit, whether its roles don't, how far its times are off, and whether it
  /// is waived.
  using Rank = std::tuple<bool, bool, double, bool>;

  bool hasRoles(const Verdict& verdict) const {
    const std::vector<std::string>& names = scenarios_[verdict.scenario].roles;
    const auto plays = [&](const std::pair<std::string, NodeId>& wanted) {
      const auto role = static_cast<std::size_t>(std::ranges::find(names, wanted.first) - names.begin());
      return role < names.size() && verdict.roles[role] == wanted.second;
    };
    return std::ranges::all_of(roles_, plays);
  }

  const WantedVerdict& wanted_;
  std::span<const Scenario> scenarios_;
  std::vector<std::pair<std::string, NodeId>> roles_;
  Rank rank_;
};

/// Checks the input until the finder has its verdict.
void search(EventSource& source, Engine& engine, Finder& finder) {
  const auto isDone = [&] {
    const Time now = engine.progress().time.value_or(kBeforeAll);
    if (finder.best && !finder.raisedBy) finder.raisedBy = now;
    return finder.isDone(now);
  };
  for (Batch batch; source.next(batch);) {
    engine.handle(batch);
    if (isDone()) return;
  }
  engine.finish(source.ending().cutOff);
  isDone();
}

}  // namespace

FoundCut findCut(const Reopen& reopen, std::span<const Scenario> scenarios, const SessionOptions& options,
                 const WantedVerdict& wanted) {
  Rerun whole = reopen(kBeforeAll);
  Symbols& symbols = *whole.symbols;
  Finder finder(wanted, scenarios, symbols);
  const EngineOptions checking{.raised = 1U << indexOf(wanted.outcome),
                               .sampledWitnesses = SIZE_MAX,
                               .strictEnd = options.strictEnd && wanted.outcome == Outcome::Fail,
                               .limits = options.limits};
  Engine engine(scenarios, symbols, checking, finder);
  search(*whole.source, engine, finder);
  const std::string_view word = spelling(wanted.outcome);
  if (!finder.best) throw Error(fmt::format("the trace gives no {} verdict", word));
  const Verdict& verdict = *finder.best;
  const std::string title = alertTitle(verdict, scenarios[verdict.scenario], symbols);
  if (!finder.hasFound()) {
    const std::string first = alertTitle(*finder.first, scenarios[finder.first->scenario], symbols);
    throw Error(fmt::format("no {} verdict fits; the first is {}{}", word, first,
                            title == first ? "" : "; the nearest is " + title));
  }
  const std::optional<CutPlan> plan =
      planCut(reopen, scenarios[verdict.scenario], checking, verdict, symbols, finder.raisedBy.value());
  if (!plan) throw Error("no part of the trace gives that verdict again: has the file changed?");
  return {std::move(whole), verdict, title, *plan};
}

}  // namespace termos
