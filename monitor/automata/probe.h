#pragma once

#include "core/event.h"
#include "core/verdict.h"
#include "state/nodes.h"

namespace termos {

struct Run;
struct Stop;
struct Subject;
class RunStore;
class State;

/// Is shown the inner work of an engine with one scenario, for `termos explain`. It changes nothing of a run.
class EngineProbe {
 public:
  virtual ~EngineProbe() = default;

  /// Before the first instant, so it may still tell the state what else to keep.
  virtual void attach(Subject& subject, RunStore& store, State& state) = 0;
  /// Between State::apply and State::commit, if the state changed.
  virtual void changed(Time now) = 0;
  /// An event or update that some step names, before any run sees it.
  virtual void arrives(const Event& event, Node node) = 0;
  /// `once per` kept that event from starting a run.
  virtual void heldBack() = 0;
  /// The run has gone as far as it can without more input.
  virtual void waits(Run& run) = 0;
  /// The run's verdict is being raised.
  virtual void judged(const Run& run, const Stop& stop, Outcome outcome) = 0;
  /// The run leaves no verdict, since it has a free role or its match is not complete.
  virtual void dropped(const Run& run, const Stop& stop) = 0;
};

}  // namespace termos
