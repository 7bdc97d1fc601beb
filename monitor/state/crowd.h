#pragma once

#include <span>
#include <vector>

#include "state/nodes.h"

namespace termos {

/// Some nodes' old and new positions, laid out so that the processor measures the distance to two of them at once.
class Crowd {
 public:
  void clear() { size_ = 0; }
  /// Before so many calls of `add`.
  void makeRoom(std::size_t more) {
    if (nodes_.size() < size_ + more + kLanes) grow(size_ + more + kLanes);
  }
  void add(Node node, const Position& before, const Position& now) {
    put(size_, before, now);
    nodes_[size_++] = node;
  }

  /// The members that are within one of these squared distances of `before` and not of `now`, or the other way round,
  /// each with its own old and new position. Valid until the next call.
  std::span<const Node> crossing(const Position& before, const Position& now, std::span<const double> squares);

 private:
  static constexpr std::size_t kLanes = 2;
  using Lanes [[gnu::vector_size(kLanes * sizeof(double))]] = double;
  struct Positions {
    Lanes x;
    Lanes y;
    Lanes z;

    void set(std::size_t lane, const Position& position) {
      x[lane] = position.x;
      y[lane] = position.y;
      z[lane] = position.z;
    }
    /// With the same roundings as squaredDistance.
    Lanes squaresTo(const Position& position) const {
      const Lanes dx = x - position.x;
      const Lanes dy = y - position.y;
      const Lanes dz = z - position.z;
      return dx * dx + dy * dy + dz * dz;
    }
  };
  struct Block {
    Positions before;
    Positions now;
  };

  void put(std::size_t place, const Position& before, const Position& now) {
    blocks_[place / kLanes].before.set(place % kLanes, before);
    blocks_[place / kLanes].now.set(place % kLanes, now);
  }
  void grow(std::size_t size);

  std::size_t size_ = 0;
  std::vector<Node> nodes_;
  std::vector<Block> blocks_;
  std::vector<Node> crossing_;
};

}  // namespace termos
