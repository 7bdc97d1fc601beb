#pragma once

#include <absl/container/inlined_vector.h>

#include <boost/intrusive/list.hpp>
#include <memory>
#include <string>
#include <vector>

#include "automata/coverage.h"
#include "automata/subject.h"
#include "graphseq/match.h"

namespace termos {

/// A place in an intrusive list. Pools own the members, so nothing need be unlinked when they go.
using ListHook = boost::intrusive::list_member_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>>;
template <typename T, ListHook T::*kHook>
using ListOf = boost::intrusive::list<T, boost::intrusive::member_hook<T, ListHook, kHook>,
                                      boost::intrusive::constant_time_size<false>>;

/// The send, receive or action being handled.
struct Arrival {
  const Event& event;
  Node node;
  Node peer;  ///< None if it has no peer, or one that was never present.

  bool hasPeer() const { return event.peer != NodeId::None; }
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

/// A step that the input decided, kept for the witness.
struct Footprint {
  StepId step;
  std::uint32_t operand;
  Time time;
  const Event* event;
};

/// A stretch of the ForbiddenLog during which a run was inside a `consider` or `without`.
struct Stay {
  StepId entry = 0;
  std::uint64_t from = 0;
  std::uint64_t until = UINT64_MAX;
};

/// What a run knows, and a run split off from it starts with.
struct RunMemory {
  const AutomatonState* state = nullptr;
  Time start = 0;
  Time assertStart = 0;  ///< This and the next are set when it enters the `assert`.
  Duration slack = 0;
  bool counted = false;     ///< It is in Tally::runs.
  std::size_t repeats = 0;  ///< Copies of `repeat` blocks since its last event.
  std::vector<OwnedValue> variables;
  std::vector<const Event*> labels;     ///< They point to events of the trail.
  std::vector<std::int64_t> registers;  ///< Due times and counts of copies, by Step::slot.
  /// Most runs end within the batch that started them, so events are copied only when their batch ends.
  std::vector<Footprint> trail;
  std::vector<KeptEvent> copies;
  std::size_t copiedThrough = 0;  ///< The trail's later events are still the batch's.

  // Only while it has free roles.
  Openings openings;
  std::vector<Stay> stays;

  void forgetTrail() {
    trail.clear();
    copies.clear();
    copiedThrough = 0;
  }
};

struct Holding;
struct Waiter;

struct Run : RunMemory {
  Subject* subject = nullptr;  ///< Null while it is spare.
  Match* match = nullptr;
  Holding* holding = nullptr;
  ListHook inHolding;
  Exclusions departed;  ///< The fillings of its free roles that have gone their own way.

  const Subject* sizedFor = nullptr;  ///< Its vectors have the sizes that this scenario needs.
  std::uint32_t generation = 0;       ///< Tells it from the earlier runs that had its place.
  bool borrows = false;               ///< Its trail points into the current batch.
  bool awaits = false;                ///< It is among the Awaits.
  std::uint64_t serial = 0;           ///< Runs are numbered in the order in which they were made.
  std::uint64_t visit = 0;            ///< The last event that found it, so that none finds it twice.
  Waiter* waiters = nullptr;

  /// Set if it has ended, and waits to hear whether its match completes.
  std::shared_ptr<const HeldStop> held;
  /// If not 0, this is no run but a count of so many inconclusive ones (bare_counts.h). `held` may then tell how one of
  /// them ended, for the dashboard.
  std::uint64_t bareCount = 0;

  bool isOpen() const { return subject != nullptr && !held && bareCount == 0; }
  Scope scope() const { return scopeIn(match->assignment); }
  Scope scopeIn(const Assignment& assignment) const { return {assignment, variables.data(), labels.data()}; }

  Scope scopeFor(const Assignment& assignment, const Listener& listener, const Event& event) const {
    return {assignment, variables.data(), labels.data(), &listener, &event};
  }
};

/// The free roles of `assignment` that must be filled before formulas with these reads can be evaluated.
RoleSet rolesMissing(const Reads& reads, const Assignment& assignment, const SequencePlan& sequence);

}  // namespace termos
