#include "checker/evaluate.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "checker/arithmetic.h"

namespace termos::reference {
namespace {

using ExpressionKind = syntax::Expression::Kind;

Value lookUp(const std::string& name, const Environment& environment) {
  if (environment.members.contains(name)) return environment.members.at(name);
  if (environment.cast != nullptr && environment.cast->contains(name)) return makeText(environment.cast->at(name));
  return environment.params->at(name);
}

std::optional<Value> access(const syntax::Expression& expression, const Environment& environment) {
  const std::string& owner = expression.name.text;
  const bool isLabel = !environment.members.contains(owner) && environment.labels.contains(owner);
  const Values& values = isLabel ? environment.labels.at(owner)->fields
                                 : attributesOf(*environment.topology, asNode(lookUp(owner, environment)));
  if (!values.contains(expression.member.text)) return std::nullopt;
  return values.at(expression.member.text);
}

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

Point positionOf(const Topology& topology, const std::string& node) {
  const std::optional<Point> position = topology.contains(node) ? topology.at(node).position : std::nullopt;
  if (!position) throw EvaluationError();
  return *position;
}

Value applyToTwo(const std::string& name, const Value& left, const Value& right) {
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
  throw std::logic_error("unknown operator " + name);
}

Value call(const syntax::Expression& expression, const Environment& environment) {
  const std::string& name = expression.name.text;
  const syntax::Expression& operand = expression.operands.at(0);
  if (name == "has") return makeBoolean(access(operand, environment).has_value());
  if (name == "time") return makeDuration(environment.labels.at(operand.name.text)->time);
  if (name == "peer") return makeText(environment.labels.at(operand.name.text)->peer.value_or(""));

  const Value first = evaluate(operand, environment);
  if (name == "size") return makeInteger(std::ssize(asSet(first)));
  if (name == "abs") return less(first, negated(first)) ? negated(first) : first;
  if (name == "neighbours") return neighbours(*environment.topology, asNode(first));

  const Value second = evaluate(expression.operands.at(1), environment);
  if (name != "distance") return applyToTwo(name, first, second);
  const Topology& topology = *environment.topology;
  return makeReal(
      std::sqrt(squaredDistance(positionOf(topology, asNode(first)), positionOf(topology, asNode(second)))));
}

Value binary(const syntax::Expression& expression, const Environment& environment) {
  const std::string& name = expression.name.text;
  const Value left = evaluate(expression.operands.at(0), environment);
  const auto right = [&] { return evaluate(expression.operands.at(1), environment); };
  if (name == "and") return makeBoolean(asBoolean(left) && asBoolean(right()));
  if (name == "or") return makeBoolean(asBoolean(left) || asBoolean(right()));
  if (name == "implies") return makeBoolean(!asBoolean(left) || asBoolean(right()));
  return applyToTwo(name, left, right());
}

Value quantify(const syntax::Expression& expression, Environment environment) {
  const Value set = evaluate(expression.operands.at(0), environment);
  std::size_t satisfied = 0;
  for (const Value& member : asSet(set)) {
    environment.members[expression.name.text] = member;
    if (asBoolean(evaluate(expression.operands.at(1), environment))) ++satisfied;
  }
  return makeBoolean(expression.kind == ExpressionKind::ForAll ? satisfied == set.members.size() : satisfied > 0);
}

bool isSimple(const syntax::Expression& value) {
  return value.kind == ExpressionKind::Literal || value.kind == ExpressionKind::Name ||
         value.kind == ExpressionKind::Variable;
}

bool matchPattern(const syntax::Pattern& pattern, const Values& fields, Environment& environment) {
  if (!fields.contains(pattern.name.text)) return false;
  const Value& field = fields.at(pattern.name.text);
  if (pattern.value.kind == ExpressionKind::Variable)
    return unify(environment.variables, pattern.value.name.text, field);
  return field == evaluate(pattern.value, environment);
}

}  // namespace

Value evaluate(const syntax::Expression& expression, const Environment& environment) {
  switch (expression.kind) {
    case ExpressionKind::Literal:
      return imported(*expression.literal);
    case ExpressionKind::Name:
      return lookUp(expression.name.text, environment);
    case ExpressionKind::Variable:
      return environment.variables.at(expression.name.text);
    case ExpressionKind::Access:
      if (const std::optional<Value> value = access(expression, environment)) return *value;
      throw EvaluationError();
    case ExpressionKind::List: {
      std::vector<Value> members;
      members.reserve(expression.operands.size());
      for (const syntax::Expression& operand : expression.operands) members.push_back(evaluate(operand, environment));
      return makeSet(members);
    }
    case ExpressionKind::Call:
      return call(expression, environment);
    case ExpressionKind::Unary: {
      const Value operand = evaluate(expression.operands.at(0), environment);
      return expression.name.text == "not" ? makeBoolean(!asBoolean(operand)) : negated(operand);
    }
    case ExpressionKind::Binary:
      return binary(expression, environment);
    case ExpressionKind::ForAll:
    case ExpressionKind::Exists:
      break;
  }
  return quantify(expression, environment);
}

bool unify(Values& variables, const std::string& variable, const Value& value) {
  return variables.try_emplace(variable, value).first->second == value;
}

bool matchPatterns(const std::vector<syntax::Pattern>& patterns, const Values& fields, Environment& environment) {
  for (const bool simple : {true, false}) {
    for (const syntax::Pattern& pattern : patterns) {
      if (isSimple(pattern.value) == simple && !matchPattern(pattern, fields, environment)) return false;
    }
  }
  return true;
}

}  // namespace termos::reference
