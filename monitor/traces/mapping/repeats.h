#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "core/event.h"

namespace termos {

/// Finds the sends and receives that only repeat an earlier one: a radio's retries, or what a second sniffer heard.
class Repeats {
 public:
  /// Equal events of one file are one if they are at most this far from the first. 0 for never.
  explicit Repeats(Duration window) : window_(window) {}

  /// From now on, so are those of different files.
  void mergeFiles() { mergesFiles_ = true; }

  /// Events come in order of time.
  bool isRepeat(const Event& event, std::size_t file);

 private:
  struct Original {
    Time time = 0;
    std::vector<std::size_t> files;  ///< Those that have shown it.
  };

  Duration window_;
  bool mergesFiles_ = false;
  absl::flat_hash_map<std::uint64_t, Original> originals_;
  std::size_t sweepAt_ = 0;
};

}  // namespace termos
