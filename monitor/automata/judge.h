#pragma once

#include "automata/bare_counts.h"
#include "core/engine_options.h"

namespace termos {

/// Turns the ends of runs into verdicts and counts. A result is held back until its match is complete.
class Judge {
 public:
  Judge(const Nodes& nodes, const EngineOptions& options, RunStore& store, ResultSink& sink)
      : nodes_(nodes), options_(options), store_(store), sink_(sink) {}

  /// Gives the run its verdict, or holds that back. The run must not be used afterwards.
  void end(Run& run, const Stop& stop);
  /// The match of a run that ended earlier has completed, so its result now counts.
  void release(Run& run);
  /// Whether a run that starts now, in a complete match with these nodes, would pass at once and only be counted. It
  /// then need not be made.
  bool passesUnseen(Subject& subject, const Assignment& assignment) const;
  /// Counts such a run.
  void countUnseenPass(Subject& subject, const Assignment& assignment);
  /// Between instants.
  void tidy() { bareCounts_.merge(); }
  void listMatch(const Subject& subject, Match& match, std::optional<Time> end);

  /// From now on, a run that the input ends inside its assert fails.
  void beStrict() { strict_ = true; }
  bool anyFailed() const { return anyFailed_; }

 private:
  Outcome outcomeOf(const Run& run, Reason reason) const;
  bool wantsSample(const Subject& subject, Outcome outcome) const {
    return options_.raisesSamples && subject.witnesses[indexOf(outcome)] < options_.sampledWitnesses;
  }
  bool anyNodeLeft(const Run& run) const;
  void hold(Run& run, const Stop& stop);
  void pronounce(Run& run, const Stop& stop);
  void tally(Run& run, const Stop& stop, Outcome outcome, const Assignment& assignment, Time since);
  /// Whether a waiver accepts the fail. If so, its reason is left in `verdict_`.
  [[gnu::noinline]] bool waive(Subject& subject, const Scope& scope);
  [[gnu::noinline]] void addDetails(const Run& run, const Stop& stop, const Assignment& assignment);
  void raise(Run& run, const Stop& stop, Outcome outcome, const Assignment& assignment, Time since);

  const Nodes& nodes_;
  const EngineOptions& options_;
  RunStore& store_;
  ResultSink& sink_;
  BareCounts bareCounts_{store_};
  Evaluator ofConfigurations_{store_.graphSeq().world()};
  Verdict verdict_;  ///< Reused, for its buffers.
  bool strict_ = false;
  bool anyFailed_ = false;
};

}  // namespace termos
