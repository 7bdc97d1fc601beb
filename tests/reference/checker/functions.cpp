#include "checker/functions.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "checker/arithmetic.h"
#include "checker/geometry.h"

namespace termos::reference {
namespace {

/// The members of `set` that are, or are not, in `other`.
Value filtered(const Value& set, const Value& other, bool inOther) {
  const std::vector<Value>& others = asSet(other);
  std::vector<Value> members = asSet(set);
  std::erase_if(members, [&](const Value& member) { return (std::ranges::count(others, member) > 0) != inOther; });
  return makeSet(members);
}

Value neighbours(const Topology& topology, const std::string& node) {
  std::vector<Value> linked;
  for (const auto& [other, state] : topology) {
    if (state.links.contains(node)) linked.push_back(makeText(other));
  }
  return makeSet(linked);
}

Value floorOf(const Value& number) {
  const long double whole = std::floor(asNumber(number));
  if (whole < INT64_MIN || whole > INT64_MAX) throw EvaluationError();
  return makeInteger(static_cast<std::int64_t>(whole));
}

Value measure(const std::string& name, const Value& from, const Value& to, const Topology& topology) {
  if (name == "distance") {
    return makeReal(std::sqrt(squaredDistance(positionOf(topology, from), positionOf(topology, to))));
  }
  if (name == "bearing") return makeReal(bearing(positionOf(topology, from), positionOf(topology, to)));
  const std::optional<std::string> first = presentNode(topology, asKey(from));
  const std::optional<std::string> last = presentNode(topology, asKey(to));
  const std::optional<int> hops = first && last ? hopsBetween(topology, *first, *last) : std::nullopt;
  if (name == "connected") return makeBoolean(hops.has_value());
  if (name != "hops") throw std::logic_error("unknown operator " + name);
  if (!hops) throw EvaluationError();
  return makeInteger(*hops);
}

}  // namespace

Value applyToOne(const std::string& name, const Value& value, const Topology* topology) {
  if (name == "size") return makeInteger(std::ssize(asSet(value)));
  if (name == "abs") return less(value, negated(value)) ? negated(value) : value;
  if (name == "neighbours") return neighbours(*topology, asNode(value));
  if (name == "floor") return floorOf(value);
  const auto number = static_cast<double>(asNumber(value));
  if (name == "sqrt") return makeReal(std::sqrt(number));
  if (name == "sin") return makeReal(sineOfDegrees(number));
  if (name == "cos") return makeReal(sineOfDegrees(std::fmod(number, 360) + 90.0L));
  throw std::logic_error("unknown function " + name);
}

Value applyToTwo(const std::string& name, const Value& left, const Value& right, const Topology* topology) {
  if (name == "xor") return makeBoolean(asBoolean(left) != asBoolean(right));
  if (name == "=") return makeBoolean(left == right);
  if (name == "<>" || name == "!=") return makeBoolean(left != right);
  if (name == "<") return makeBoolean(less(left, right));
  if (name == ">") return makeBoolean(less(right, left));
  if (name == "<=") return makeBoolean(!less(right, left));
  if (name == ">=") return makeBoolean(!less(left, right));
  if (name == "min") return less(left, right) ? left : right;
  if (name == "max") return less(left, right) ? right : left;
  if (name == "includes") return makeBoolean(contains(left, right));
  if (name == "excludes") return makeBoolean(!contains(left, right));
  if (name == "includesAll") return makeBoolean(filtered(right, left, false).members.empty());
  if (name == "excludesAll") return makeBoolean(filtered(right, left, true).members.empty());
  if (name == "intersection") return filtered(left, right, true);
  if (name == "difference") return filtered(left, right, false);
  if (name == "union") {
    std::vector<Value> members = asSet(left);
    for (const Value& member : asSet(right)) members.push_back(member);
    return makeSet(members);
  }
  if (name == "mod") return calculate('%', left, right);
  if (name.size() == 1) return calculate(name[0], left, right);
  return measure(name, left, right, *topology);
}

Point positionOf(const Topology& topology, const Value& node) {
  const std::optional<Point> position = stateOf(topology, asNode(node)).position;
  if (!position) throw EvaluationError();
  return *position;
}

std::optional<std::string> presentNode(const Topology& topology, const Value& value) {
  for (const auto& [id, node] : topology) {
    if (makeText(id) == value) return id;
  }
  return std::nullopt;
}

}  // namespace termos::reference
