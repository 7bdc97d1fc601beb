#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <thread>

#include "lab/hub/player.h"
#include "lab/hub/probes.h"
#include "lab/schedule/live_links.h"

namespace termos::lab {

/// One run, from building the nodes to the end of the schedule. The hub has a thread of its own, so that a slow monitor
/// does not slow the network.
class Lab {
 public:
  /// Builds the first nodes and starts the clock. Throws Error.
  Lab(const Settings& settings, Schedule schedule, const Nursery& nursery, Keeper& keeper,
      const Interrupted& interrupted);
  ~Lab() { stop(); }

  EventSource& events() { return timeline_; }
  const Symbols& symbols() { return timeline_.symbols(); }

  /// Ends the run, if it has not ended. Then the two below can be asked.
  void stop();
  /// Such as "3 nodes, 40 s, 512 frames; the hub was at most 1.2 ms late".
  std::string summary() const;
  Words warnings() const;

 private:
  void awaitLiveLinks(const Interrupted& interrupted);
  void takeLiveLinks();
  void endAt(Time time);
  void beat(Time time);
  void run();

  const Settings& settings_;
  Timeline timeline_;
  Roster roster_{timeline_.symbols()};
  Loop loop_;
  Workshop workshop_;
  Network network_;
  Hub hub_{workshop_, network_};
  Player player_{workshop_, network_, hub_};
  std::optional<ProbeTraffic> probes_;
  std::optional<LiveLinks> liveLinks_;
  std::vector<Change> faultsBesideLiveLinks_;
  Time end_ = 0;
  Duration liveLinksLag_ = 0;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace termos::lab
