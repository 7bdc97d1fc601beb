// The parts of an expression that evaluate a body for each of some values: quantifiers, builders and arguments.

#include <algorithm>

#include "evaluation/evaluator.h"

namespace termos {

void Evaluator::enterBody(const Formula& formula) {
  if (members_.size() <= formula.index) {
    members_.resize(formula.index + 1);
    stamps_.resize(formula.index + 2);
  }
  if (formula.index == 0) stamps_[0] = ++lastStamp_;
}

Value Evaluator::bodyFor(Value member, const Formula& formula, const Scope& scope) {
  world_.checkAbandoned();
  members_[formula.index] = member;
  stamps_[formula.index + 1] = ++lastStamp_;
  return valueOf(formula.operands[1], scope);
}

[[gnu::noinline]] Value Evaluator::withBody(const Formula& formula, const Scope& scope) {
  using Kind = Expression::Kind;
  const Value given = valueOf(formula.operands[0], scope);
  if (given.isMissing()) return given;
  enterBody(formula);
  if (formula.kind == Kind::Bind) return bodyFor(given, formula, scope);
  if (formula.kind == Kind::Closure) return closure(given, formula, scope);
  if (given.kind() != Value::Kind::Set) return wrongKind("a set", given);
  if (formula.kind == Kind::Sum) return sum(given.asSet(), formula, scope);
  if (formula.kind == Kind::Select) return select(given.asSet(), formula, scope);
  if (const std::optional<Value> included = includedIn(given, formula, scope)) return *included;
  std::size_t satisfied = 0;
  for (const Value& member : given.asSet()) {
    const std::optional<bool> holds = truth(bodyFor(member, formula, scope));
    if (!holds) return {};
    satisfied += *holds ? 1 : 0;
  }
  return Value::boolean(formula.kind == Kind::ForAll ? satisfied == given.asSet().size() : satisfied > 0);
}

/// `exists y in s : y = x` is `s includes x`, and `forall y in s : y != x` its opposite: a search, where a pass over
/// the set for each x of an outer quantifier would be quadratic. Empty for a quantifier of any other shape.
std::optional<Value> Evaluator::includedIn(Value set, const Formula& quantifier, const Scope& scope) {
  const Formula& body = quantifier.operands[1];
  const bool exists = quantifier.kind == Expression::Kind::Exists;
  if (body.kind != Expression::Kind::Apply || body.operation != (exists ? Operation::Equal : Operation::NotEqual))
    return {};
  const auto isMember = [&](const Formula& side) {
    return side.kind == Expression::Kind::Member && side.index == quantifier.index;
  };
  if (set.asSet().empty() || isMember(body.operands[0]) == isMember(body.operands[1])) return {};
  const Formula& other = body.operands[isMember(body.operands[0]) ? 1 : 0];
  if (!other.operands.empty() && !other.hoisted) return {};
  const Value sought = valueOf(other, scope);
  if (sought.isMissing()) return sought;
  return Value::boolean(std::ranges::binary_search(set.asSet(), sought, std::less<>()) == exists);
}

Value Evaluator::select(std::span<const Value> set, const Formula& formula, const Scope& scope) {
  const std::span<Value> chosen = calculator_.arena().allocate<Value>(set.size());
  std::size_t count = 0;
  for (const Value& member : set) {
    const std::optional<bool> holds = truth(bodyFor(member, formula, scope));
    if (!holds) return {};
    if (*holds) chosen[count++] = member;
  }
  return Value::set(chosen.first(count));
}

Value Evaluator::sum(std::span<const Value> set, const Formula& formula, const Scope& scope) {
  Value total = Value::integer(0);
  for (const Value& member : set) {
    const Value term = bodyFor(member, formula, scope);
    if (!term.isNumber()) return term.isMissing() ? term : wrongKind("a number", term);
    total = calculator_.apply(Operation::Add, total, term);
    if (total.isMissing()) break;
  }
  return total;
}

Value Evaluator::stepFrom(Value id, Node node, const Formula& closure, const Scope& scope) {
  lastFound_ = {id, node};
  const Value onward = bodyFor(id, closure, scope);
  // A node that leaves loses its rows, so one whose row was read needs no note of its own.
  if (lastRow_ == nullptr || lastRow_->node != node) cellsRead_.push_back(cell::ofNode(node));
  return onward;
}

Value Evaluator::onwardFrom(Node node, const Formula& closure, const Scope& scope) {
  begin();
  enterBody(closure);
  const Value onward = stepFrom(world_.nodes.idValue(node), node, closure, scope);
  return onward.kind() == Value::Kind::Duration ? wrongKind("a node", onward) : onward;
}

Value Evaluator::closure(Value from, const Formula& formula, const Scope& scope) {
  if (walks_.size() <= formula.index) walks_.resize(formula.index + 1);
  Walk& walk = walks_[formula.index];
  walk.marks.resize(world_.nodes.count());
  walk.stops.clear();
  walk.reached.clear();
  const std::uint64_t mark = ++lastStamp_;
  const auto visit = [&](Value id, std::size_t before) {
    const Node node = world_.nodes.find(id);
    if (node == Node::None || !world_.nodes.isPresent(node)) return cellsRead_.push_back(cell::ofNode(node));
    if (std::exchange(walk.marks[indexOf(node)], mark) != mark) walk.stops.push_back({id, node, before});
  };

  for (const Value& id : membersOf(from)) visit(id, Walk::kStart);
  for (std::size_t next = 0; next < walk.stops.size(); ++next) {
    const Walk::Stop stop = walk.stops[next];
    const Value onward = stepFrom(stop.id, stop.node, formula, scope);
    if (onward.isMissing()) return onward;
    for (const Value& id : membersOf(onward)) {
      walk.reached.push_back({id, Node::None, next});
      visit(id, next);
    }
  }
  if (traced_ != nullptr) traced_->push_back({formula.call.value_or(formula.span), walk.path()});
  const std::span<Value> members = calculator_.arena().allocate<Value>(walk.reached.size());
  std::ranges::transform(walk.reached, members.begin(), &Walk::Stop::id);
  return calculator_.makeSet(members);
}

std::vector<OwnedValue> Evaluator::Walk::path() const {
  if (stops.empty()) return {};
  if (reached.empty()) return {OwnedValue(stops.front().id)};
  const auto returns = [&](const Stop& hop) {
    std::size_t first = hop.before;
    while (stops[first].before != kStart) first = stops[first].before;
    return stops[first].id == hop.id;
  };
  const auto loop = std::ranges::find_if(reached, returns);
  const Stop& last = loop != reached.end() ? *loop : reached.back();
  std::vector<OwnedValue> nodes = {OwnedValue(last.id)};
  for (std::size_t place = last.before; place != kStart; place = stops[place].before)
    nodes.emplace_back(stops[place].id);
  std::ranges::reverse(nodes);
  return nodes;
}

std::vector<Evaluator::Trace> Evaluator::trace(const Formula& formula, const Scope& scope) {
  std::vector<Trace> traces;
  traced_ = &traces;
  evaluate(formula, scope);
  traced_ = nullptr;
  return traces;
}

}  // namespace termos
