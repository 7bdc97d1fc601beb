#pragma once

#include <optional>
#include <vector>

#include "plan/listener.h"

namespace termos {

/// The comparison that an `await` begins with, as in `a.pos > m.pos + 100`: `state` reads only the network, and
/// `level` only the run. The `await` is false for as long as the comparison is.
struct Gate {
  Formula state;
  Operation operation = Operation::Equal;
  Formula level;
  Reads reads;  ///< Of `state`.
};

/// The steps from `first` up to, not including, `last`.
struct StepRange {
  StepId first = 0;
  StepId last = 0;
};

struct Step {
  enum class Kind : std::uint8_t {
    // These wait for the input.
    Event,
    Change,
    Expire,  ///< The end of a `wait`.
    // These are taken as soon as they can be.
    Await,
    Check,
    Let,
    SetTimer,  ///< The start of a `wait`.
    Enter,     ///< A `par`, `either`, `consider` or `without`.
    EnterWithin,
    EnterRepeat,
    EnterAssert,
    Choose,  ///< The entry of an `alt` or `opt`.
    Exit,
    EndCopy,  ///< The exit of a `repeat`, which may lead back to the start of its block.
    Accept,   ///< The exit of the `assert`.
  };

  StepId id = 0;
  Kind kind = Kind::Enter;
  bool meetsDeadline = false;  ///< It is the exit of a `within` inside the `assert`.
  const Statement* statement = nullptr;
  Quote quote;
  std::vector<Formula> formulas;  ///< The statement's expressions.
  Reads reads;
  std::uint32_t slot = 0;                ///< The run's register for a timer's due time or a count of copies.
  std::vector<std::uint32_t> listeners;  ///< The event that it takes, or those that its fragment forbids.
  std::vector<StepRange> operands;       ///< Of an entry.
  StepId partner = 0;                    ///< The exit of an entry, and the entry of an exit.
  std::optional<StepId> picksIn;         ///< The `either` in which it begins an operand.
  std::optional<Gate> gate;              ///< Of an Await that begins with a threshold.
  std::vector<Formula> inputs;           ///< Of an Await: the variables and parts of events that it reads.
};

/// A scenario's event view as a partial order. A `repeat` is a loop, so its size does not depend on the count.
struct Steps {
  std::vector<Step> steps;
  std::vector<Listener> listeners;
  StepOrder order;
  std::size_t labelCount = 0;  ///< The scenario's labels, and one for each unlabelled send that has a receive.
  std::size_t slotCount = 0;
  StepId assertion = 0;
  std::vector<Formula> waivers;  ///< Their conditions.
};

Steps compileSteps(const Scenario& scenario, Symbols& symbols);

}  // namespace termos
