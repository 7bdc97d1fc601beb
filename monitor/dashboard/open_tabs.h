#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <string>

namespace termos {

/// The tabs that follow a run and have yet to hear how it ended. Any thread may call.
class OpenTabs {
 public:
  /// A tab, by the name that it has given itself, has been sent the run's state.
  void answered(const std::string& tab, bool ended);
  /// Until each has heard the end, or has had ample time to ask for it.
  void awaitLastAnswers();

 private:
  using Clock = std::chrono::steady_clock;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, Clock::time_point> lastAnswers_;
};

}  // namespace termos
