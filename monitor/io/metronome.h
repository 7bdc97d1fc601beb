#pragma once

#include <algorithm>
#include <chrono>

namespace termos {

/// For something that a busy loop should do only now and then.
class Metronome {
 public:
  explicit Metronome(std::chrono::milliseconds period) : period_(period) {}

  /// True once in each period.
  bool due() {
    const Clock::time_point now = Clock::now();
    if (now < next_) return false;
    next_ = now + period_;
    return true;
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::chrono::milliseconds period_;
  Clock::time_point next_ = Clock::now() + period_;
};

/// When to look at a run again, after a look that began at `begun`. One that is costly, as with a great many groups
/// under `tolerate`, comes less often, so that looking takes at most a tenth of the time.
inline std::chrono::steady_clock::time_point nextLook(std::chrono::steady_clock::time_point begun,
                                                      std::chrono::steady_clock::duration period) {
  return begun + std::max(period, 10 * (std::chrono::steady_clock::now() - begun));
}

}  // namespace termos
