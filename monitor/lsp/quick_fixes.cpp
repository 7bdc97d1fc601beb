#include <fmt/core.h>

#include "io/json_object.h"
#include "io/text.h"
#include "language/acknowledgements.h"
#include "lsp/findings.h"
#include "lsp/names.h"

namespace termos::lsp {
namespace {

class Fixer {
 public:
  explicit Fixer(const Context& context) : context_(context), document_(*context.document), skim_(document_.skim()) {}

  void addFor(const Finding& finding) {
    if (finding.fix) add(finding, titleOf(*finding.fix), *finding.fix, true);
    if (finding.level == Finding::Level::Error) addRole(finding);
    if (!finding.name.empty()) addAcknowledgements(finding);
  }

  std::string json() const { return jsonList(actions_); }

 private:
  void add(const Finding& finding, const std::string& title, const Fix& fix, bool preferred = false) {
    const std::string edits = jsonList({document_.edit(fix.begin, fix.end, fix.text)});
    const std::string changes = JsonObject().json(document_.uri(), edits).done();
    actions_.push_back(JsonObject()
                           .text("title", title)
                           .text("kind", "quickfix")
                           .json("diagnostics", jsonList({findingJson(finding, document_)}))
                           .flag("isPreferred", preferred)
                           .json("edit", JsonObject().json("changes", changes).done())
                           .done());
  }

  std::string titleOf(const Fix& fix) const {
    const auto brief = [](std::string_view text) { return shortened(printable(text), 40); };
    const std::string old = brief(document_.text().substr(fix.begin, fix.end - fix.begin));
    if (fix.text.empty()) return fmt::format("Remove '{}'", old);
    if (old.empty()) return fmt::format("Insert '{}'", brief(fix.text));
    return fmt::format("Change '{}' to '{}'", old, brief(fix.text));
  }

  void addRole(const Finding& finding) {
    const std::size_t place = skim_.nameAt(finding.begin);
    const Token& token = skim_[place];
    const bool isRole = (token.use == Use::Role || token.use == Use::Peer) && token.text != "any";
    if (!isRole || !finding.message.starts_with("unknown role")) return;
    const std::vector<Declared> roles = namesFitting(context_.workspace, context_.document, place);
    if (roles.empty() || roles.back().token().use != Use::NewRole) return;
    const std::uint32_t end = roles.back().token().end();
    add(finding, fmt::format("Add '{}' to the roles", token.text), {end, end, fmt::format(", {}", token.text)});
  }

  void addAcknowledgements(const Finding& finding) {
    const Token& opening = skim_[skim_[skim_.nameAt(finding.begin)].declaration];
    const bool inScenario = opening.isKeyword("scenario") && opening.beginsLine && opening.begin <= finding.begin;
    if (!inScenario || document_.startOfLine(opening.begin) != document_.startOfLine(finding.begin)) {
      add(finding, fmt::format("Allow {} on this line", finding.name), commentAbove(finding.begin, finding.name));
    }
    if (inScenario) {
      add(finding, fmt::format("Allow {} in this scenario", finding.name), commentAbove(opening.begin, finding.name));
    }
  }

  Fix commentAbove(std::size_t offset, const std::string& name) const {
    const std::string_view text = document_.text();
    const std::size_t start = std::max(document_.startOfLine(offset), document_.offsetOfDiagnostic(0));
    const std::string_view indent = text.substr(start, text.find_first_not_of(" \t", start) - start);
    const char* lineEnd = text.find("\r\n") != std::string_view::npos ? "\r\n" : "\n";
    const auto place = static_cast<std::uint32_t>(start);
    return {place, place, fmt::format("{}{}{}{}", indent, kAllowComment, name, lineEnd)};
  }

  const Context& context_;
  const Document& document_;
  const Skim& skim_;
  std::vector<std::string> actions_;
};

}  // namespace

std::string quickFixesAt(const Context& context, std::size_t begin, std::size_t end) {
  const Document& document = *context.document;
  Fixer fixer(context);
  for (const Finding& finding : findingsOf(context)) {
    if (finding.end >= document.startOfLine(begin) && document.startOfLine(finding.begin) <= end) fixer.addFor(finding);
  }
  return fixer.json();
}

}  // namespace termos::lsp
