#pragma once

#include <vector>

#include "automata/pass_times.h"
#include "automata/probe.h"
#include "automata/shares.h"
#include "evaluation/error_count.h"
#include "evaluation/shortcut.h"
#include "plan/automaton.h"
#include "plan/sequence.h"

namespace termos {

/// A scenario inside the engine: its automaton, its counts and its use of the limits.
struct Subject {
  /// `sequence` is its own, which has the identity of its shard's.
  Subject(std::size_t number, const Scenario& scenario, const SequencePlan& sequence, Automaton automaton,
          const World& world);

  std::size_t number;  ///< Its place among all scenarios.
  const Scenario& scenario;
  const SequencePlan& sequence;
  Automaton automaton;
  Evaluator evaluator;
  Shortcut passesAtOnce;
  std::vector<Quote> configurations;  ///< By stage.
  std::vector<Quote> atoms;           ///< By atom; empty but for conditions.
  std::size_t ownVariables;           ///< How many variables are the runs', and not the configurations'.
  std::size_t place = 0;              ///< Its place among its shard's scenarios.
  std::size_t firstListener = 0;      ///< Its listeners' place among those of its shard's scenarios.
  std::vector<NameId> updateFields;   ///< The attributes that it reads of updates.
  EngineProbe* probe = nullptr;

  Tally tally;
  Shares shares;
  std::vector<ErrorCount> startErrors;  ///< By slot: the leading `within`s that could not be set.
  std::size_t runCount = 0;             ///< Stored now.
  std::size_t matchCount = 0;           ///< Held now.
  std::array<std::size_t, kOutcomeCount> witnesses{};
  PassTimes passTimes;

  bool isStopped() const { return tally.stopped.has_value(); }
  void stop(const LimitReached& limit) {
    if (!isStopped()) tally.stopped = limit;
  }

  /// Call it before a piece of work for this scenario. It shows the scenario on the gauge, and throws Abandoned if the
  /// gauge says to stop.
  void attend() const {
    evaluator.world().checkAbandoned();
    evaluator.world().gauge.show(number);
  }
};

}  // namespace termos
