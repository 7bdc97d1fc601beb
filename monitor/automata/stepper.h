#pragma once

#include "automata/decision.h"
#include "automata/judge.h"

namespace termos {

/// Moves runs through their automata. Each call may end the run, or replace it with runs that have more roles bound.
class Stepper {
 public:
  Stepper(RunStore& store, Judge& judge, std::size_t repeatLimit)
      : store_(store), judge_(judge), repeatLimit_(repeatLimit) {}

  /// Takes the steps that need no input, then leaves the run in the index.
  void settle(Run& run);
  void follow(Run& run, Decision decision, const Arrival& arrival);
  /// Fires the first of the run's timers that is due now, if any is.
  void fireTimer(Run& run);
  /// Its match has moved to the next stage.
  void takeChange(Run& run);
  /// The configuration of `stage` has stopped holding.
  void stopAtChange(Run& run, std::size_t stage);
  void stopAtEnd(Run& run) { stop(run, {.reason = Reason::End}); }

 private:
  enum class Progress : std::uint8_t { Moved, Blocked, Gone };

  [[gnu::always_inline]] Progress attempt(Run& run, const Step& step);
  Progress test(Run& run, const Step& step);
  Progress choose(Run& run, const Step& step);
  Progress endCopy(Run& run, const Step& step);
  Progress setTimer(Run& run, const Step& step);
  [[gnu::noinline]] Progress bindRoles(Run& run, RoleSet roles);
  Progress move(Run& run, const Step& step, std::uint32_t operand = 0);
  [[gnu::always_inline]] Progress record(Run& run, const Step& step, std::uint32_t operand = 0,
                                         const Event* event = nullptr);
  Progress stop(Run& run, Stop stop);
  Progress stopAtError(Run& run, const Step& step);

  RunStore& store_;
  Judge& judge_;
  std::size_t repeatLimit_;
};

}  // namespace termos
