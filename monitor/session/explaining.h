#pragma once

#include <optional>
#include <thread>
#include <vector>

#include "explain/explainer.h"
#include "explain/explanation.h"
#include "report/status_line.h"
#include "session/session.h"

namespace termos {

/// Gives a session's input to an Explainer too.
class Explaining final : public SessionObserver {
 public:
  /// Before the session's source is made.
  Explaining(Session& session, const SessionOptions& options, bool exhaustive, Interrupted interrupted);

  void receive(const Batch& batch) override { explainer_.handle(batch); }
  void tick(const Engine& engine, const EventSource& source) override;

  /// After the session's run. An interrupt that cut the explaining short is added to the summary's doubts.
  std::vector<Funnel> finish(Summary& summary);

 private:
  EngineGauge gauge_;
  Explainer explainer_;
  std::optional<StatusLine> status_{std::in_place};
  std::jthread interrupter_;  ///< One batch may take any time, so this stops the work within it.
};

}  // namespace termos
