#pragma once

#include <atomic>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "lab/schedule/change_reader.h"
#include "lab/schedule/director.h"
#include "session/launched_command.h"
#include "stream/live_source.h"

namespace termos::lab {

/// The positions or links that a running simulator publishes. The lab is that simulator's monitor: it reads a little
/// ahead of its own clock, which holds a faster simulator back.
class LiveLinks {
 public:
  struct News {
    std::vector<Change> changes;  ///< As a Director gives them.
    std::optional<Time> end;      ///< The simulator has ended, at this time.
  };

  /// Starts the settings' command. Throws Error.
  LiveLinks(const Settings& settings, const Interrupted& interrupted);
  ~LiveLinks();

  /// Whether the simulator has given its first instant, or never will.
  bool hasBegun() const { return hasBegun_; }
  /// What has come since the last call. Throws Untrusted if the simulator broke off.
  News take(Time now);

 private:
  void read();
  void pass(const Batch& batch);
  void finish();

  const Settings& settings_;
  Symbols symbols_;
  Director director_;
  LiveSource source_;
  LaunchedCommand command_;
  ChangeReader changeReader_;

  std::atomic<Time> now_ = 0;
  std::atomic<bool> hasBegun_ = false;
  std::atomic<bool> stopping_ = false;
  std::mutex mutex_;
  News news_;
  std::optional<std::string> failure_;
  std::thread reader_;
};

}  // namespace termos::lab
