// The parts of an expression that read tables, paths and places.

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "evaluation/evaluator.h"

namespace termos {
namespace {

/// By the even-odd rule, with the edge included.
bool liesIn(std::span<const Corner> corners, const Position& point) {
  bool inside = false;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Corner& from = corners[i];
    const Corner& to = corners[(i + 1) % corners.size()];
    const auto minus = [](long double left, long double right) { return left - right; };
    // Positive if the point is to the left of the edge.
    const long double side =
        minus(to.x, from.x) * minus(point.y, from.y) - minus(to.y, from.y) * minus(point.x, from.x);
    const auto between = [](double value, double one, double other) {
      return std::min(one, other) <= value && value <= std::max(one, other);
    };
    if (side == 0 && between(point.x, from.x, to.x) && between(point.y, from.y, to.y)) return true;
    if ((from.y > point.y) != (to.y > point.y) && (side > 0) == (to.y > from.y)) inside = !inside;
  }
  return inside;
}

}  // namespace

Evaluator::NamedNode Evaluator::ownerOf(const Formula& formula, const Scope& scope) {
  const Value id = valueOf(formula, scope);
  if (formula.kind == Expression::Kind::RoleId) return {id, scope.assignment.nodes[formula.index]};
  if (id.isMissing() || id.kind() == Value::Kind::Set) return {id.isMissing() ? id : wrongKind("a node", id)};
  const Node node = findNode(id);
  if (node == Node::None) cellsRead_.push_back(cell::ofNode(node));
  return {id, node};
}

[[gnu::noinline]] Value Evaluator::row(const Formula& formula, const Scope& scope) {
  using Kind = Expression::Kind;
  const auto [id, node] = ownerOf(formula.operands[0], scope);
  if (id.isMissing()) return id;
  const Value key = valueOf(formula.operands[1], scope);
  if (key.isMissing() || key.kind() == Value::Kind::Set) return key.isMissing() ? key : wrongKind("a key", key);

  const Row* row = lastRow_;
  if (row == nullptr || row->node != node || lastTable_ != formula.table || *row->key != key) {
    row = lastRow_ = node != Node::None ? world_.tables->find(formula.table)->find(node, key) : nullptr;
    lastTable_ = formula.table;
    cellsRead_.push_back(cell::ofRow(node, formula.table, key));
  }
  if (formula.kind == Kind::HasRow) return Value::boolean(row != nullptr);
  const Value value = row != nullptr ? row->field(formula.name) : Value();
  if (formula.kind == Kind::HasRowField) return Value::boolean(!value.isMissing());
  if (!value.isMissing()) return formula.total ? checkedTotal(value) : value;
  if (formula.total && node != Node::None) {
    cellsRead_.push_back(cell::ofNode(node));
    if (world_.nodes.isPresent(node)) return Value::integer(0);
  }

  roleLacksAttribute_ = formula.operands[0].kind == Kind::RoleId;
  const std::string place = fmt::format("{}[{}]", Names::plain(world_.symbols.name(formula.table)), formatValue(key));
  if (row == nullptr) return calculator_.fail(fmt::format("node {} has no row {}", formatNodeId(id), place));
  return calculator_.fail(
      fmt::format("{} of node {} has no field '{}'", place, formatNodeId(id), world_.symbols.name(formula.name)));
}

[[gnu::noinline]] Value Evaluator::keys(const Formula& formula, const Scope& scope) {
  const auto [id, node] = ownerOf(formula.operands[0], scope);
  if (id.isMissing() || node == Node::None) return id.isMissing() ? id : Value::set({});
  cellsRead_.push_back(cell::ofKeys(node, formula.table));
  const std::span<Row* const> rows = world_.tables->find(formula.table)->of(node);
  const std::span<Value> members = calculator_.arena().allocate<Value>(rows.size());
  std::size_t count = 0;
  for (const Row* row : rows) {
    if (row->exists) members[count++] = *row->key;
  }
  return Value::set(members.first(count));
}

[[gnu::noinline]] Value Evaluator::presentNodes() {
  cellsRead_.push_back(cell::ofAllNodes());
  const std::span<const Node> present = world_.nodes.present();
  const std::span<Value> members = calculator_.arena().allocate<Value>(present.size());
  std::ranges::transform(present, members.begin(), [&](Node node) { return world_.nodes.idValue(node); });
  return Value::set(members);
}

[[gnu::noinline]] Value Evaluator::path(const Formula& formula, const Scope& scope) {
  std::array<NamedNode, 2> ends;
  bool present = true;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    ends[i] = ownerOf(formula.operands[i], scope);
    if (ends[i].id.isMissing()) return {};
    cellsRead_.push_back(cell::ofNode(ends[i].node));
    present = present && ends[i].node != Node::None && world_.nodes.isPresent(ends[i].node);
  }
  if (formula.kind == Expression::Kind::Connected) {
    return Value::boolean(present && world_.paths->connected(ends[0].node, ends[1].node, cellsRead_));
  }
  const auto hops = present ? world_.paths->hops(ends[0].node, ends[1].node, cellsRead_) : std::nullopt;
  if (hops) return Value::integer(*hops);
  return calculator_.fail(
      fmt::format("there is no path from {} to {}", formatNodeId(ends[0].id), formatNodeId(ends[1].id)));
}

const Position* Evaluator::positionOf(const Formula& formula, const Scope& scope) {
  const auto [id, node] = nodeOf(formula, scope);
  if (id.isMissing()) return nullptr;
  if (node != Node::None && world_.nodes.hasPosition(node)) return &world_.nodes.position(node);
  roleLacksAttribute_ = formula.kind == Expression::Kind::RoleId;
  calculator_.fail(fmt::format("node {} has no position", formatNodeId(id)));
  return nullptr;
}

[[gnu::noinline]] Value Evaluator::place(const Formula& formula, const Scope& scope) {
  const Position* from = positionOf(formula.operands[0], scope);
  if (from == nullptr) return {};
  if (formula.kind == Expression::Kind::Inside) return Value::boolean(liesIn(formula.corners, *from));
  const Position* to = positionOf(formula.operands[1], scope);
  if (to == nullptr) return {};
  if (formula.kind == Expression::Kind::Distance) {
    const double metres = std::sqrt(squaredDistance(*from, *to));
    return std::isfinite(metres) ? Value::real(metres) : calculator_.fail("the distance is not finite");
  }
  if (from->x == to->x && from->y == to->y) return Value::real(0);
  const double degrees = std::atan2(to->x - from->x, to->y - from->y) * (180 / std::numbers::pi);
  // The least bit west of north would round up to 360.
  const double turned = degrees < 0 ? degrees + 360 : std::abs(degrees);
  return Value::real(turned < 360 ? turned : 0);
}

}  // namespace termos
