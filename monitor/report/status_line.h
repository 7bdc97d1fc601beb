#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "engine/engine.h"

namespace termos {

struct Status {
  EngineProgress progress;
  std::uint64_t matches = 0;
  std::uint64_t fails = 0;
  std::optional<double> share;  ///< Of the input that has been read.
  std::string note;
};

/// With no note.
Status statusOf(const Engine& engine, const EventSource& source);

/// Redrawn a few times a second on a terminal; elsewhere logged now and then.
class StatusLine {
 public:
  StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine();

  bool due() const { return Clock::now() >= next_; }
  void show(const std::function<Status()>& look);

 private:
  using Clock = std::chrono::steady_clock;

  bool interactive_;
  Clock::time_point shown_ = Clock::now();
  Clock::time_point next_;
  std::uint64_t events_ = 0;  ///< The count when the line was last shown.
  std::optional<double> rate_;
};

}  // namespace termos
