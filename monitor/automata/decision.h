#pragma once

#include "automata/run.h"

namespace termos {

/// What an event means to a run.
struct Decision {
  enum class Kind : std::uint8_t { PassBy, Take, Forbidden, Ambiguous, Error };  // The evaluator explains an Error.

  Kind kind = Kind::PassBy;
  const Listener* listener = nullptr;

  /// A fresh run starts on whatever one of its steps reacts to.
  bool startsRun() const { return kind != Kind::PassBy && !listener->forbids; }
};

/// Decides for the run as if its match had `assignment`, and changes nothing. Listeners that need a role which is free
/// there refuse the event.
Decision decide(Run& run, const Assignment& assignment, const Arrival& arrival, const SequencePlan& sequence);

/// Writes into `draft` the nodes that the event would need in its free roles for the listener to react, and clears
/// them in `draft.free`. False if the listener can be seen to refuse it whatever they are.
bool pinRoles(const Run& run, const Listener& listener, const Arrival& arrival, const Nodes& nodes, Assignment& draft);

}  // namespace termos
