#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "core/time.h"
#include "lab/nodes/descriptor.h"

namespace termos::lab {

/// The lab's clock, and the one thread on which all happens: jobs at their times, and readers of descriptors.
///
/// Whatever is due runs before any descriptor is read. So a frame meets the links of the moment at which it is stamped,
/// and a stall is noticed before anything that it has delayed is published.
class Loop {
 public:
  using Job = std::function<void()>;

  /// Has a descriptor read for as long as it lives.
  class Watch {
   public:
    Watch(Loop& loop, int descriptor, Job read);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

   private:
    Loop& loop_;
    int descriptor_;
    std::uint64_t number_;
  };

  /// The clock goes `speed` times as fast as the wall's. It stands at 0 until run().
  Loop(double speed, Duration maxLag);

  Time now() const;
  bool hasStarted() const { return start_.has_value(); }
  /// Jobs of one time run in the order in which they were given.
  void at(Time time, Job job) { agenda_.emplace(time, std::move(job)); }
  /// Until a job calls stop().
  void run();
  void stop() { stopped_ = true; }

  /// Something has waited this long for the hub. Throws Untrusted if that is more than allowed.
  void noteLag(Duration lag);
  Duration greatestLag() const { return greatestLag_; }

 private:
  void runDueJobs();
  void setAlarm();

  double speed_;
  Duration maxLag_;
  Duration greatestLag_ = 0;
  std::optional<std::chrono::steady_clock::time_point> start_;
  bool stopped_ = false;
  Descriptor poller_;
  Descriptor alarm_;
  Time alarmTime_ = kBeforeAll;
  std::multimap<Time, Job> agenda_;
  std::map<std::uint64_t, Job> readers_;
  std::uint64_t watches_ = 0;
};

}  // namespace termos::lab
