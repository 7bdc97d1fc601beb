#include <fmt/core.h>

#include <algorithm>

#include "io/json_object.h"
#include "io/text.h"
#include "lsp/findings.h"
#include "lsp/input_names.h"
#include "lsp/names.h"
#include "lsp/vocabulary.h"

namespace termos::lsp {
namespace {

struct Explanation {
  std::string code;   ///< All that comes from a file or a trace goes here, where no editor takes it for markup.
  std::string prose;  ///< Our own words.
};

/// The lines of comment that stand directly above this token's line.
std::string commentsAbove(const Document& document, const Token& token) {
  std::string text;
  std::size_t line = document.positionOf(token.begin).line;
  const std::vector<Lexeme>& comments = document.skim().comments;
  for (auto comment = std::ranges::lower_bound(comments, token.begin, {}, &Lexeme::begin);
       comment != comments.begin();) {
    --comment;
    if (!comment->beginsLine || document.positionOf(comment->begin).line + 1 != line--) break;
    text.insert(0, fmt::format("{}\n", comment->text));
  }
  return text;
}

/// With the comments above it and at its end, which often give the unit.
std::string declarationWithComments(const Declared& declared) {
  const Document& document = *declared.document;
  const std::string_view text = declaringText(declared);
  const std::size_t end = text.data() + text.size() - document.text().data();
  const std::vector<Lexeme>& comments = document.skim().comments;
  const auto next = std::ranges::lower_bound(comments, end, {}, &Lexeme::begin);
  const bool endsLine = next != comments.end() && document.text().find_first_not_of(" \t", end) == next->begin;
  return commentsAbove(document, declared.token()) + std::string(text) +
         (endsLine ? fmt::format("  {}", next->text) : "");
}

std::optional<std::string> valueOfParam(const Context& context, const Declared& param) {
  for (const Param& known : load(context).params) {
    if (known.name == param.token().text && !known.value->isMissing()) return formatValue(*known.value);
  }
  return std::nullopt;
}

Explanation explainDeclared(const Context& context, const Declared& declared) {
  Explanation explanation{declarationWithComments(declared)};
  const std::optional<std::string> value =
      declared.as == Use::NewParam ? valueOfParam(context, declared) : std::nullopt;
  if (value && !declaringText(declared).ends_with("= " + *value)) explanation.code += "\n# = " + printable(*value);
  if (declared.document != context.document) {
    const std::string file = std::filesystem::path(declared.document->source().path).filename();
    explanation.code += "\n# in " + printable(file);
  }
  explanation.prose = fmt::format("A {}, {} on line {}.", nounFor(declared.as),
                                  declared.as == Use::Variable ? "first named" : "declared",
                                  declared.document->positionOf(declared.token().begin).line + 1);
  return explanation;
}

std::optional<Explanation> explainInputName(const Context& context, std::size_t place) {
  const Token& token = context.document->skim()[place];
  const KnownInput input(context);
  std::string lines;
  bool known = false;
  for (const InputName& each : inputNamesFitting(context, input, place)) {
    if (each.name != token.name()) continue;
    known = true;
    if (!each.summary.empty()) lines += printable(fmt::format("# {}: {}", each.noun, each.summary)) + "\n";
  }
  if (!lines.empty()) return Explanation{lines + std::string(token.text), "From the chosen trace."};
  if (known || input.traces.empty()) return std::nullopt;
  return Explanation{std::string(token.text), "The chosen trace has no such name here."};
}

std::optional<Explanation> explain(const Context& context, std::size_t place) {
  const Skim& skim = context.document->skim();
  const Token& token = skim[place];
  if (const std::optional<Declared> declared = declarationOf(context.workspace, context.document, place)) {
    return explainDeclared(context, *declared);
  }
  if (token.use >= Use::Message || token.use == Use::LinkLabel) return explainInputName(context, place);
  if (token.use == Use::Path) {
    const DocumentPointer used = context.workspace.usedBy(*context.document, token.name());
    if (used) return Explanation{"# " + printable(used->source().path), "The file that this `use` leads to."};
  }
  const Term* term = token.use == Use::Keyword || token.text == "any"         ? findKeyword(token.text)
                     : token.use == Use::Value && skim[place + 1].text == "(" ? findFunction(token.text)
                                                                              : nullptr;
  if (term == nullptr) return std::nullopt;
  return Explanation{std::string(term->example), std::string(term->meaning)};
}

std::string markdownOf(const Explanation& explanation) {
  std::string fence = "```";
  while (explanation.code.find(fence) != std::string::npos) fence += fence;
  return fmt::format("{0}termos\n{1}\n{0}\n{2}", fence, explanation.code, explanation.prose);
}

}  // namespace

std::string hoverAt(const Context& context, std::size_t offset, bool inMarkdown) {
  const Document& document = *context.document;
  const std::size_t place = document.skim().nameAt(offset);
  std::optional<Explanation> explanation = place != kNoToken ? explain(context, place) : std::nullopt;
  if (!explanation) return "null";
  std::erase(explanation->code, '\r');
  JsonObject contents;
  contents.text("kind", inMarkdown ? "markdown" : "plaintext")
      .text("value", inMarkdown ? markdownOf(*explanation) : explanation->code + "\n\n" + explanation->prose);
  const Token& token = document.skim()[place];
  return JsonObject().json("contents", contents.done()).json("range", document.range(token.begin, token.end())).done();
}

}  // namespace termos::lsp
