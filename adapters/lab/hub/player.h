#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "lab/hub/hub.h"

namespace termos::lab {

/// Makes each change of a schedule happen at its time, and keeps it.
class Player {
 public:
  Player(Workshop& workshop, Network& network, Hub& hub) : workshop_(workshop), network_(network), hub_(hub) {}

  /// They are in order of time. One whose time has passed happens now.
  void add(std::vector<Change> changes);

 private:
  void play(const std::vector<Change>& instant);
  void strike(const Change& change);
  void planRemedy(const Change& change, const Fault& fault, const Node& node, Number peer);
  void publishFault(const Change& change, const Node& node);

  Workshop& workshop_;
  Network& network_;
  Hub& hub_;
  /// When the last of the overlapping faults of one kind, node and peer ends.
  std::map<std::tuple<Fault::Kind, Number, Number>, Time> ends_;
};

}  // namespace termos::lab
