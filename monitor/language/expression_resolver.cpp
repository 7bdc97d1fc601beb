#include "language/expression_resolver.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace termos {
namespace {

using ExpressionKind = Expression::Kind;
using WrittenExpression = syntax::Expression::Kind;

struct Function {
  std::string_view name;
  std::size_t arguments;
  std::string_view form;
};

constexpr std::array<Function, 12> kFunctions = {{
    {"size", 1, "size(set)"},
    {"union", 2, "union(set, set)"},
    {"intersection", 2, "intersection(set, set)"},
    {"difference", 2, "difference(set, set)"},
    {"abs", 1, "abs(x)"},
    {"min", 2, "min(x, y)"},
    {"max", 2, "max(x, y)"},
    {"has", 1, "has(label.field) or has(role.attribute)"},
    {"time", 1, "time(label)"},
    {"peer", 1, "peer(label)"},
    {"distance", 2, "distance(node, node)"},
    {"neighbours", 1, "neighbours(node)"},
}};

Operation operationSpelt(std::string_view text, std::size_t operands) {
  if (text == "<>") return Operation::NotEqual;
  auto operation = operands == 1 ? Operation::Not : Operation::Xor;
  while (spelling(operation) != text) operation = static_cast<Operation>(static_cast<int>(operation) + 1);
  return operation;
}

std::string_view adviceOnOperation(Operation operation) {
  if (operation == Operation::Not || operation == Operation::Xor) return "it takes conditions, such as x > 1";
  if (operation == Operation::Includes || operation == Operation::Excludes) return "write the set first, then a member";
  const bool onSets = operation == Operation::Size || operation == Operation::IncludesAll ||
                      operation == Operation::ExcludesAll || operation >= Operation::Union;
  if (onSets) return "it takes sets, such as [a, b] or neighbours(a)";
  return "order and arithmetic need numbers or durations, and two durations do not multiply";
}

std::string adviceOnWanted(Kinds wanted, Kinds found, const std::string& text) {
  if (wanted == kBooleanKind) return fmt::format("compare it with something: {} = ...", text);
  if (wanted == kSetKind) return "write a list such as [a, b], a field, or neighbours(a)";
  if (wanted == kNodeKinds) return "write a role, or an expression that gives a node's id";
  if (wanted == kMemberKinds) return "a set holds booleans, numbers and text; union(s, t) joins two sets";
  if (wanted == kNumberKind) return "write a plain number, with no unit";
  const std::string advice = adviceOnKinds(found, wanted);
  return advice.empty() ? "write it with a unit, as in 2s or 50ms" : advice;
}

bool isSimple(const syntax::Pattern& pattern) {
  const WrittenExpression kind = pattern.value.kind;
  return kind == WrittenExpression::Literal || kind == WrittenExpression::Name || kind == WrittenExpression::Variable;
}

}  // namespace

KindedExpression ExpressionResolver::resolve(const syntax::Expression& written) {
  KindedExpression result = resolveUnfolded(written);
  result.expression.span = written.span;
  folder_.fold(result.expression, static_cast<std::uint32_t>(members_.size()));
  return result;
}

Expression ExpressionResolver::resolveAs(Kinds wanted, const syntax::Expression& written, std::string_view user) {
  KindedExpression result = resolve(written);
  if ((result.kinds & wanted) != 0) return std::move(result.expression);
  const std::string text = reporter_.brief(written.span);
  const std::string message =
      wanted == kMemberKinds || wanted == kDataKinds
          ? fmt::format("{} cannot hold {}", wanted == kDataKinds ? user : "a set", describeKinds(result.kinds))
          : fmt::format("{} needs {}, but '{}' is {}", user, describeKinds(wanted), text, describeKinds(result.kinds));
  reporter_.error(written.span, message, adviceOnWanted(wanted, result.kinds, text));
  return {.span = written.span};
}

