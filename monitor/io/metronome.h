#pragma once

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

}  // namespace termos
