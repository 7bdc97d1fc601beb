// The built-in functions.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "language/expression_resolver.h"
#include "language/wording.h"

namespace termos {
namespace {

using ExpressionKind = Expression::Kind;
using WrittenExpression = syntax::Expression::Kind;

struct BuiltIn {
  std::string_view name;
  std::size_t arguments;
  std::string_view form;
  ExpressionKind kind = ExpressionKind::Apply;
  Kinds result = 0;  ///< Given for those whose arguments are all nodes.
};

constexpr std::array<BuiltIn, 22> kBuiltIns = {{
    {"size", 1, "size(set)"},
    {"union", 2, "union(set, set)"},
    {"intersection", 2, "intersection(set, set)"},
    {"difference", 2, "difference(set, set)"},
    {"abs", 1, "abs(x)"},
    {"min", 2, "min(x, y)"},
    {"max", 2, "max(x, y)"},
    {"has", 1, "has(label.field), has(role.attribute) or has(role.table[key])", ExpressionKind::HasField},
    {"time", 1, "time(label)", ExpressionKind::TimeOf},
    {"peer", 1, "peer(label)", ExpressionKind::PeerOf},
    {"distance", 2, "distance(node, node)", ExpressionKind::Distance, kNumberKind},
    {"neighbours", 1, "neighbours(node)", ExpressionKind::Neighbours, kSetKind},
    {"keys", 1, "keys(role.table)", ExpressionKind::Keys},
    {"nodes", 0, "nodes()", ExpressionKind::Nodes, kSetKind},
    {"connected", 2, "connected(node, node)", ExpressionKind::Connected, kBooleanKind},
    {"hops", 2, "hops(node, node)", ExpressionKind::Hops, kNumberKind},
    {"bearing", 2, "bearing(node, node)", ExpressionKind::Bearing, kNumberKind},
    {"inside", 2, "inside(node, zone)", ExpressionKind::Inside},
    {"sqrt", 1, "sqrt(x)"},
    {"floor", 1, "floor(x)"},
    {"sin", 1, "sin(degrees)"},
    {"cos", 1, "cos(degrees)"},
}};

std::string describeArguments(std::size_t count) {
  constexpr std::array<std::string_view, 3> kFew = {"no argument", "one argument", "two arguments"};
  return count < kFew.size() ? std::string(kFew[count]) : fmt::format("{} arguments", count);
}

}  // namespace

KindedExpression ExpressionResolver::resolveCall(const syntax::Expression& written) {
  const std::string& name = written.name.text;
  const auto& defines = scope_.file().defines;
  if (const auto define = defines.find(name); define != defines.end()) {
    return define->second != nullptr ? expand(written, *define->second) : KindedExpression();
  }
  const auto* function = std::ranges::find(kBuiltIns, name, &BuiltIn::name);
  if (function == kBuiltIns.end()) {
    std::vector<std::string> names = namesIn(defines);
    for (const BuiltIn& known : kBuiltIns) names.emplace_back(known.name);
    const std::string otherwise =
        name == "if" || name == "sum" || name == "select" || name == "closure"
            ? std::string(formOf(name))
            : fmt::format("write 'define {}(...) = ...', or use one of {}", name, fmt::join(names, ", "));
    reporter_.error(written.name.span, fmt::format("unknown function '{}'", name), didYouMean(name, names, otherwise));
    return {};
  }
  if (!checkArgumentCount(written, function->arguments, function->form)) return {};
  if (function->result != 0) return resolveOperandsAs(kNodeKinds, written, function->kind, function->result);
  switch (function->kind) {
    case ExpressionKind::HasField:
      return resolveHas(written.operands[0]);
    case ExpressionKind::Keys:
      return resolveKeys(written.operands[0]);
    case ExpressionKind::Inside:
      return resolveInside(written);
    case ExpressionKind::Apply:
      return resolveApply(operationSpelt(name, function->arguments), written);
    default:
      return resolveLabelCall(written);
  }
}

bool ExpressionResolver::checkArgumentCount(const syntax::Expression& call, std::size_t wanted, std::string_view form) {
  if (call.operands.size() == wanted) return true;
  reporter_.error(call.span,
                  fmt::format("'{}' takes {}, not {}", call.name.text, describeArguments(wanted), call.operands.size()),
                  fmt::format("write {}", form));
  return false;
}

KindedExpression ExpressionResolver::resolveHas(const syntax::Expression& argument) {
  if (argument.kind == WrittenExpression::Row) return resolveRow(argument, ExpressionKind::HasRow, kBooleanKind);
  if (argument.kind == WrittenExpression::RowField) {
    return resolveRow(argument, ExpressionKind::HasRowField, kBooleanKind);
  }
  if (argument.kind != WrittenExpression::Access) {
    reporter_.error(argument.span, "'has' needs a field, an attribute or a row",
                    "write has(label.field), has(role.attribute) or has(role.table[key])");
    return {};
  }
  Expression test = resolveAccess(argument).expression;
  if (test.kind == ExpressionKind::Constant) return {};
  test.kind = test.kind == ExpressionKind::Field ? ExpressionKind::HasField : ExpressionKind::HasAttribute;
  return {std::move(test), kBooleanKind};
}

KindedExpression ExpressionResolver::resolveKeys(const syntax::Expression& argument) {
  if (argument.kind != WrittenExpression::Access) {
    reporter_.error(argument.span, "'keys' needs a node's table", "write keys(role.table)");
    return {};
  }
  std::optional<Expression> node = resolveOwner(argument.name);
  if (!node) return {};
  return {{.kind = ExpressionKind::Keys, .operands = {std::move(*node)}, .table = argument.member.text}, kSetKind};
}

KindedExpression ExpressionResolver::resolveInside(const syntax::Expression& written) {
  Expression node = resolveAs(kNodeKinds, written.operands[0], "'inside'");
  const syntax::Expression& argument = written.operands[1];
  const std::string& name = argument.name.text;
  const auto& zones = scope_.file().zones;
  if (argument.kind != WrittenExpression::Name || (findLocal(name) != nullptr && !zones.contains(name))) {
    reporter_.error(argument.span, "'inside' needs the name of a zone",
                    "a zone is no value, so it cannot be computed or passed to a define: write inside(a, School)");
  } else if (const auto zone = zones.find(name); zone != zones.end()) {
    return {{.kind = ExpressionKind::Inside, .operands = {std::move(node)}, .corners = zone->second}, kBooleanKind};
  } else {
    reporter_.error(
        argument.span, fmt::format("unknown zone '{}'", name),
        didYouMean(name, namesIn(zones), fmt::format("declare it: zone {} = (0, 0), (100, 0), (100, 50)", name)));
  }
  return {};
}

KindedExpression ExpressionResolver::resolveLabelCall(const syntax::Expression& written) {
  const syntax::Expression& argument = written.operands[0];
  if (inDefine_) {
    reporter_.error(written.span, fmt::format("a define cannot use '{}', since it sees no label", written.name.text),
                    fmt::format("give it a parameter, and pass {}(m) in the call", written.name.text));
    return {};
  }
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

}  // namespace termos
