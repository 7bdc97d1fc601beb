#pragma once

// Safe-distance group membership, after Huang, Julien and Roman. A group is a connected part of the graph that links
// nodes at a safe distance, and its lowest node leads it. In each round:
//
// 1. Every node takes a position fix, says it in hellos, and reports it to its leader.
// 2. A leader that has all its members' fixes splits the group if their graph has fallen apart.
// 3. A node that hears another group's hello from a safe distance tells its leader. If that group's leader is the
//    lower, this one asks it to merge, and changes nothing until it is answered.
//
// A leader changes its group only once all members have reported in this round and this view. So changes never
// overlap, no member skips one, and each is decided on positions of one time.

#include <map>
#include <optional>

#include "gmp/geometry.h"
#include "gmp/transport.h"

namespace termos::gmp {

/// One node's part in the protocol.
class Member {
 public:
  Member(NodeId self, const Settings& settings, Host& host);
  Member(const Member&) = delete;
  Member& operator=(const Member&) = delete;
  ~Member() = default;

  /// Alone in its group. All nodes start at the same time.
  void start();
  void hear(const Hello& hello);
  void receive(const Packet& packet) { transport_.receive(packet); }

 private:
  struct Request {
    NodeId to = 0;
    Round round = 0;
  };

  void beginRound(Round round);
  void sayHello();
  void giveUpOnSilence();
  void handle(const Message& message, NodeId from);
  void install(const View& view);
  void send(Kind kind, NodeId to, ViewId other = {}, NodeId contact = 0);

  // As a leader.
  void noteReport(const Message& report, NodeId from);
  void reviewGroup();
  std::vector<Members> partsOf(const Places& places) const;
  void split(const std::vector<Members>& parts);
  void askToMerge(const Message& discovery);
  void answerRequest(const Message& request, NodeId from);
  void announce(const View& view, const Members& to, ViewId replaced);

  bool leads() const { return view_.id.leader == self_; }
  /// Whether it leads a group that it has found whole in this round, and has not begun to change.
  bool isSteady() const { return wholeIn_ == fix_.round; }
  bool has(Defect defect) const { return settings_.defect == defect; }

  NodeId self_;
  Settings settings_;
  Host& host_;
  Transport transport_;
  Fix fix_;
  View view_;
  Round lastContact_ = 0;  ///< With its leader in this view or, for a leader, with all its members.

  std::map<NodeId, Message> reports_;  ///< Each node's latest, which may overtake the view that makes this one lead.
  std::optional<Round> wholeIn_;
  std::optional<Request> asking_;
  bool changing_ = false;  ///< It has announced the next view, and its own GroupChange is yet to arrive.
  std::size_t links_ = 0;  ///< At the last review of this view.
};

}  // namespace termos::gmp
