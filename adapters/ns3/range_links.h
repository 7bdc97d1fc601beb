#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "tap.h"

namespace termos {

/// Publishes a link between each two nodes that are within a range of each other.
class RangeLinks {
 public:
  explicit RangeLinks(double metres) : range_(metres) {}

  /// Publishes the changes, by the positions that the taps have just noted.
  void sample(TapContext& context, std::uint32_t nodeCount);

 private:
  /// A node's number and its life: the monitor has dropped the links of an earlier life.
  using End = std::pair<std::uint32_t, std::uint32_t>;
  using Pair = std::pair<End, End>;

  std::vector<Pair> pairsInRange(TapContext& context, std::uint32_t nodeCount) const;

  double range_;
  std::vector<Pair> published_;  ///< Sorted.
};

}  // namespace termos