Expression ExpressionResolver::resolveTimer(const syntax::Expression& written, std::string_view user) {
  Expression timer = resolveAs(kDurationKind, written, user);
  if (timer.constant->kind() == Value::Kind::Duration && timer.constant->asDuration() < 0) {
    reporter_.error(written.span, fmt::format("the duration of {} is negative: {}", user, formatValue(*timer.constant)),
                    "the shortest is 0s");
  }
  return timer;
}

std::vector<Pattern> ExpressionResolver::resolvePatterns(const std::vector<syntax::Pattern>& written) {
  std::vector<Pattern> patterns;
  for (const bool simple : {true, false}) {
    for (const syntax::Pattern& pattern : written) {
      if (isSimple(pattern) != simple) continue;
      Expression value = resolveAs(kDataKinds, pattern.value, "a pattern");
      if (value.kind == ExpressionKind::Variable) bind(value.index, kDataKinds, value.span);
      patterns.push_back({pattern.name.text, std::move(value), simple});
    }
  }
  return patterns;
}

Value ExpressionResolver::constantOf(const Expression& expression, std::string_view user) {
  if (expression.kind == ExpressionKind::Constant || isRefused(expression)) return *expression.constant;
  if (isConstant(expression)) {
    reporter_.error(expression.span, fmt::format("{} has no value: {}", user, folder_.whyNoValue(expression)),
                    "it is computed before running; check the params that it uses");
  } else {
    reporter_.error(expression.span, fmt::format("{} must be constant", user), "use only literals and params");
  }
  return {};
}

std::optional<Duration> ExpressionResolver::resolveConstantDuration(const syntax::Expression& written,
                                                                    std::string_view user) {
  const Value value = constantOf(resolveTimer(written, user), user);
  return value.isMissing() ? std::nullopt : std::optional(value.asDuration());
}

void ExpressionResolver::bind(Variable variable, Kinds kinds, Span place) {
  Kinds& known = scope_.kindsOf(variable);
  if (known != 0 && (known & kinds) == 0) {
    reporter_.error(place,
                    fmt::format("${} is {} here, but {} earlier", scope_.variables()[variable], describeKinds(kinds),
                                describeKinds(known)),
                    "a variable has the same kind everywhere: convert one value, or use two variables");
    known = kAllKinds;
  }
  known |= kinds;
}

KindedExpression ExpressionResolver::resolveUnfolded(const syntax::Expression& written) {
  switch (written.kind) {
    case WrittenExpression::Literal:
      return {{.constant = written.literal}, kindsOf(*written.literal)};
    case WrittenExpression::Name:
      return resolveName(written.name);
    case WrittenExpression::Variable: {
      const Variable variable = scope_.variable(written.name);
      const Kinds kinds = scope_.kindsOf(variable);
      return {{.kind = ExpressionKind::Variable, .index = variable}, kinds != 0 ? kinds : kAllKinds};
    }
    case WrittenExpression::Access:
      return resolveAccess(written);
    case WrittenExpression::List:
      return resolveOperandsAs(kMemberKinds, written, ExpressionKind::List, kSetKind);
    case WrittenExpression::Call:
      return resolveCall(written);
    case WrittenExpression::Unary:
    case WrittenExpression::Binary:
      return resolveOperator(written);
    default:
      return resolveQuantifier(written);
  }
}

