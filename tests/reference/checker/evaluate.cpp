#include "checker/evaluate.h"

#include <algorithm>

#include "checker/arithmetic.h"
#include "checker/functions.h"
#include "checker/geometry.h"

namespace termos::reference {
namespace {

using ExpressionKind = syntax::Expression::Kind;

Value lookUp(const std::string& name, const Environment& environment) {
  if (environment.members.contains(name)) return environment.members.at(name);
  if (environment.cast != nullptr && environment.cast->contains(name)) return makeText(environment.cast->at(name));
  return environment.declared->params.at(name);
}

/// The node before the first dot.
std::string ownerOf(const syntax::Expression& expression, const Environment& environment) {
  return asNode(lookUp(expression.name.text, environment));
}

const Table& tableIn(const syntax::Expression& expression, const Environment& environment) {
  static const Table kOfNoNode;
  if (lookUp(expression.name.text, environment).kind == Value::Kind::Boolean) return kOfNoNode;
  return tableOf(stateOf(*environment.topology, ownerOf(expression, environment)), expression.member.text);
}

const Values* rowIn(const syntax::Expression& expression, const Environment& environment) {
  return rowOf(tableIn(expression, environment), evaluate(expression.operands.at(0), environment));
}

std::optional<Value> fieldIn(const Values* fields, const syntax::Name& name) {
  if (fields == nullptr || !fields->contains(name.text)) return std::nullopt;
  return fields->at(name.text);
}

/// A field of an event or a row, or an attribute.
std::optional<Value> access(const syntax::Expression& expression, const Environment& environment) {
  if (expression.kind == ExpressionKind::RowField) return fieldIn(rowIn(expression, environment), expression.field);
  const std::string& owner = expression.name.text;
  const bool isLabel = !environment.members.contains(owner) && environment.labels.contains(owner);
  return fieldIn(isLabel ? &environment.labels.at(owner)->fields
                         : &stateOf(*environment.topology, ownerOf(expression, environment)).attributes,
                 expression.member);
}

Value read(const syntax::Expression& expression, const Environment& environment) {
  if (const std::optional<Value> value = access(expression, environment)) return readable(*value);
  const std::map<std::string, Names>& totals = environment.declared->rowTotals;
  const bool isEmptyTotal = expression.kind == ExpressionKind::RowField && totals.contains(expression.member.text) &&
                            totals.at(expression.member.text).contains(expression.field.text) &&
                            environment.topology->contains(ownerOf(expression, environment));
  if (!isEmptyTotal) throw EvaluationError();
  return makeInteger(0);
}

std::vector<Value> evaluateAll(const std::vector<syntax::Expression>& expressions, const Environment& environment) {
  std::vector<Value> values;
  values.reserve(expressions.size());
  for (const syntax::Expression& expression : expressions) values.push_back(evaluate(expression, environment));
  return values;
}

Value callDefine(const syntax::Function& define, const std::vector<Value>& arguments, const Environment& caller) {
  Environment inside{caller.declared, nullptr, caller.topology};
  for (std::size_t place = 0; place < arguments.size(); ++place) {
    inside.members[define.parameters.at(place).text] = arguments[place];
  }
  return evaluate(define.body, inside);
}

Value keysOf(const Table& table) {
  std::vector<Value> keys;
  for (const auto& [key, fields] : table) keys.push_back(key);
  return makeSet(keys);
}

Value nodesOf(const Topology& topology) {
  std::vector<Value> nodes;
  for (const auto& [id, node] : topology) nodes.push_back(makeText(id));
  return makeSet(nodes);
}

Value call(const syntax::Expression& expression, const Environment& environment) {
  const std::string& name = expression.name.text;
  const Declarations& declared = *environment.declared;
  if (declared.defines.contains(name)) {
    return callDefine(*declared.defines.at(name), evaluateAll(expression.operands, environment), environment);
  }
  if (name == "nodes") return nodesOf(*environment.topology);

  const syntax::Expression& operand = expression.operands.at(0);
  if (name == "has" && operand.kind == ExpressionKind::Row) return makeBoolean(rowIn(operand, environment) != nullptr);
  if (name == "has") return makeBoolean(access(operand, environment).has_value());
  if (name == "keys") return keysOf(tableIn(operand, environment));
  if (name == "time") return makeDuration(environment.labels.at(operand.name.text)->time);
  if (name == "peer") return makeText(environment.labels.at(operand.name.text)->peer.value_or(""));
  if (name == "inside") {
    return makeBoolean(liesInside(positionOf(*environment.topology, evaluate(operand, environment)),
                                  declared.zones.at(expression.operands.at(1).name.text)));
  }
  const std::vector<Value> values = evaluateAll(expression.operands, environment);
  return values.size() == 1 ? applyToOne(name, values[0], environment.topology)
                            : applyToTwo(name, values[0], values.at(1), environment.topology);
}

Value binary(const syntax::Expression& expression, const Environment& environment) {
  const std::string& name = expression.name.text;
  const Value left = evaluate(expression.operands.at(0), environment);
  const auto right = [&] { return evaluate(expression.operands.at(1), environment); };
  if (name == "and") return makeBoolean(asBoolean(left) && asBoolean(right()));
  if (name == "or") return makeBoolean(asBoolean(left) || asBoolean(right()));
  if (name == "implies") return makeBoolean(!asBoolean(left) || asBoolean(right()));
  return applyToTwo(name, left, right(), environment.topology);
}

/// `forall`, `exists`, `select` and `sum`.
Value overMembers(const syntax::Expression& expression, Environment environment) {
  const Value set = evaluate(expression.operands.at(0), environment);
  std::vector<Value> members = asSet(set);
  std::ranges::sort(members, ValueOrder());
  std::vector<Value> selected;
  Value sum = makeInteger(0);
  for (const Value& member : members) {
    environment.members[expression.name.text] = member;
    const Value value = evaluate(expression.operands.at(1), environment);
    if (expression.kind == ExpressionKind::Sum) {
      sum = calculate('+', sum, value);
    } else if (asBoolean(value)) {
      selected.push_back(member);
    }
  }
  if (expression.kind == ExpressionKind::Sum) return sum;
  if (expression.kind == ExpressionKind::Select) return makeSet(selected);
  return makeBoolean(expression.kind == ExpressionKind::ForAll ? selected.size() == members.size() : !selected.empty());
}

std::vector<Value> membersOrItself(const Value& value) {
  return value.kind == Value::Kind::Set ? value.members : std::vector{value};
}

Value closureOf(const syntax::Expression& expression, Environment environment) {
  std::vector<Value> waiting = membersOrItself(evaluate(expression.operands.at(0), environment));
  std::vector<Value> reached;
  Names visited;
  while (!waiting.empty()) {
    const std::optional<std::string> node = presentNode(*environment.topology, waiting.back());
    waiting.pop_back();
    if (!node || !visited.insert(*node).second) continue;
    environment.members[expression.name.text] = makeText(*node);
    for (const Value& next : membersOrItself(evaluate(expression.operands.at(1), environment))) {
      reached.push_back(next);
      waiting.push_back(next);
    }
  }
  return makeSet(reached);
}

}  // namespace

Value evaluate(const syntax::Expression& expression, const Environment& environment) {
  switch (expression.kind) {
    case ExpressionKind::Literal:
      return imported(*expression.literal);
    case ExpressionKind::Name:
      return lookUp(expression.name.text, environment);
    case ExpressionKind::Variable:
      if (!environment.variables.contains(expression.name.text)) throw EvaluationError();  // Only in a waiver.
      return environment.variables.at(expression.name.text);
    case ExpressionKind::Access:
    case ExpressionKind::Row:
    case ExpressionKind::RowField:
      return read(expression, environment);
    case ExpressionKind::List:
      return makeSet(evaluateAll(expression.operands, environment));
    case ExpressionKind::Call:
      return call(expression, environment);
    case ExpressionKind::Unary: {
      const Value operand = evaluate(expression.operands.at(0), environment);
      return expression.name.text == "not" ? makeBoolean(!asBoolean(operand)) : negated(operand);
    }
    case ExpressionKind::Binary:
      return binary(expression, environment);
    case ExpressionKind::If: {
      const bool holds = asBoolean(evaluate(expression.operands.at(0), environment));
      return evaluate(expression.operands.at(holds ? 1 : 2), environment);
    }
    case ExpressionKind::Closure:
      return closureOf(expression, environment);
    case ExpressionKind::ForAll:
    case ExpressionKind::Exists:
    case ExpressionKind::Select:
    case ExpressionKind::Sum:
      break;
  }
  return overMembers(expression, environment);
}

}  // namespace termos::reference
