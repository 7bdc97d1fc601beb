#pragma once

// Follows a scenario's configuration sequence without GraphSeq, to count what each constraint refuses.
//
// At each change of the network, the first configuration is tried on all nodes. If others follow it, each candidate for
// which it holds is kept. At the change at which it stops holding, the next configuration is tried on that candidate,
// and so on. That is the language's definition of a match, with none of the engine's shortcuts, so a large network
// makes it slow. It then looks only at stretches of successive changes, as the allowance permits.

#include <absl/container/flat_hash_set.h>

#include <deque>
#include <vector>

#include "explain/constraint_trial.h"
#include "state/state.h"

namespace termos {

class SequenceTrial {
 public:
  /// Tells the state what the configurations read. `variables` is how many of them they have.
  SequenceTrial(const Scenario& scenario, std::size_t variables, Symbols& symbols, State& state, EngineGauge& gauge,
                bool exhaustive);

  /// Between State::apply and State::commit.
  void look(Time now);

  void addTo(Funnel& funnel) const;

 private:
  struct Followed {
    Assignment candidate;  ///< Only roles that have been absent all along are free.
    std::size_t stage = 0;
    Time opened = 0;
    std::optional<Time> ended;  ///< When the stage's configuration stopped holding, if a gap follows.
  };

  World provide(Symbols& symbols, State& state, EngineGauge& gauge);
  void notePresence(Time now);
  bool mayLook();
  /// False if it is over.
  bool follow(Followed& followed, const ConstraintTrial::Setting& setting);
  /// Whether the next configuration holds for it, with no node new to it.
  bool tryNext(Followed& followed, const ConstraintTrial::Setting& setting);
  /// Tries it with nodes that have just come in each of its free roles `wanted`. False if there are too few.
  bool tryNextWithArrivals(Followed followed, RoleSet wanted, const ConstraintTrial::Setting& setting);

  const Scenario& scenario_;
  std::size_t variables_;
  std::deque<ConstraintTrial> stages_;
  Paths paths_;
  Tester tester_;
  Allowance allowance_;
  NetworkSample sample_;
  std::uint64_t looksInStretch_ = 0;
  std::uint64_t lastCost_ = 0;

  std::vector<Followed> followed_;
  std::vector<Followed> advanced_;  ///< At this change.
  absl::flat_hash_set<std::vector<OwnedValue>, ValuesHash> inFirstWindow_;
  std::vector<Time> absentSince_;                ///< By node; kAfterAll while it is present.
  std::vector<std::pair<Node, Time>> arrivals_;  ///< At this change, each with since when it had been absent.
};

}  // namespace termos
