#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "core/time.h"

namespace termos {

/// Counts every violation by time, in a bounded number of bins that widen as the run goes on.
class Timeline {
 public:
  static constexpr std::size_t kMostBins = 1000;

  void add(Time time);
  /// The time of the first violation in each bin, and their number.
  std::string json() const;

 private:
  struct Bin {
    Time first = 0;
    std::uint64_t count = 0;
  };
  void add(Bin bin);

  int shift_ = 0;
  std::map<Time, Bin> bins_;
};

}  // namespace termos
