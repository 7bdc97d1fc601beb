#pragma once

#include "state/nodes.h"

namespace termos {

/// The send, receive or action being handled.
struct Arrival {
  const Event& event;
  Node node;
  Node peer;  ///< None if it has no peer, or one that was never present.

  bool hasPeer() const { return event.peer != NodeId::None; }
};

}  // namespace termos
