#include "language/expression_resolver.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "language/walk.h"

namespace termos {
namespace {

using ExpressionKind = Expression::Kind;
using WrittenExpression = syntax::Expression::Kind;

constexpr std::string_view kWhatADefineSees =
    "a define sees its parameters and the file's params, not a scenario's roles or labels: pass it in the call";

std::string_view adviceOnOperation(Operation operation) {
  if (operation == Operation::Not || operation == Operation::Xor) return "it takes conditions, such as x > 1";
  if (operation == Operation::Includes || operation == Operation::Excludes) return "write the set first, then a member";
  const bool onSets = operation == Operation::Size || operation == Operation::IncludesAll ||
                      operation == Operation::ExcludesAll || operation >= Operation::Union;
  if (operation >= Operation::Sqrt && operation <= Operation::Cos) return "it takes a plain number";
  if (onSets) return "it takes sets, such as [a, b] or neighbours(a)";
  return "order and arithmetic need numbers or durations, and two durations do not multiply";
}

std::string adviceOnWanted(Kinds wanted, Kinds found, const std::string& text) {
  if (wanted == kBooleanKind) return fmt::format("compare it with something: {} = ...", text);
  if (wanted == kSetKind) return "write a list such as [a, b], a field, or neighbours(a)";
  if (wanted == kNodeKinds) return "write a role, or an expression that gives a node's id";
  if (wanted == (kNodeKinds | kSetKind)) return "write a role, or a set of nodes such as neighbours(a)";
  if (wanted == kMemberKinds) return "a set holds booleans, numbers and text; union(s, t) joins two sets";
  if (wanted == kNumberKind && found == kBooleanKind) return "turn the condition into one: if ... then 1 else 0";
  if (wanted == kNumberKind) return "write a plain number, with no unit";
  const std::string advice = adviceOnKinds(found, wanted);
  return advice.empty() ? "write it with a unit, as in 2s or 50ms" : advice;
}

bool isSimple(const syntax::Expression& value) {
  const WrittenExpression kind = value.kind;
  return kind == WrittenExpression::Literal || kind == WrittenExpression::Name || kind == WrittenExpression::Variable;
}

/// A quantifier or a builder.
struct Binder {
  WrittenExpression written;
  ExpressionKind kind;
  std::string_view keyword;
  Kinds source;
  Kinds body;
  Kinds result;
};

constexpr std::array<Binder, 5> kBinders = {{
    {WrittenExpression::ForAll, ExpressionKind::ForAll, "'forall'", kSetKind, kBooleanKind, kBooleanKind},
    {WrittenExpression::Exists, ExpressionKind::Exists, "'exists'", kSetKind, kBooleanKind, kBooleanKind},
    {WrittenExpression::Select, ExpressionKind::Select, "'select'", kSetKind, kBooleanKind, kSetKind},
    {WrittenExpression::Sum, ExpressionKind::Sum, "'sum'", kSetKind, kNumberKind, kNumberKind},
    {WrittenExpression::Closure, ExpressionKind::Closure, "'closure'", kNodeKinds | kSetKind, kDataKinds, kSetKind},
}};

}  // namespace

std::set<std::string> freeNames(const syntax::Expression& expression) {
  std::set<std::string> names;
  const WrittenExpression kind = expression.kind;
  if (kind == WrittenExpression::Name || kind == WrittenExpression::Access || kind == WrittenExpression::Row ||
      kind == WrittenExpression::RowField) {
    names.insert(expression.name.text);
  }
  const bool binds = std::ranges::count(kBinders, kind, &Binder::written) > 0;
  for (const syntax::Expression& operand : expression.operands) {
    std::set<std::string> inner = freeNames(operand);
    if (binds && &operand == &expression.operands.back()) inner.erase(expression.name.text);
    names.merge(inner);
  }
  return names;
}

KindedExpression ExpressionResolver::resolve(const syntax::Expression& written) {
  ++level_;
  if (call_ != nullptr) checkExpansionDepth(*call_->written);
  KindedExpression result = resolveUnfolded(written);
  --level_;
  // The body of a define, and an argument that stands in for a parameter, have their places already.
  if (result.expression.span.line == 0) result.expression.span = written.span;
  folder_.fold(result.expression, depth_);
  if (call_ != nullptr) countExpansion(result.expression);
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
  refuse(written.span, message, adviceOnWanted(wanted, result.kinds, text));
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
      if (isSimple(pattern.value) != simple) continue;
      Expression value = resolveAs(kDataKinds, pattern.value, "a pattern");
      if (value.kind == ExpressionKind::Variable) bind(value.index, kDataKinds, value.span);
      patterns.push_back({pattern.name.text, std::move(value), simple});
    }
  }
  return patterns;
}

Pattern ExpressionResolver::resolveKeyPattern(std::string table, const syntax::Expression& written) {
  Expression key = resolveKey(written);
  if (key.kind == ExpressionKind::Variable) bind(key.index, kDataKinds, key.span);
  return {std::move(table), std::move(key), isSimple(written)};
}

