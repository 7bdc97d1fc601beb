#include "state/grid.h"

#include <algorithm>

namespace termos {

// Slightly wider than the range, so that rounding never puts two linked nodes two cells apart.
Grid::Grid(double squaredRange)
    : squaredRange_(squaredRange), width_(std::max(std::sqrt(squaredRange) * (1 + 1e-6), 1e-3)) {}

std::int32_t Grid::cellOf(double coordinate) const {
  constexpr double kOutermost = 1e9;
  const double cells = std::clamp(coordinate / width_, -kOutermost, kOutermost);
  const auto whole = static_cast<std::int32_t>(cells);
  return cells < whole ? whole - 1 : whole;
}

Grid::Cell& Grid::findOrAdd(std::int32_t column, std::int32_t row) {
  Cell*& entry = byCorner_[{column, row}];
  if (entry != nullptr) return *entry;
  Cell& cell = *(entry = &cells_.take());
  cell.column = column;
  cell.row = row;
  for (int side = 0; side < 9; ++side) {
    const auto other = byCorner_.find({column + side % 3 - 1, row + side / 3 - 1});
    cell.around[side] = other == byCorner_.end() ? nullptr : other->second;
    if (cell.around[side] != nullptr) cell.around[side]->around[8 - side] = &cell;
  }
  return cell;
}

bool Grid::place(Node node, const Position& position) {
  if (places_.size() <= indexOf(node)) places_.resize(indexOf(node) + 1);
  Place& place = places_[indexOf(node)];
  const std::int32_t column = cellOf(position.x);
  const std::int32_t row = cellOf(position.y);
  const bool isNew = place.cell == nullptr || place.cell->column != column || place.cell->row != row;
  if (isNew) {
    remove(node);
    Cell& cell = findOrAdd(column, row);
    place = {&cell, static_cast<std::uint32_t>(cell.members.size())};
    cell.members.emplace_back().node = node;
  }
  place.cell->members[place.index].position = position;
  return isNew;
}

void Grid::remove(Node node) {
  if (places_.size() <= indexOf(node) || places_[indexOf(node)].cell == nullptr) return;
  const auto [cell, index] = places_[indexOf(node)];
  places_[indexOf(cell->members.back().node)].index = index;
  places_[indexOf(node)] = {};
  cell->members[index] = cell->members.back();
  cell->members.pop_back();
  if (!cell->members.empty()) return;
  for (int side = 0; side < 9; ++side) {
    if (cell->around[side] != nullptr) cell->around[side]->around[8 - side] = nullptr;
  }
  byCorner_.erase({cell->column, cell->row});
  cells_.giveBack(*cell);
}

std::span<Grid::Near> Grid::near(Node node) {
  const auto [home, index] = places_[indexOf(node)];
  const Position centre = home->members[index].position;
  const double squaredRange = squaredRange_;
  std::size_t count = 0;
  forEachAround(node, [&](std::span<const Member> members) {
    if (found_.size() < count + members.size()) found_.resize(2 * (count + members.size()));
    Near* found = found_.data();
    // No branch on the distance: a third of them would be mispredicted.
    for (const Member& member : members) {
      const double squared = squaredDistance(centre, member.position);
      found[count] = {member.node, squared};
      count += squared <= squaredRange ? 1 : 0;
    }
  });
  return {found_.data(), count};
}

}  // namespace termos
