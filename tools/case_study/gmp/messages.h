#pragma once

#include <cstdint>
#include <set>
#include <vector>

namespace termos::gmp {

using NodeId = std::uint8_t;
using Members = std::set<NodeId>;
/// Counts report periods. All nodes take their position fixes at the same times, as GPS receivers do.
using Round = std::uint32_t;

/// In metres.
struct Point {
  double x = 0;
  double y = 0;
};

struct Fix {
  Round round = 0;
  Point at;
};

/// The numbers of one node's views rise. Different groups may reach the same number, but not with the same leader.
struct ViewId {
  std::uint32_t number = 0;
  NodeId leader = 0;

  bool operator==(const ViewId& other) const { return number == other.number && leader == other.leader; }
  bool operator!=(const ViewId& other) const { return !(*this == other); }
};

struct View {
  ViewId id;
  Members members;
};

/// The last that is known of a node.
struct Sighting {
  NodeId node = 0;
  Fix fix;
  std::uint32_t viewNumber = 0;
};

/// Broadcast to the neighbours.
struct Hello {
  NodeId sender = 0;
  Fix fix;
  View view;
  std::vector<Sighting> sightings;  ///< For routing.
};

enum class Kind : std::uint8_t {
  Report,        ///< Member to leader: where it is. It also confirms the view.
  Discovery,     ///< Member to leader: `contact`, whose view is `other`, is at a safe distance.
  MergeRequest,  ///< Leader to leader: take in my group, which touches yours at `contact`.
  MergeRefusal,  ///< Leader to leader: not now.
  GroupChange,   ///< Leader to member: install `view` in place of `other`.
};

/// From one node to another, however far.
struct Message {
  Kind kind = Kind::Report;
  Fix fix;    ///< The sender's.
  View view;  ///< The sender's, except in a GroupChange.
  ViewId other;
  NodeId contact = 0;
};

/// A message, or its acknowledgement, on one hop of its way.
struct Packet {
  std::vector<NodeId> route;  ///< From its origin to its destination.
  std::uint32_t serial = 0;   ///< Among the messages of the node that sent the message.
  bool isAck = false;
  Message message;  ///< Unless it is an acknowledgement.
};

}  // namespace termos::gmp
