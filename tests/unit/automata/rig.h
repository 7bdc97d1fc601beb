#pragma once

#include <utility>

#include "automata/runs.h"
#include "support/lone_graphseq.h"

namespace termos {

/// A scenario's Subject beside its GraphSeq, for the parts of automata/ that can stand alone.
class SubjectRig : public LoneGraphSeq {
 public:
  explicit SubjectRig(const std::string& body)
      : LoneGraphSeq(body, {}), subject(0, scenario, plan, Automaton(scenario, symbols), world) {
    for (const Step& step : subject.automaton.steps().steps) keepAttributes(step.reads);
    for (const Listener& listener : subject.automaton.steps().listeners) keepAttributes(listener.reads);
  }

  /// A run in the start state that no store knows of.
  Run& makeRun(const std::vector<int>& nodes = {}) {
    Run& run = looseRuns.emplace_back();
    run.subject = &subject;
    run.match = &matches_.emplace_back(Match{assign(nodes)});
    run.serial = looseRuns.size();
    RunStore::reset(run, subject);
    return run;
  }
  /// Takes the first enabled step, this many times, whatever it waits for.
  void skip(Run& run, int steps) {
    for (; steps > 0; --steps) run.state = &subject.automaton.next(*run.state, *run.state->enabled.front());
  }

  Subject subject;
  std::deque<Run> looseRuns;

 private:
  std::deque<Match> matches_;
};

/// Takes Runs through the phases of each instant, in the order that the language gives them.
class RunsRig : public SubjectRig, private ResultSink {
 public:
  explicit RunsRig(const std::string& body, const EngineOptions& options = {.raised = 0b11111})
      : SubjectRig(body), options_(options), runs(graphSeq, state.nodes(), options_, *this) {
    runs.enrol(subject);
  }

  /// Those since the last call. "fail deadline 1 2 from 3 to 5" has the nodes, and the seconds of its start and end.
  Lines verdicts() { return std::exchange(verdicts_, {}); }
  std::uint64_t count(Outcome outcome) const { return subject.tally.outcomes[indexOf(outcome)]; }

 private:
  void play(const Batch& batch) override {
    fireTimersUpTo(batch.promise - 1);
    runs.setTime(batch.promise);
    runs.tidy();
    SubjectRig::play(batch);
    for (const Event& event : batch.events) {
      if (isStepEvent(event.kind)) runs.route(event, state.nodes().find(event.node));
    }
    fireTimersUpTo(batch.promise);
    runs.endBatch(batch.events);
  }
  void fireTimersUpTo(Time time) {
    for (auto due = runs.nextDue(); due && *due <= time; due = runs.nextDue()) {
      runs.setTime(*due);
      runs.fireTimers();
    }
  }
  void follow(std::span<const MatchChange> portion) override {
    for (const MatchChange& change : portion) runs.follow(change);
  }
  void beforeCommit() override { runs.lookAtAwaits(); }

  void raise(const Verdict& verdict) override {
    std::string line = fmt::format("{} {}", spelling(verdict.outcome), spelling(verdict.reason));
    for (const NodeId node : verdict.roles) line += ' ' + formatNodeId(symbols.node(node));
    verdicts_.add(fmt::format("{} from {} to {}", line, verdict.start / kSecond, verdict.time / kSecond));
  }

  EngineOptions options_;
  Lines verdicts_;

 public:
  Runs runs;
};

}  // namespace termos
