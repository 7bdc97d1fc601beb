#pragma once

#include <deque>
#include <vector>

#include "core/results.h"
#include "engine/updates.h"
#include "engine/written_state.h"
#include "evaluation/evaluator.h"

namespace termos {

/// The `on` rules of one file. They are given each event, and order the writes that it calls for.
class FileRules {
 public:
  /// `first` is the file's first scenario, and has that `number`.
  FileRules(std::size_t number, const Scenario& first, Symbols& symbols, State& state, EngineGauge& gauge);

  bool areOf(const Scenario& scenario) const { return scenario.rules.get() == rules_; }
  std::span<const RulePlan> plans() const { return plans_; }
  WrittenState& written() { return written_; }

  /// Between State::apply and State::commit.
  void update(Time now);
  /// After the commit, before the instant's other events.
  void routeUpdates();
  /// At a node that is present.
  void route(const Event& event, Node node);

  /// Gives them to the file's first scenario.
  void addErrors(std::vector<Tally>& tallies) const;

 private:
  World provide(const Scenario& first, Symbols& symbols, State& state, EngineGauge& gauge);
  /// Empty after an evaluation error, which it explains.
  std::optional<WrittenState::Write> evaluate(const RulePlan& plan, const Scope& scope, std::string& error);

  std::size_t number_;
  const std::vector<StateRule>* rules_;
  Names names_;
  std::vector<RulePlan> plans_;
  Paths paths_;
  Updates updates_;
  Evaluator evaluator_;
  WrittenState written_;
  Assignment subject_{1, 0};
  std::vector<OwnedValue> unbound_;  ///< The rules' variables. Their values come from the event.
  std::vector<HiddenError> errors_;  ///< By rule.
};

/// When the earliest write that any of these files has ordered is due.
inline std::optional<Time> nextWrite(std::deque<FileRules>& files) {
  std::optional<Time> next;
  for (FileRules& rules : files) {
    if (const std::optional<Time> due = rules.written().nextDue(); due && (!next || *due < *next)) next = due;
  }
  return next;
}

}  // namespace termos