KindedExpression ExpressionResolver::resolveName(const syntax::Name& name) {
  if (const auto depth = findMember(name.text)) {
    return {{.kind = ExpressionKind::Member, .index = *depth, .name = name.text, .span = name.span}, kMemberKinds};
  }
  if (const auto role = scope_.findRole(name.text)) {
    return {{.kind = ExpressionKind::RoleId, .index = *role, .span = name.span}, kNodeKinds};
  }
  if (const OwnedValue* value = scope_.findParam(name.text)) return {{.constant = *value}, kindsOf(**value)};
  if (scope_.hasLabel(name.text)) {
    reporter_.error(name.span, fmt::format("label '{}' is no value", name.text),
                    fmt::format("write {0}.field, time({0}) or peer({0})", name.text));
    return {};
  }
  std::vector<std::string> candidates = scope_.paramNames();
  candidates.insert(candidates.end(), scope_.roles().begin(), scope_.roles().end());
  candidates.insert(candidates.end(), members_.begin(), members_.end());
  candidates.insert(candidates.end(), {"true", "false"});
  for (const std::string& variable : scope_.variables()) candidates.push_back("$" + variable);
  const bool lacksDollar = std::ranges::find(scope_.variables(), name.text) != scope_.variables().end();
  const std::string otherwise =
      fmt::format("declare it with 'param {0} = ...'; text is written \"{0}\", and a field label.{0}", name.text);
  reporter_.error(
      name.span, fmt::format("unknown {} '{}'", scope_.roles().empty() ? "param" : "role or param", name.text),
      lacksDollar ? fmt::format("did you mean '${}'?", name.text) : didYouMean(name.text, candidates, otherwise));
  return {};
}

KindedExpression ExpressionResolver::resolveAccess(const syntax::Expression& written) {
  const syntax::Name& owner = written.name;
  const bool isMember = findMember(owner.text).has_value();
  const bool isRole = scope_.findRole(owner.text).has_value();
  if (!isMember && isRole && scope_.findLabel(owner.text)) {
    reporter_.error(owner.span, fmt::format("'{}' is both a role and a label", owner.text), "rename the label");
  } else if (isMember || isRole) {
    return {
        {.kind = ExpressionKind::Attribute, .name = written.member.text, .operands = {resolveName(owner).expression}},
        kDataKinds};
  } else if (!scope_.hasLabel(owner.text)) {
    std::vector<std::string> candidates = scope_.visibleLabels();
    candidates.insert(candidates.end(), scope_.roles().begin(), scope_.roles().end());
    candidates.insert(candidates.end(), members_.begin(), members_.end());
    reporter_.error(owner.span, fmt::format("unknown label or role '{}'", owner.text),
                    didYouMean(owner.text, candidates,
                               fmt::format("name an earlier event ({} = ...), or add it to 'roles'", owner.text)));
  } else if (const Label label = scope_.label(owner); label != kUnresolved) {
    return {{.kind = ExpressionKind::Field, .index = label, .name = written.member.text}, kDataKinds};
  }
  return {};
}

KindedExpression ExpressionResolver::resolveCall(const syntax::Expression& written) {
  const std::string& name = written.name.text;
  const auto* function = std::ranges::find(kFunctions, name, &Function::name);
  if (function == kFunctions.end()) {
    std::vector<std::string> names;
    for (const Function& known : kFunctions) names.emplace_back(known.name);
    reporter_.error(written.name.span, fmt::format("unknown function '{}'", name),
                    didYouMean(name, names, "the functions are " + listOf(names, "and")));
    return {};
  }
  if (written.operands.size() != function->arguments) {
    reporter_.error(written.span,
                    fmt::format("'{}' takes {}, not {}", name,
                                function->arguments == 1 ? "one argument" : "two arguments", written.operands.size()),
                    fmt::format("write {}", function->form));
    return {};
  }
  if (name == "has") return resolveHas(written.operands[0]);
  if (name == "time" || name == "peer") return resolveLabelCall(written);
  if (name == "distance") return resolveOperandsAs(kNodeKinds, written, ExpressionKind::Distance, kNumberKind);
  if (name == "neighbours") return resolveOperandsAs(kNodeKinds, written, ExpressionKind::Neighbours, kSetKind);
  return resolveApply(operationSpelt(name, function->arguments), written);
}

KindedExpression ExpressionResolver::resolveHas(const syntax::Expression& argument) {
  if (argument.kind != WrittenExpression::Access) {
    reporter_.error(argument.span, "'has' needs a field or an attribute",
                    "write has(label.field) or has(role.attribute)");
    return {};
  }
  Expression test = resolveAccess(argument).expression;
  if (test.kind == ExpressionKind::Constant) return {};
  test.kind = test.kind == ExpressionKind::Field ? ExpressionKind::HasField : ExpressionKind::HasAttribute;
  return {std::move(test), kBooleanKind};
}

