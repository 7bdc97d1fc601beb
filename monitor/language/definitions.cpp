#include "language/definitions.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "language/expression_resolver.h"
#include "language/parse.h"
#include "language/walk.h"

namespace termos {
namespace {

constexpr std::size_t kMaxRanges = 64;

using Places = std::map<std::string_view, Span>;

/// Without those whose name is among `places`, to which the others are added.
template <typename Declaration>
std::vector<const Declaration*> distinct(const std::vector<Declaration>& declarations, std::string_view what,
                                         Places& places, Reporter& reporter) {
  std::vector<const Declaration*> result;
  for (const Declaration& declaration : declarations) {
    const auto [first, isNew] = places.emplace(declaration.name.text, declaration.name.span);
    if (isNew) result.push_back(&declaration);
    if (!isNew) reportDefinedTwice(declaration.name, what, first->second, reporter);
  }
  return result;
}

/// The text of a `--set`, which diagnostics treat as a file of its own.
struct Override {
  Override(const std::string& name, const std::string& text, std::vector<Diagnostic>& diagnostics)
      : source{"--set " + name, text},
        value(parseExpression(source, diagnostics, Origin::Other).value_or(syntax::Expression())) {}

  SourceFile source;
  syntax::Expression value;
};

/// A param to compute, or a define to check.
struct Pending {
  const syntax::Name* name = nullptr;
  const syntax::Expression* value = nullptr;
  const syntax::Function* define = nullptr;
  std::size_t awaited = 0;  ///< The params and defines in its value that are still pending.
};

std::set<std::string> dependenciesOf(const Pending& pending, const FileNames& names) {
  std::set<std::string> needed = freeNames(*pending.value);
  if (pending.define != nullptr) {
    for (const syntax::Name& parameter : pending.define->parameters) needed.erase(parameter.text);
  }
  std::erase_if(needed, [&](const std::string& name) { return !names.params.contains(name); });
  forEachPart(*pending.value, [&](const syntax::Expression& part) {
    if (part.kind == syntax::Expression::Kind::Call && names.defines.contains(part.name.text))
      needed.insert(part.name.text);
  });
  return needed;
}

void settle(const Pending& pending, FileNames& names, ConstantFolder& folder, Reporter& reporter) {
  const std::string& name = pending.name->text;
  NameScope scope(names, reporter);
  ExpressionResolver resolver(scope, folder, reporter);
  if (pending.define == nullptr) {
    const Expression value = resolver.resolve(*pending.value).expression;
    names.params[name] = OwnedValue(resolver.constantOf(value, fmt::format("param '{}'", name)));
  } else if (resolver.checkDefine(*pending.define)) {
    names.defines[name] = pending.define;
  }
}

/// Each is settled once the last of those that it uses has been.
void settleInOrder(std::vector<Pending>& all, FileNames& names, ConstantFolder& folder, Reporter& reporter) {
  std::map<std::string, std::vector<Pending*>> users;
  std::vector<Pending*> ready;
  for (Pending& pending : all) {
    for (const std::string& name : dependenciesOf(pending, names)) {
      users[name].push_back(&pending);
      ++pending.awaited;
    }
    if (pending.awaited == 0) ready.push_back(&pending);
  }
  for (std::size_t i = 0; i < ready.size(); ++i) {
    settle(*ready[i], names, folder, reporter);
    for (Pending* user : users[ready[i]->name->text]) {
      if (--user->awaited == 0) ready.push_back(user);
    }
  }
}

void reportCircles(const std::vector<Pending>& all, Reporter& reporter) {
  const bool hasDefine =
      std::ranges::any_of(all, [](const Pending& each) { return each.awaited > 0 && each.define != nullptr; });
  for (const Pending& pending : all) {
    if (pending.awaited == 0) continue;
    if (pending.define != nullptr) {
      reporter.error(pending.name->span,
                     fmt::format("define '{}' depends on a circle of defines or params", pending.name->text),
                     "a define cannot call itself, even through others; 'closure' follows a path of any length");
    } else {
      reporter.error(
          pending.value->span,
          fmt::format("param '{}' depends on a circle of {}params", pending.name->text, hasDefine ? "defines or " : ""),
          "give one of the circle a value that does not use the others");
    }
  }
}

std::vector<Corner> cornersOf(const syntax::Zone& zone, FileNames& names, ConstantFolder& folder, Reporter& reporter) {
  NameScope scope(names, reporter);
  ExpressionResolver resolver(scope, folder, reporter);
  const auto metres = [&](const syntax::Expression& written) {
    return resolver.constantOf(resolver.resolveAs(kNumberKind, written, "a corner"), "a corner").asReal();
  };
  std::vector<Corner> corners;
  for (const syntax::Zone::Corner& corner : zone.corners) corners.push_back({metres(corner.x), metres(corner.y)});
  return corners;
}

}  // namespace

FileNames resolveNames(const syntax::File& file, const Overrides& overrides, std::size_t nesting,
                       ConstantFolder& folder, Reporter& reporter, std::vector<Diagnostic>& diagnostics) {
  FileNames names{.nesting = nesting};
  Places places;
  std::list<Override> given;
  std::vector<Pending> pending;
  for (const syntax::Definition* param : distinct(file.params, "param", places, reporter)) {
    checkDeclaredName(param->name, "param", reporter);
    names.params[param->name.text] = {};
    const auto text = overrides.find(param->name.text);
    pending.push_back({&param->name, text != overrides.end()
                                         ? &given.emplace_back(text->first, text->second, diagnostics).value
                                         : &param->value});
  }
  for (const syntax::Function* define : distinct(file.functions, "the name", places, reporter)) {
    checkDeclaredName(define->name, "define", reporter);
    pending.push_back({&define->name, &define->body, define});
  }
  for (const syntax::Function& define : file.functions) names.defines[define.name.text] = nullptr;
  const std::vector<const syntax::Zone*> zones = distinct(file.zones, "the name", places, reporter);
  for (const syntax::Zone& zone : file.zones) {
    checkDeclaredName(zone.name, "zone", reporter);
    names.zones[zone.name.text] = {};
  }
  settleInOrder(pending, names, folder, reporter);
  reportCircles(pending, reporter);
  for (const syntax::Zone* zone : zones) names.zones[zone->name.text] = cornersOf(*zone, names, folder, reporter);
  return names;
}

std::vector<LinkRange> resolveRanges(const syntax::File& file, FileNames& names, ConstantFolder& folder,
                                     Reporter& reporter) {
  Places places;
  NameScope scope(names, reporter);
  ExpressionResolver resolver(scope, folder, reporter);
  std::vector<LinkRange> ranges;
  std::map<double, std::string> labels;
  for (const syntax::Definition* link : distinct(file.links, "link label", places, reporter)) {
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
