#include <fmt/core.h>

#include <map>

#include "io/json_object.h"
#include "lsp/features.h"
#include "lsp/names.h"

namespace termos::lsp {
namespace {

/// The protocol's SymbolKind.
enum class SymbolKind : std::uint8_t {
  File = 1,
  Class = 5,
  Function = 12,
  Variable = 13,
  Constant = 14,
  Struct = 23,
  Event = 24,
};

struct Heading {
  std::string name;
  std::string detail;
  SymbolKind kind;
  std::size_t first;  ///< Its tokens,
  std::size_t end;
  std::size_t named;  ///< and the one to jump to.
  std::vector<Heading> children;
};

std::optional<SymbolKind> symbolKindOf(Use use) {
  using enum SymbolKind;
  static const std::map<Use, SymbolKind> kKinds = {
      {Use::NewParam, Constant},  {Use::NewRange, Constant}, {Use::NewZone, Constant},
      {Use::NewDefine, Function}, {Use::NewScenario, Class}, {Use::NewConfiguration, Struct},
      {Use::NewRole, Variable},   {Use::NewLabel, Event},    {Use::Path, File}};
  const auto found = kKinds.find(use);
  return found != kKinds.end() ? std::optional(found->second) : std::nullopt;
}

/// "on frame", after the event that the rule takes.
std::string nameOfRule(const Skim& skim, std::size_t first, std::size_t end) {
  for (std::size_t i = first; i < end; ++i) {
    if (skim[i].use >= Use::Message) return fmt::format("on {}", skim[i].text);
  }
  return "on";
}

std::vector<Heading> headingsInScenario(const Skim& skim, std::size_t first, std::size_t end) {
  std::vector<Heading> headings;
  for (std::size_t i = first + 2; i < end; ++i) {
    const Use use = skim[i].use;
    if (use != Use::NewRole && use != Use::NewConfiguration && use != Use::NewLabel) continue;
    Heading heading{std::string(skim[i].text), std::string(nounFor(use)), *symbolKindOf(use), i, i + 1, i};
    if (use == Use::NewLabel) heading.end = skim.endOfItem(i);
    if (use == Use::NewConfiguration) heading.end = skim.endOfBlock(--heading.first);
    headings.push_back(std::move(heading));
  }
  return headings;
}

std::optional<Heading> headingOfDeclaration(const Skim& skim, std::size_t first, std::size_t end) {
  if (skim[first].isKeyword("on")) {
    return Heading{nameOfRule(skim, first, end), "rule", SymbolKind::Event, first, end, first};
  }
  const Token& name = skim[first + 1];
  if (first + 1 == end || skim[first].use != Use::Keyword) return std::nullopt;
  if (name.use == Use::Scenario) {
    const std::string reason = skim[end - 1].kind == Lexeme::Kind::Text ? skim[end - 1].name() : "";
    return Heading{fmt::format("waive {}", name.text), reason, SymbolKind::Event, first, end, first + 1};
  }
  const std::optional<SymbolKind> kind = symbolKindOf(name.use);
  if (!kind) return std::nullopt;
  Heading heading{std::string(name.text), std::string(skim[first].text), *kind, first, end, first + 1};
  if (name.use != Use::NewScenario) return heading;
  if (skim[first + 2].kind == Lexeme::Kind::Text) heading.detail = skim[first + 2].name();
  heading.children = headingsInScenario(skim, first, end);
  return heading;
}

std::string treeJson(const Document& document, const Heading& heading) {
  const Skim& skim = document.skim();
  return JsonObject()
      .text("name", heading.name)
      .text("detail", heading.detail)
      .number("kind", static_cast<int>(heading.kind))
      .json("range", document.range(skim[heading.first].begin, skim[heading.end - 1].end()))
      .json("selectionRange", document.range(skim[heading.named].begin, skim[heading.named].end()))
      .list("children", heading.children, [&](const Heading& child) { return treeJson(document, child); })
      .done();
}

std::string flatJson(const Document& document, const Heading& heading, const std::string& container) {
  const Skim& skim = document.skim();
  return JsonObject()
      .text("name", heading.name)
      .number("kind", static_cast<int>(heading.kind))
      .json("location", document.location(skim[heading.first].begin, skim[heading.end - 1].end()))
      .text("containerName", container)
      .done();
}

}  // namespace

std::string outlineOf(const Document& document, bool nested) {
  const Skim& skim = document.skim();
  std::vector<std::string> items;
  for (std::size_t first = 0; first < skim.tokens.size(); first = skim.endOfDeclaration(first)) {
    const std::optional<Heading> heading = headingOfDeclaration(skim, first, skim.endOfDeclaration(first));
    if (!heading) continue;
    items.push_back(nested ? treeJson(document, *heading) : flatJson(document, *heading, ""));
    if (nested) continue;
    for (const Heading& child : heading->children) items.push_back(flatJson(document, child, heading->name));
  }
  return jsonList(items);
}

}  // namespace termos::lsp