KindedExpression ExpressionResolver::resolveLabelCall(const syntax::Expression& written) {
  const syntax::Expression& argument = written.operands[0];
  if (argument.kind != WrittenExpression::Name) {
    reporter_.error(argument.span, fmt::format("'{}' needs a label", written.name.text),
                    fmt::format("name an event (m = ...), and write {}(m)", written.name.text));
    return {};
  }
  const Label label = scope_.label(argument.name);
  if (label == kUnresolved) return {};
  if (written.name.text == "time") return {{.kind = ExpressionKind::TimeOf, .index = label}, kDurationKind};
  return {{.kind = ExpressionKind::PeerOf, .index = label}, kNodeKinds};
}

KindedExpression ExpressionResolver::resolveOperator(const syntax::Expression& written) {
  const std::string& name = written.name.text;
  if (name == "and") return resolveOperandsAs(kBooleanKind, written, ExpressionKind::And, kBooleanKind);
  if (name == "or") return resolveOperandsAs(kBooleanKind, written, ExpressionKind::Or, kBooleanKind);
  if (name == "implies") return resolveOperandsAs(kBooleanKind, written, ExpressionKind::Implies, kBooleanKind);
  return resolveApply(operationSpelt(name, written.operands.size()), written);
}

KindedExpression ExpressionResolver::resolveApply(Operation operation, const syntax::Expression& written) {
  KindedExpression result{{.kind = ExpressionKind::Apply, .operation = operation}};
  std::vector<Kinds> kinds;
  for (const syntax::Expression& operand : written.operands) {
    KindedExpression resolved = resolve(operand);
    kinds.push_back(resolved.kinds);
    result.expression.operands.push_back(std::move(resolved.expression));
  }
  result.kinds = resultKinds(operation, kinds.front(), kinds.back());
  if (result.kinds != 0) return result;
  std::string operands = describeKinds(kinds.front());
  if (kinds.size() > 1) operands += " and " + describeKinds(kinds.back());
  const std::string advice = adviceOnKinds(kinds.front(), kinds.back());
  reporter_.error(written.name.span, fmt::format("'{}' cannot take {}", written.name.text, operands),
                  advice.empty() ? std::string(adviceOnOperation(operation)) : advice);
  return {};
}

KindedExpression ExpressionResolver::resolveOperandsAs(Kinds wanted, const syntax::Expression& written,
                                                       ExpressionKind kind, Kinds result) {
  Expression expression{.kind = kind};
  for (const syntax::Expression& operand : written.operands) {
    expression.operands.push_back(resolveAs(wanted, operand, "'" + written.name.text + "'"));
  }
  return {std::move(expression), result};
}

KindedExpression ExpressionResolver::resolveQuantifier(const syntax::Expression& written) {
  const bool forAll = written.kind == WrittenExpression::ForAll;
  Expression quantifier{.kind = forAll ? ExpressionKind::ForAll : ExpressionKind::Exists,
                        .index = static_cast<std::uint32_t>(members_.size()),
                        .name = written.name.text};
  const std::string_view user = forAll ? "'forall'" : "'exists'";
  quantifier.operands.push_back(resolveAs(kSetKind, written.operands[0], user));
  members_.push_back(written.name.text);
  quantifier.operands.push_back(resolveAs(kBooleanKind, written.operands[1], user));
  members_.pop_back();
  return {std::move(quantifier), kBooleanKind};
}

std::optional<std::uint32_t> ExpressionResolver::findMember(const std::string& name) const {
  const auto innermost = std::find(members_.rbegin(), members_.rend(), name);
  if (innermost == members_.rend()) return std::nullopt;
  return static_cast<std::uint32_t>(members_.rend() - innermost - 1);
}

}  // namespace termos
