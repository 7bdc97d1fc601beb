#include "topology/grid.h"

#include <algorithm>

namespace termos {
namespace {

template <typename T>
void fillFromBack(std::vector<T>& list, std::size_t index) {
  list[index] = list.back();
  list.pop_back();
}

}  // namespace

// Slightly wider than the range, so that rounding never puts two linked nodes two cells apart.
Grid::Grid(double range) : squaredRange_(range * range), width_(std::max(range * (1 + 1e-6), 1e-3)) {}

std::int32_t Grid::cellOf(double coordinate) const {
  constexpr double kOutermost = 1e9;
  return static_cast<std::int32_t>(std::floor(std::clamp(coordinate / width_, -kOutermost, kOutermost)));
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

void Grid::place(Node node, const Position& position) {
  if (places_.size() <= indexOf(node)) places_.resize(indexOf(node) + 1);
  Place& place = places_[indexOf(node)];
  const std::int32_t column = cellOf(position.x);
  const std::int32_t row = cellOf(position.y);
  if (place.cell == nullptr || place.cell->column != column || place.cell->row != row) {
    remove(node);
    Cell& cell = findOrAdd(column, row);
    place = {&cell, static_cast<std::uint32_t>(cell.nodes.size())};
    cell.nodes.push_back(node);
    for (std::vector<double>* axis : {&cell.x, &cell.y, &cell.z}) axis->emplace_back();
  }
  place.cell->x[place.index] = position.x;
  place.cell->y[place.index] = position.y;
  place.cell->z[place.index] = position.z;
}

void Grid::remove(Node node) {
  if (places_.size() <= indexOf(node) || places_[indexOf(node)].cell == nullptr) return;
  const auto [cell, index] = places_[indexOf(node)];
  places_[indexOf(cell->nodes.back())].index = index;
  places_[indexOf(node)] = {};
  fillFromBack(cell->nodes, index);
  for (std::vector<double>* axis : {&cell->x, &cell->y, &cell->z}) fillFromBack(*axis, index);
  if (!cell->nodes.empty()) return;
  for (int side = 0; side < 9; ++side) {
    if (cell->around[side] != nullptr) cell->around[side]->around[8 - side] = nullptr;
  }
  byCorner_.erase({cell->column, cell->row});
  cells_.giveBack(*cell);
}

std::span<const Node> Grid::near(Node node) {
  const auto [home, index] = places_[indexOf(node)];
  const Position centre{home->x[index], home->y[index], home->z[index]};
  std::size_t count = 0;
  for (const Cell* cell : home->around) {
    if (cell == nullptr) continue;
    const std::size_t size = cell->nodes.size();
    if (found_.size() < count + size) found_.resize(2 * (count + size));
    for (std::size_t i = 0; i < size; ++i) {
      found_[count] = cell->nodes[i];
      count += squaredDistance(centre, {cell->x[i], cell->y[i], cell->z[i]}) <= squaredRange_ ? 1 : 0;
    }
  }
  return {found_.data(), count};
}

}  // namespace termos
