#include "lsp/findings.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/json_object.h"
#include "io/text.h"
#include "language/suggest.h"
#include "lsp/input_names.h"
#include "lsp/names.h"

namespace termos::lsp {
namespace {

Finding placedIn(const Document& document, const Diagnostic& diagnostic) {
  const auto placed = [&](std::size_t offset) {
    return static_cast<std::uint32_t>(document.offsetOfDiagnostic(offset));
  };
  Finding finding{diagnostic.severity == Severity::Error ? Finding::Level::Error : Finding::Level::Warning,
                  placed(diagnostic.begin),
                  placed(diagnostic.end),
                  diagnostic.message,
                  diagnostic.help,
                  diagnostic.name};
  if (diagnostic.fix) finding.fix = {placed(diagnostic.fix->begin), placed(diagnostic.fix->end), diagnostic.fix->text};
  return finding;
}

/// Shows what is wrong in a used file at the `use` that leads there. Empty if none does.
std::optional<Finding> atItsUse(const Context& context, const Diagnostic& diagnostic, const LoadedScenarios& loaded) {
  const auto used = std::ranges::find(loaded.used, diagnostic.file, [](const UsedFile& use) { return use.file.path; });
  if (used == loaded.used.end()) return std::nullopt;
  const DocumentPointer faulty = context.workspace.documentOf(used->file);
  for (const Token& token : context.document->skim().tokens) {
    if (token.use != Use::Path) continue;
    const DocumentPointer direct = context.workspace.usedBy(*context.document, token.name());
    if (!direct || std::ranges::count(context.workspace.withUsed(direct), faulty) == 0) continue;
    const Finding there = placedIn(*faulty, diagnostic);
    const std::string file = std::filesystem::path(diagnostic.file).filename();
    const std::string line = diagnostic.line > 0 ? fmt::format(":{}", diagnostic.line) : "";
    return Finding{.level = there.level,
                   .begin = token.begin,
                   .end = token.end(),
                   .message = fmt::format("{}{}: {}", file, line, there.message),
                   .help = there.help,
                   .origin = faulty->location(there.begin, there.end)};
  }
  return std::nullopt;
}

void addUnreadableTraces(const Context& context, std::vector<Finding>& findings) {
  for (const auto& [comment, path] : traceCommentsOf(*context.document)) {
    const TraceNames* names = context.traces.at(path);
    if (names == nullptr || names->trouble.empty()) continue;
    findings.push_back({Finding::Level::Warning, comment.begin, comment.end(), names->trouble});
  }
}

/// A trace need not have every name that a rule reads, so only those are pointed out that look like slips.
void addSlips(const Context& context, std::vector<Finding>& findings) {
  const KnownInput input(context);
  const std::vector<Token>& tokens = context.document->skim().tokens;
  for (std::size_t place = 0; place < tokens.size() && !input.traces.empty(); ++place) {
    const Token& token = tokens[place];
    if (token.use < Use::Message) continue;
    std::vector<std::string> known;
    for (const InputName& each : inputNamesFitting(context, input, place)) {
      known.push_back(each.name);
    }
    const std::string name = token.name();
    const std::optional<std::string> meant = differsByASlip(name, known);
    if (!meant || std::ranges::count(known, name) > 0) continue;
    findings.push_back({.level = Finding::Level::Information,
                        .begin = token.begin,
                        .end = token.end(),
                        .message = fmt::format("the chosen trace has no '{}' here", name),
                        .help = fmt::format("did you mean '{}'?", *meant),
                        .fix = Fix{token.begin, token.end(), writtenWord(*meant)}});
  }
}

}  // namespace

LoadedScenarios load(const Context& context) {
  std::vector<DocumentPointer> documents = {context.document};
  const std::vector<Token>& tokens = context.document->skim().tokens;
  std::vector<Declared> scenarios;
  for (std::size_t place = 0; place < tokens.size(); ++place) {
    if (tokens[place].use != Use::Scenario) continue;
    if (scenarios.empty()) scenarios = namesFitting(context.workspace, context.document, place);
    const auto waived = std::ranges::find(scenarios, tokens[place].text, [](auto& each) { return each.token().text; });
    if (waived != scenarios.end() && std::ranges::count(documents, waived->document) == 0) {
      documents.push_back(waived->document);
    }
  }
  std::vector<SourceFile> files;
  for (const DocumentPointer& document : documents) files.push_back(document->source());
  return loadScenarios(std::move(files), {}, {}, {.uses = context.workspace.useFinder(), .partial = true});
}

std::vector<Finding> findingsOf(const Context& context) {
  std::vector<Finding> findings;
  const LoadedScenarios loaded = load(context);
  for (const Diagnostic& diagnostic : loaded.diagnostics) {
    if (diagnostic.file == context.document->source().path) {
      findings.push_back(placedIn(*context.document, diagnostic));
    } else if (std::optional<Finding> finding = atItsUse(context, diagnostic, loaded)) {
      findings.push_back(std::move(*finding));
    }
  }
  addUnreadableTraces(context, findings);
  addSlips(context, findings);
  return findings;
}

std::string findingJson(const Finding& finding, const Document& document) {
  JsonObject json;
  json.json("range", document.range(finding.begin, finding.end))
      .number("severity", static_cast<int>(finding.level))
      .text("source", "termos")
      .text("message", printable(finding.message) + (finding.help.empty() ? "" : "\nhelp: " + printable(finding.help)));
  if (!finding.name.empty()) json.text("code", finding.name);
  if (!finding.origin.empty()) {
    const std::string related = JsonObject().json("location", finding.origin).text("message", "it is here").done();
    json.json("relatedInformation", jsonList({related}));
  }
  return json.done();
}

std::string diagnosticsOf(const Context& context) {
  std::vector<std::string> items;
  for (const Finding& finding : findingsOf(context)) items.push_back(findingJson(finding, *context.document));
  return jsonList(items);
}

}  // namespace termos::lsp
