#pragma once

#include <optional>
#include <set>
#include <vector>

#include "core/symbols.h"
#include "traces/movement/leg.h"
#include "traces/trace_options.h"

namespace termos {

/// Turns legs into position events at the multiples of --step, for the nodes whose place or speed has changed. A node
/// appears and leaves at its exact time. Pauses cost nothing, however long they are.
class Sampler {
 public:
  /// Throws Error if --step is out of range.
  Sampler(Symbols& symbols, const TraceOptions& options);

  /// A node's legs come in order, and none starts before the latest event that was taken.
  void addLeg(NodeId node, const Leg& leg);
  /// The nodes that are still on their way get a last sample at this time, and none after it.
  void endAt(Time end);

  /// The next event, if it is at or before `limit`. Throws Error.
  std::optional<Event> take(Time limit, Arena& arena);

 private:
  struct State {
    Position place;
    double speed = 0;

    friend bool operator==(const State&, const State&) = default;
  };
  struct Track {
    NodeId node = NodeId::None;
    std::vector<Leg> legs;
    std::size_t current = 0;
    std::optional<State> shown;
    Time visit = kAfterAll;
  };
  /// Nodes are ordered by their ids, so that the order of a file's lines does not matter.
  struct Visit {
    Time time = 0;
    Value id;
    std::size_t track = 0;

    friend auto operator<=>(const Visit&, const Visit&) = default;
  };

  void schedule(std::size_t index, Time time);
  Time nextVisit(const Track& track, Time time) const;
  Time firstSampleOf(const Leg& leg, bool shown) const;
  std::optional<Event> look(Track& track, Time time, Arena& arena);

  Symbols& symbols_;
  Duration step_;
  Time end_ = kAfterAll;
  std::vector<Track> tracks_;
  absl::flat_hash_map<NodeId, std::size_t> trackOf_;
  std::set<Visit> visits_;
  std::optional<NameId> speed_;
};

}  // namespace termos
