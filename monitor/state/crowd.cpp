#include "state/crowd.h"

#include <algorithm>
#include <bit>

namespace termos {

void Crowd::grow(std::size_t size) {
  nodes_.resize(2 * size);
  crossing_.resize(2 * size);
  blocks_.resize(2 * size / kLanes);
}

// Few members cross, and nobody can predict which. So the loop over them has no branch on a distance: it sets a bit for
// each, 64 members at a time.
std::span<const Node> Crowd::crossing(const Position& before, const Position& now, std::span<const double> squares) {
  using Bits [[gnu::vector_size(sizeof(Lanes))]] = std::uint64_t;
  constexpr std::size_t kBlocksInWord = 64 / kLanes;
  put(size_, kNowhere, kNowhere);  // Fills the last block.
  const std::size_t blockCount = (size_ + 1) / kLanes;
  std::size_t count = 0;
  for (std::size_t first = 0; first < blockCount; first += kBlocksInWord) {
    Bits found{};
    Bits bits{1, 2};
    for (const Block& block : std::span(blocks_).subspan(first, std::min(kBlocksInWord, blockCount - first))) {
      const Lanes old = block.before.squaresTo(before);
      const Lanes current = block.now.squaresTo(now);
      Bits crossed{};
      for (const double square : squares)
        crossed |= std::bit_cast<Bits>(old <= square) ^ std::bit_cast<Bits>(current <= square);
      found |= crossed & bits;
      bits <<= kLanes;
    }
    for (std::uint64_t left = found[0] | found[1]; left != 0; left &= left - 1) {
      crossing_[count++] = nodes_[first * kLanes + std::countr_zero(left)];
    }
  }
  return {crossing_.data(), count};
}

}  // namespace termos
