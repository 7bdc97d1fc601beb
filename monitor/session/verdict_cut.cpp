#include "session/verdict_cut.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "history/cut.h"
#include "io/draft.h"
#include "report/alert.h"
#include "session/sends_only.h"
#include "traces/json_lines.h"

namespace termos {
namespace {

/// Keeps the first verdict that fits.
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
    if (found || verdict.outcome != wanted_.outcome) return;
    if (wanted_.sendsOnly && *wanted_.sendsOnly && needsReceives(scenarios_[verdict.scenario])) return;
    if (!first) first = verdict;
    if (fits(verdict)) found = verdict;
  }

  std::optional<Verdict> first;
  std::optional<Verdict> found;

 private:
  bool fits(const Verdict& verdict) const {
    const std::vector<std::string>& names = scenarios_[verdict.scenario].roles;
    const auto plays = [&](const std::pair<std::string, NodeId>& wanted) {
      const auto role = static_cast<std::size_t>(std::ranges::find(names, wanted.first) - names.begin());
      return role < names.size() && verdict.roles[role] == wanted.second;
    };
    return wanted_.time.value_or(verdict.time) == verdict.time &&
           wanted_.start.value_or(verdict.start) == verdict.start && std::ranges::all_of(roles_, plays);
  }

  const WantedVerdict& wanted_;
  std::span<const Scenario> scenarios_;
  std::vector<std::pair<std::string, NodeId>> roles_;
};

/// Checks the input until the finder has its verdict, and says how far that was.
Time search(EventSource& source, Engine& engine, const Finder& finder) {
  for (Batch batch; !finder.found && source.next(batch);) engine.handle(batch);
  if (!finder.found) engine.finish(source.ending().cutOff);
  return engine.progress().time.value_or(kBeforeAll);
}

std::uint64_t writeCut(Cut cut, const std::string& path) {
  Draft draft(path);
  JsonLinesWriter writer(draft.file(), cut.symbols());
  std::uint64_t events = 0;
  for (Batch batch; cut.next(batch); events += batch.events.size()) writer.write(batch);
  writer.finish();
  draft.keep();
  return events;
}

}  // namespace

WrittenCut cutOutVerdict(const Reopen& reopen, std::span<const Scenario> scenarios, const SessionOptions& options,
                         const WantedVerdict& wanted, const std::string& output) {
  const Rerun whole = reopen(kBeforeAll);
  Symbols& symbols = *whole.symbols;
  Finder finder(wanted, scenarios, symbols);
  const EngineOptions checking{.raised = 1U << indexOf(wanted.outcome),
                               .sampledWitnesses = SIZE_MAX,
                               .strictEnd = options.strictEnd && wanted.outcome == Outcome::Fail,
                               .limits = options.limits};
  Engine engine(scenarios, symbols, checking, finder);
  const Time raisedBy = search(*whole.source, engine, finder);
  const auto titleOf = [&](const Verdict& one) { return alertTitle(one, scenarios[one.scenario], symbols); };
  const std::string_view word = spelling(wanted.outcome);
  if (!finder.first) throw Error(fmt::format("the trace gives no {} verdict", word));
  if (!finder.found) throw Error(fmt::format("no {} verdict fits; the first is {}", word, titleOf(*finder.first)));

  const Verdict& verdict = *finder.found;
  const std::optional<CutPlan> plan =
      planCut(reopen, scenarios[verdict.scenario], checking, verdict, symbols, raisedBy);
  if (!plan) throw Error("no part of the trace gives that verdict again: has the file changed?");
  return {writeCut(Cut(reopen, *plan), output), titleOf(verdict)};
}

}  // namespace termos
