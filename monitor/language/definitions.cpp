#include "language/definitions.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "language/expression_resolver.h"
#include "language/parse.h"

namespace termos {
namespace {

constexpr std::size_t kMaxRanges = 64;

/// Without those whose name has been defined before.
std::vector<const syntax::Definition*> distinct(const std::vector<syntax::Definition>& definitions,
                                                std::string_view what, Reporter& reporter) {
  std::map<std::string_view, int> lines;
  std::vector<const syntax::Definition*> result;
  for (const syntax::Definition& definition : definitions) {
    const auto [first, isNew] = lines.emplace(definition.name.text, definition.name.span.line);
    if (isNew) result.push_back(&definition);
    if (!isNew) reportDefinedTwice(definition.name, what, first->second, reporter);
  }
  return result;
}

/// The names in it that no quantifier of its own binds.
std::set<std::string> freeNames(const syntax::Expression& expression) {
  using Kind = syntax::Expression::Kind;
  std::set<std::string> names;
  if (expression.kind == Kind::Name) names.insert(expression.name.text);
  for (const syntax::Expression& operand : expression.operands) {
    std::set<std::string> inner = freeNames(operand);
    const bool quantifies = expression.kind == Kind::ForAll || expression.kind == Kind::Exists;
    if (quantifies && &operand == &expression.operands.back()) inner.erase(expression.name.text);
    names.merge(inner);
  }
  return names;
}

/// The text of a `--set`, which diagnostics treat as a file of its own.
struct Override {
  Override(const std::string& name, const std::string& text, std::vector<Diagnostic>& diagnostics)
      : source{"--set " + name, text},
        value(parseExpression(source, diagnostics).value_or(syntax::Expression())),
        reporter(source, diagnostics),
        folder(reporter) {}

  SourceFile source;
  syntax::Expression value;
  Reporter reporter;
  ConstantFolder folder;
};

struct PendingParam {
  const syntax::Name* name = nullptr;
  const syntax::Expression* value = nullptr;
  Reporter* reporter = nullptr;
  ConstantFolder* folder = nullptr;
  std::size_t awaited = 0;  ///< The params in its value that have none yet.
};

/// Each param is computed once the last of those that it uses has been.
void computeInOrder(std::vector<PendingParam>& params, ParamValues& values) {
  std::map<std::string, std::vector<PendingParam*>> users;
  std::vector<PendingParam*> ready;
  for (PendingParam& param : params) {
    for (const std::string& name : freeNames(*param.value)) {
      if (!values.contains(name)) continue;
      users[name].push_back(&param);
      ++param.awaited;
    }
    if (param.awaited == 0) ready.push_back(&param);
  }
  for (std::size_t i = 0; i < ready.size(); ++i) {
    const PendingParam& param = *ready[i];
    NameScope scope(values, *param.reporter);
    ExpressionResolver resolver(scope, *param.folder, *param.reporter);
    const Expression value = resolver.resolve(*param.value).expression;
    values[param.name->text] = OwnedValue(resolver.constantOf(value, fmt::format("param '{}'", param.name->text)));
    for (PendingParam* user : users[param.name->text]) {
      if (--user->awaited == 0) ready.push_back(user);
    }
  }
}

}  // namespace

ParamValues resolveParams(const syntax::File& file, const Overrides& overrides, Reporter& reporter,
                          std::vector<Diagnostic>& diagnostics) {
  ConstantFolder folder(reporter);
  ParamValues values;
  std::list<Override> given;
  std::vector<PendingParam> params;
  for (const syntax::Definition* param : distinct(file.params, "param", reporter)) {
    checkDeclaredName(param->name, "param", reporter);
    values[param->name.text] = {};
    if (const auto text = overrides.find(param->name.text); text != overrides.end()) {
      Override& replacement = given.emplace_back(text->first, text->second, diagnostics);
      params.push_back({&param->name, &replacement.value, &replacement.reporter, &replacement.folder});
    } else {
      params.push_back({&param->name, &param->value, &reporter, &folder});
    }
  }
  computeInOrder(params, values);
  for (const PendingParam& param : params) {
    if (param.awaited == 0) continue;
    param.reporter->error(param.value->span, fmt::format("param '{}' depends on a circle of params", param.name->text),
                          "give one of the circle a value that does not use the others");
  }
  return values;
}

std::vector<LinkRange> resolveRanges(const syntax::File& file, const ParamValues& params, ConstantFolder& folder,
                                     Reporter& reporter) {
  NameScope scope(params, reporter);
  ExpressionResolver resolver(scope, folder, reporter);
  std::vector<LinkRange> ranges;
  std::map<double, std::string> labels;
  for (const syntax::Definition* link : distinct(file.links, "link label", reporter)) {
    if (ranges.size() == kMaxRanges) {
      reporter.giveUp(link->name.span, fmt::format("a file has at most {} link ranges", kMaxRanges),
                      "use 'where distance(a, b) < d' for finer steps");
    }
    const Value metres = resolver.constantOf(resolver.resolveAs(kNumberKind, link->value, "a range"), "a range");
    ranges.push_back({link->name.text, metres.asReal()});
    if (metres.isMissing()) continue;
    if (metres.asReal() < 0) {
      reporter.error(link->value.span, fmt::format("the range is negative: {}", formatValue(metres)),
                     "write the longest distance of such a link, in metres");
    } else if (const auto [first, isNew] = labels.emplace(metres.asReal(), link->name.text); !isNew) {
      reporter.error(
          link->value.span,
          fmt::format("'{}' and '{}' have the same range, {} m", first->second, link->name.text, first->first),
          "a pair has one label, that of the shortest range that reaches: change or remove one");
    }
  }
  std::ranges::sort(ranges, {}, &LinkRange::metres);
  return ranges;
}

}  // namespace termos
