#pragma once

#include <deque>
#include <optional>

#include "explain/event_trial.h"
#include "explain/run_ends.h"
#include "explain/sequence_trial.h"

namespace termos {

/// Follows an engine with one scenario that raises every verdict, and hands what it sees to the three kinds of count.
class FunnelProbe final : public EngineProbe {
 public:
  FunnelProbe(Symbols& symbols, bool exhaustive) : symbols_(symbols), exhaustive_(exhaustive) {}

  void attach(Subject& subject, RunStore& store, State& state) override;
  void changed(Time now) override { sequence_->look(now); }
  void arrives(const Event& event, Node node) override;
  void heldBack() override;
  void waits(Run& run) override;
  void judged(const Run& run, const Stop& stop, Outcome outcome) override { ends_->add(run, stop, outcome); }
  void dropped(const Run& run, const Stop& stop) override;

  /// Once, after Engine::finish.
  Funnel finish();

 private:
  Symbols& symbols_;
  bool exhaustive_;
  Subject* subject_ = nullptr;
  RunStore* store_ = nullptr;
  std::optional<Tester> tester_;
  std::optional<SequenceTrial> sequence_;
  WaitStamps stamps_;
  absl::flat_hash_map<const Run*, std::uint64_t> unfillable_;  ///< The serials of runs that stand for no nodes.
  std::deque<EventTrial> events_;
  std::optional<RunEnds> ends_;
};

}  // namespace termos
