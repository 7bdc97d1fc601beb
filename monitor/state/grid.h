#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <vector>

#include "core/pool.h"
#include "state/nodes.h"

namespace termos {

/// The spatial index: square cells as wide as the range, so that all within range of a node lie in its own cell or the
/// eight around it. Only cells with nodes exist, and each points to those around it, so a query needs no hashing.
class Grid {
 public:
  explicit Grid(double squaredRange);

  /// True if it is new to its cell.
  bool place(Node node, const Position& position);
  void remove(Node node);

  struct Near {
    Node node;
    double squaredDistance;
  };
  /// The nodes within range of `node`, which has a place, itself included. Valid until the next call.
  std::span<Near> near(Node node);

  struct Member {
    Position position;
    Node node;
  };
  // For a node that has a place. Both include the node itself.
  std::span<const Member> sharingCellWith(Node node) const { return places_[indexOf(node)].cell->members; }
  /// Calls `visit` with the members of each of the nine cells.
  void forEachAround(Node node, const auto& visit) const {
    for (const Cell* cell : places_[indexOf(node)].cell->around) {
      if (cell != nullptr) visit(cell->members);
    }
  }

 private:
  struct Cell {
    std::int32_t column = 0;
    std::int32_t row = 0;
    std::vector<Member> members;
    std::array<Cell*, 9> around{};  ///< Row by row, with the cell itself in the middle.
  };
  struct Place {
    Cell* cell = nullptr;
    std::uint32_t index = 0;
  };

  std::int32_t cellOf(double coordinate) const;
  Cell& findOrAdd(std::int32_t column, std::int32_t row);

  double squaredRange_;
  double width_;
  Pool<Cell> cells_;
  absl::flat_hash_map<std::pair<std::int32_t, std::int32_t>, Cell*> byCorner_;
  std::vector<Place> places_;
  std::vector<Near> found_;
};

}  // namespace termos
