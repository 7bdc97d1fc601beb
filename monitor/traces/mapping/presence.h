#pragma once

#include <map>
#include <string>
#include <vector>

#include "traces/mapping/event_maker.h"

namespace termos {

/// A scenario is only checked on nodes that are present, so a message to one that has not acted would go unchecked.
/// Where nothing says when nodes come and go, this adds `node` events for those that the records name.
class Presence {
 public:
  Presence(const Mapping& mapping, const Symbols& symbols);

  /// The events are in order of time, and are the whole trace unless it `streams`.
  void announce(std::vector<PlacedEvent>& events, bool streams);
  /// Of the peers that never acted. In one of several traces, they may act in another.
  std::vector<std::string> warnings(bool oneOfSeveral) const;

 private:
  struct Known {
    bool acts = false;
    bool isPeer = false;
    bool isPresent = false;
  };

  bool mayBeBroadcast(NodeId node) const;

  const Mapping& mapping_;
  const Symbols& symbols_;
  bool isTold_;  ///< The input says when nodes are present.
  std::map<NodeId, Known> nodes_;
};

}  // namespace termos
