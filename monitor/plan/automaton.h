#pragma once

// The automaton of a sequence diagram. A state is a cut of the partial order: the steps that are done, with
// those of operands that were not picked counted as done. Variables, due times and counts live in the run.
//
// A `par` of n messages has 3^n cuts, so a state is built when a run first reaches it, and can be forgotten again.

#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include <memory>
#include <unordered_map>
#include <vector>

#include "plan/steps.h"

namespace termos {

struct AutomatonState {
  /// What it means for a run to end here.
  enum class Kind : std::uint8_t {
    Trivial,    ///< Before the assert: inconclusive.
    Reject,     ///< Inside it: fail.
    Stringent,  ///< After it: pass.
  };
  struct Transition {
    StepId step;
    std::uint32_t operand;
    const AutomatonState* target;
  };

  Kind kind = Kind::Trivial;
  std::vector<bool> done;
  std::vector<const Step*> enabled;        ///< In text order, as are the rest.
  std::vector<const Step*> immediate;      ///< The enabled steps that need no input.
  std::vector<const Listener*> listeners;  ///< Those of the enabled steps, then those that forbid.
  std::vector<const Step*> timers;         ///< The timers that run, in the order of firing: `wait`s, then `within`s.
  const Step* change = nullptr;

  mutable absl::InlinedVector<Transition, 2> known;  ///< The transitions that runs have taken from here so far.
};

class Automaton {
 public:
  /// The operands of an EndCopy.
  static constexpr std::uint32_t kLeave = 0;
  static constexpr std::uint32_t kAgain = 1;

  Automaton(const Scenario& scenario, Symbols& symbols);

  const Steps& steps() const { return steps_; }
  const AutomatonState& initial() const { return *initial_; }
  /// Where runs start: after the leading changes and, if events start them, after entering the fragments on the way.
  const AutomatonState& start() const { return *start_; }

  /// `operand` is what a Choose picked (one past the last for none), or says where an EndCopy leads.
  const AutomatonState& next(const AutomatonState& state, const Step& step, std::uint32_t operand = 0) {
    for (const AutomatonState::Transition& transition : state.known) {
      if (transition.step == step.id && transition.operand == operand) return *transition.target;
    }
    return explore(state, step, operand);
  }

  std::size_t stateCount() const { return states_.size(); }
  /// Frees the states other than initial(), start() and `inUse`.
  void forgetAllBut(const absl::flat_hash_set<const AutomatonState*>& inUse);

 private:
  const AutomatonState& explore(const AutomatonState& state, const Step& step, std::uint32_t operand);
  const AutomatonState& stateOf(const std::vector<bool>& done);
  void describe(AutomatonState& state) const;

  Steps steps_;
  std::unordered_map<std::vector<bool>, AutomatonState> states_;
  const AutomatonState* initial_ = nullptr;
  const AutomatonState* start_ = nullptr;
};

}  // namespace termos
