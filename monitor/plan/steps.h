#pragma once

#include <optional>
#include <vector>

#include "core/event.h"
#include "core/verdict.h"
#include "plan/formula.h"
#include "plan/graphs.h"

namespace termos {

/// Recognises one event: for a step to take, or for a `consider` or `without` to forbid.
struct Listener {
  enum class Peer : std::uint8_t { Any, Missing, MissingOrRole };
  struct Filter {
    NameId field = NameId::None;
    Formula value;
    bool simple = false;  ///< The value is just a literal, param, role or variable, and so gives no error.
    bool fixed = false;   ///< The value is known before the event comes, unless it is a variable still to be bound.
    RoleSet roles = 0;    ///< The roles that the value names.
  };

  std::uint32_t number = 0;  ///< Its place in Steps::listeners.
  StepId step = 0;           ///< The step that takes the event, or the entry of the fragment that forbids it.
  bool forbids = false;

  EventKind kind = EventKind::Action;
  NameId name = NameId::None;
  Role role = 0;
  Peer peer = Peer::Any;
  Role peerRole = 0;
  std::optional<Label> sameIdAs;  ///< The send that this receive belongs to.
  std::optional<Label> label;
  std::vector<Filter> filters;
  std::optional<Formula> where;
  std::vector<Formula> sieve;      ///< The first parts of `where`, as far as they read only the event.
  std::optional<Filter> whereKey;  ///< The next part, if it compares a field with what the run knows.
  Reads reads;                     ///< Of the filters and `where`.
  Quote quote;

  /// Whether the event and the node in `role` are enough to tell if it fits, with nothing else that a run knows.
  bool isSelfContained() const;
};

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
};

Steps compileSteps(const Scenario& scenario, Symbols& symbols);

}  // namespace termos
