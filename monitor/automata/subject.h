#pragma once

#include <vector>

#include "core/results.h"
#include "evaluation/error_count.h"
#include "evaluation/evaluator.h"
#include "plan/automaton.h"
#include "plan/sequence.h"

namespace termos {

/// A scenario under watch.
struct Subject {
  /// `sequence` is its own, which has the identity of its shard's.
  Subject(std::size_t number, const Scenario& scenario, const SequencePlan& sequence, Automaton automaton,
          const World& world);

  std::size_t number;  ///< Among all scenarios.
  const Scenario& scenario;
  Automaton automaton;
  Evaluator evaluator;
  std::vector<Quote> configurations;  ///< By stage.
  std::vector<Quote> atoms;           ///< By atom; empty but for conditions.
  std::size_t ownVariables;           ///< Those that are not the configurations'.
  std::size_t place = 0;              ///< Among its shard's scenarios.
  std::size_t firstListener = 0;      ///< Its listeners' place among those of its shard's scenarios.

  Tally tally;
  std::vector<ErrorCount> startErrors;  ///< By slot: the leading `within`s that could not be set.
  std::size_t runCount = 0;             ///< Stored now.
  std::size_t matchCount = 0;           ///< Held now.
  std::array<std::size_t, kOutcomeCount> witnesses{};

  bool isStopped() const { return tally.stopped.has_value(); }
  void stop(const LimitReached& limit) {
    if (!isStopped()) tally.stopped = limit;
  }

  /// Begins a piece of work for this scenario.
  void attend() const {
    evaluator.world().checkAbandoned();
    evaluator.world().gauge.busyWith.store(static_cast<std::uint32_t>(number), std::memory_order_relaxed);
  }
};

}  // namespace termos
