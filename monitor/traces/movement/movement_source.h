#pragma once

#include <vector>

#include "traces/line_source.h"
#include "traces/movement/sampler.h"
#include "traces/parsing/words.h"

namespace termos {

struct Waypoint {
  Time time = 0;
  Position place;
};

/// A file of movements in any order. It is read whole, and then sampled.
class MovementSource : public LineSource {
 public:
  MovementSource(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options);

 protected:
  /// After the last line: adds every node's legs.
  virtual void addLegs() = 0;

  /// All of a node's legs, in order.
  void addTrack(NodeId node, const std::vector<Leg>& legs);
  /// The node goes from one waypoint to the next in a straight line, and stays at the last.
  void addWaypoints(NodeId node, const std::vector<Waypoint>& waypoints);

  Symbols& symbols() const { return symbols_; }

 private:
  void endLines() final;
  bool addKept() final;
  std::optional<double> shareAdded() const final;

  Symbols& symbols_;
  Sampler sampler_;
  Time begin_ = kAfterAll;
  Time end_ = kBeforeAll;
  Time now_ = kBeforeAll;
  std::size_t neverArrive_ = 0;
  NodeId firstNeverToArrive_ = NodeId::None;
};

}  // namespace termos
