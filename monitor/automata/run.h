#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/results.h"
#include "graphseq/graphseq.h"
#include "plan/automaton.h"

namespace termos {

/// A scenario under watch.
struct Subject {
  Subject(std::size_t number, const Scenario& scenario, Symbols& symbols);

  std::size_t number;
  const Scenario& scenario;
  Automaton automaton;
  std::vector<Quote> configurations;  ///< By stage.
  GraphSeq* graphSeq = nullptr;
  std::unique_ptr<Evaluator> evaluator;
  std::size_t ownVariables = 0;   ///< Those that are not the configurations'.
  std::size_t firstListener = 0;  ///< Its listeners' place among those of all scenarios.

  Tally tally;
  std::size_t runCount = 0;  ///< Stored now.
  std::array<std::size_t, kOutcomeCount> witnesses{};

  bool isStopped() const { return tally.stopped || graphSeq->overflowed(); }
};

/// How a run ended.
struct Stop {
  Reason reason = Reason::Done;
  const Quote* cause = nullptr;
  const Step* falseCheck = nullptr;
  const std::string* error = nullptr;
  const Event* event = nullptr;
  Time time = 0;
};

/// A Stop that owns what it points to.
struct HeldStop {
  explicit HeldStop(const Stop& original);
  HeldStop(const HeldStop&) = delete;
  HeldStop& operator=(const HeldStop&) = delete;

  Stop stop;
  std::string error;
  KeptEvent event;
};

/// A step that the input decided.
struct Footprint {
  StepId step;
  std::uint32_t operand;
  Time time;
  const Event* event;
};

/// What a run knows, and a run split off from it starts with.
struct RunMemory {
  const AutomatonState* state = nullptr;
  Time start = 0;
  bool counted = false;
  const Subject* sizedFor = nullptr;
  std::vector<OwnedValue> variables;
  std::vector<const Event*> labels;     ///< They point to events of the trail.
  std::vector<std::int64_t> registers;  ///< Due times and counts of copies, by Step::slot.
  /// Most runs end within the batch that started them, so events are copied only when their batch ends.
  std::vector<Footprint> trail;
  std::vector<KeptEvent> copies;
  std::size_t copiedThrough = 0;  ///< The trail's later events are still the batch's.
  /// For a run with free roles: the assignments that have gone their own way, one after another.
  std::vector<Node> departed;

  void forgetTrail() {
    trail.clear();
    copies.clear();
    copiedThrough = 0;
  }
};

struct Waiter;

struct Run : Tenant, RunMemory {
  Subject* subject = nullptr;  ///< Null while it is spare.
  std::uint32_t generation = 0;
  std::uint64_t serial = 0;
  std::uint64_t visit = 0;
  Waiter* waiters = nullptr;
  bool borrows = false;  ///< It is listed to have its events copied.

  /// Set if it has ended, and waits to hear whether its match completes.
  std::shared_ptr<const HeldStop> held;
  /// If not 0, it is only this many inconclusive runs that wait likewise, and `held` is a sample of them.
  std::uint64_t bareCount = 0;

  bool isOpen() const { return subject != nullptr && !held && bareCount == 0; }
  Scope scope() const { return scopeIn(match->assignment); }
  Scope scopeIn(const Assignment& assignment) const { return {assignment, variables.data(), labels.data()}; }

  Scope scopeFor(const Assignment& assignment, const Listener& listener, const Event& event) const {
    return {assignment, variables.data(), labels.data(), &listener, &event};
  }

  /// Counts it as started, once its match is known to be one.
  void count() {
    if (counted || match->assignment.free != 0 || !subject->graphSeq->isComplete(*match)) return;
    counted = true;
    ++subject->tally.runs;
  }

  /// Whether it still stands for `assignment`, whose new nodes have fitted since `since`.
  bool covers(const Assignment& assignment, Time since) const;
  void exclude(const Assignment& assignment) {
    departed.insert(departed.end(), assignment.roles().begin(), assignment.roles().end());
  }
  /// The free roles of `assignment` that must be filled before formulas with these reads can be evaluated.
  RoleSet rolesMissing(const Reads& reads, const Assignment& assignment) const;
};

}  // namespace termos