Expression ExpressionResolver::resolveKey(const syntax::Expression& written) {
  KindedExpression key = resolve(written);
  if ((key.kinds & kMemberKinds) != 0) return std::move(key.expression);
  refuse(written.span, fmt::format("a key cannot be {}", describeKinds(key.kinds)),
         "a key is one number, text or boolean; a quantifier can try each member of a set");
  return {.span = written.span};
}

EventForm ExpressionResolver::resolveEvent(const syntax::Event& written) {
  // The two trees list the kinds in the same order.
  EventForm form{.kind = static_cast<EventForm::Kind>(written.kind),
                 .role = scope_.role(written.role),
                 .name = written.name.text,
                 .span = written.span};
  for (const syntax::Name& receiver : written.receivers) form.receivers.push_back(scope_.role(receiver));
  if (written.label) form.label = scope_.defineLabel(*written.label);
  if (written.key) {
    form.key = resolveKeyPattern("", *written.key);
  } else if (form.kind == EventForm::Kind::Update && form.name == "link") {
    reporter_.error(written.name.span, "'updates link' needs a key",
                    "'link' is the table of a node's links: write link[b] for one peer, or link[$peer] for any");
  }
  form.patterns = resolvePatterns(written.patterns);
  if (written.where) form.where = resolveAs(kBooleanKind, *written.where, "'where'");
  return form;
}

Value ExpressionResolver::constantOf(const Expression& expression, std::string_view user) {
  if (expression.kind == ExpressionKind::Constant || isRefused(expression)) return *expression.constant;
  if (isConstant(expression)) {
    reporter_.error(writtenAt(expression), fmt::format("{} has no value: {}", user, folder_.whyNoValue(expression)),
                    "it is computed before running; check the params that it uses");
  } else {
    const bool calls = anyPart(expression, [](const Expression& part) { return part.call && !isConstant(part); });
    reporter_.error(writtenAt(expression), fmt::format("{} must be constant", user),
                    calls ? "use only literals, params and defines that read nothing of the network or the run"
                          : "use only literals and params");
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
      if (inDefine_) {
        refuse(written.span, fmt::format("a define cannot read ${}", written.name.text),
               "it belongs to its file, not to a scenario: give it a parameter, and pass the variable in the call");
        return {};
      }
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
    case WrittenExpression::If:
      return resolveIf(written);
    case WrittenExpression::RowField:
      return resolveRow(written, ExpressionKind::RowField, kDataKinds);
    case WrittenExpression::Row:
      refuse(written.span, "a whole row is no value",
             fmt::format("read one field, {0}.field, or ask whether the row is there, has({0})",
                         reporter_.brief(written.span)));
      return {};
    default:
      return resolveQuantifier(written);
  }
}

KindedExpression ExpressionResolver::resolveName(const syntax::Name& name) {
  if (const Local* local = findLocal(name.text)) return local->value;
  if (const auto role = scope_.findRole(name.text)) {
    return {{.kind = ExpressionKind::RoleId, .index = *role}, kNodeKinds};
  }
  if (const OwnedValue* value = scope_.findParam(name.text)) return {{.constant = *value}, kindsOf(**value)};
  if (scope_.hasLabel(name.text)) {
    reporter_.error(name.span, fmt::format("label '{}' is no value", name.text),
                    fmt::format("write {0}.field, time({0}) or peer({0})", name.text));
    return {};
  }
  if (const bool isZone = scope_.file().zones.contains(name.text);
      isZone || scope_.file().defines.contains(name.text)) {
    reporter_.error(
        name.span, fmt::format("{} '{}' is no value", isZone ? "zone" : "define", name.text),
        isZone ? fmt::format("write inside(a, {})", name.text) : fmt::format("call it: {}(...)", name.text));
    return {};
  }
  std::vector<std::string> candidates = namesIn(scope_.file().params);
  candidates.insert(candidates.end(), scope_.roles().begin(), scope_.roles().end());
  for (const Local& local : locals_) candidates.push_back(local.name);
  candidates.insert(candidates.end(), {"true", "false"});
  for (const std::string& variable : scope_.variables()) candidates.push_back("$" + variable);
  const bool lacksDollar = std::ranges::find(scope_.variables(), name.text) != scope_.variables().end();
  const std::string otherwise =
      inDefine_
          ? std::string(kWhatADefineSees)
          : fmt::format("declare it with 'param {0} = ...'; text is written \"{0}\", and a field label.{0}", name.text);
  reporter_.error(name.span,
                  fmt::format("unknown {} '{}'", scope_.roles().empty() ? "param" : "role or param", name.text),
                  lacksDollar ? Help(fmt::format("did you mean '${}'?", name.text), "$" + name.text)
                              : didYouMean(name.text, candidates, otherwise));
  return {};
}

