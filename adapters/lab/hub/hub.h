#pragma once

#include <list>
#include <map>

#include "lab/hub/frame.h"
#include "lab/hub/network.h"
#include "lab/schedule/dice.h"

namespace termos::lab {

/// The air between the nodes: gives each frame to its sender's neighbours, unless a fault has it lost or late.
class Hub {
 public:
  Hub(Workshop& workshop, Network& network)
      : workshop_(workshop), network_(network), decoder_(workshop.roster, workshop.timeline.symbols()) {}

  void carry(Number from, std::span<const std::uint8_t> bytes);

  /// A drop or an impairment of what the sender sends to the peer, or with 0 to anyone, from `time` on.
  void addFault(Time time, const Fault& fault, Number from, Number peer);

  std::uint64_t frames() const { return frames_; }
  /// Words for each drop that has not struck, and that may so have been mistyped.
  Words idleDrops() const;

 private:
  struct ActiveFault {
    Fault fault;
    Time start = 0;
    Number peer = 0;
    std::int64_t matched = 0;     ///< Of a drop.
    std::map<Number, Dice> dice;  ///< Of an impairment, by receiver, so that each link has its own fixed sequence.
  };
  using Faults = std::list<ActiveFault>;

  const Frame::Message* struckMessage(ActiveFault& drop, const Node& sender, const Frame& frame);
  std::optional<Duration> delayTo(Number receiver, Number sender, Faults& faults);
  void deliver(const std::shared_ptr<const Frame>& frame, const Node& sender, const Node& receiver);
  void publish(EventKind kind, const std::shared_ptr<const Frame>& frame, Number node, Number peer);

  Workshop& workshop_;
  Network& network_;
  FrameDecoder decoder_;
  std::map<Number, Faults> faults_;  ///< By sender.
  std::map<Number, Faults> ended_;   ///< Those whose time is over, by sender.
  std::uint64_t frames_ = 0;
};

}  // namespace termos::lab