KindedExpression ExpressionResolver::resolveAccess(const syntax::Expression& written) {
  const syntax::Name& owner = written.name;
  const bool isLocal = findLocal(owner.text) != nullptr;
  const bool isRole = scope_.findRole(owner.text).has_value();
  if (!isLocal && isRole && scope_.findLabel(owner.text)) {
    reporter_.error(owner.span, fmt::format("'{}' is both a role and a label", owner.text), "rename the label");
  } else if (isLocal || isRole || !scope_.hasLabel(owner.text)) {
    if (std::optional<Expression> node = resolveOwner(owner)) {
      return {{.kind = ExpressionKind::Attribute, .name = written.member.text, .operands = {std::move(*node)}},
              kDataKinds};
    }
  } else if (const Label label = scope_.label(owner); label != kUnresolved) {
    return {{.kind = ExpressionKind::Field, .index = label, .name = written.member.text}, kDataKinds};
  }
  return {};
}

std::optional<Expression> ExpressionResolver::resolveOwner(const syntax::Name& owner) {
  if (findLocal(owner.text) != nullptr || scope_.findRole(owner.text)) {
    return resolveAs(kNodeKinds, {.kind = WrittenExpression::Name, .name = owner, .span = owner.span}, "'.'");
  }
  if (scope_.hasLabel(owner.text)) {
    reporter_.error(owner.span, fmt::format("label '{}' has fields, but no tables", owner.text),
                    "a table belongs to a node: write a role before the dot");
    return std::nullopt;
  }
  std::vector<std::string> candidates = scope_.visibleLabels();
  candidates.insert(candidates.end(), scope_.roles().begin(), scope_.roles().end());
  for (const Local& local : locals_) candidates.push_back(local.name);
  const std::string otherwise = inDefine_
                                    ? std::string(kWhatADefineSees)
                                    : fmt::format("name an earlier event ({} = ...), or add it to 'roles'", owner.text);
  reporter_.error(owner.span, fmt::format("unknown {} '{}'", inDefine_ ? "parameter" : "label or role", owner.text),
                  didYouMean(owner.text, candidates, otherwise));
  return std::nullopt;
}

KindedExpression ExpressionResolver::resolveRow(const syntax::Expression& written, ExpressionKind kind, Kinds result) {
  std::optional<Expression> node = resolveOwner(written.name);
  Expression key = resolveKey(written.operands[0]);
  if (!node) return {};
  Expression row{.kind = kind, .name = written.field.text, .table = written.member.text};
  row.operands.push_back(std::move(*node));
  row.operands.push_back(std::move(key));
  return {std::move(row), result};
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
  refuse(written.name.span, fmt::format("'{}' cannot take {}", written.name.text, operands),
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

KindedExpression ExpressionResolver::resolveIf(const syntax::Expression& written) {
  Expression choice{.kind = ExpressionKind::If};
  choice.operands.push_back(resolveAs(kBooleanKind, written.operands[0], "'if'"));
  KindedExpression first = resolve(written.operands[1]);
  KindedExpression second = resolve(written.operands[2]);
  const Kinds durations = first.kinds & second.kinds & kDurationKind;
  const bool mayBeData = (first.kinds & kDataKinds) != 0 && (second.kinds & kDataKinds) != 0;
  const Kinds kinds = durations | (mayBeData ? (first.kinds | second.kinds) & kDataKinds : 0);
  if (kinds == 0) {
    refuse(written.name.span,
           fmt::format("the branches of 'if' are {} and {}", describeKinds(first.kinds), describeKinds(second.kinds)),
           "make both durations, or neither: write 0s, not 0");
    return {};
  }
  choice.operands.push_back(std::move(first.expression));
  choice.operands.push_back(std::move(second.expression));
  return {std::move(choice), kinds};
}

KindedExpression ExpressionResolver::resolveQuantifier(const syntax::Expression& written) {
  const Binder& binder = *std::ranges::find(kBinders, written.kind, &Binder::written);
  Expression quantifier{.kind = binder.kind, .index = depth_, .name = written.name.text};
  quantifier.operands.push_back(resolveAs(binder.source, written.operands[0], binder.keyword));
  locals_.push_back({written.name.text, newMember(written.name.text, kMemberKinds)});
  quantifier.operands.push_back(resolveAs(binder.body, written.operands[1], binder.keyword));
  locals_.pop_back();
  --depth_;
  return {std::move(quantifier), binder.result};
}

KindedExpression ExpressionResolver::newMember(const std::string& name, Kinds kinds) {
  return {{.kind = ExpressionKind::Member, .index = depth_++, .name = name}, kinds};
}

const ExpressionResolver::Local* ExpressionResolver::findLocal(const std::string& name) const {
  const auto innermost =
      std::find_if(locals_.rbegin(), locals_.rend(), [&](const Local& each) { return each.name == name; });
  return innermost != locals_.rend() ? &*innermost : nullptr;
}

}  // namespace termos
