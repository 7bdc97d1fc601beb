#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "io/json_object.h"
#include "io/text.h"
#include "language/acknowledgements.h"
#include "lsp/features.h"
#include "lsp/input_names.h"
#include "lsp/names.h"
#include "lsp/vocabulary.h"

namespace termos::lsp {
namespace {

/// The protocol's CompletionItemKind, which picks the icon.
enum class Icon : std::uint8_t {
  Function = 3,
  Field = 5,
  Variable = 6,
  Class = 7,
  Keyword = 14,
  File = 17,
  Folder = 19,
  Constant = 21,
  Event = 23,
};

Icon iconFor(Use declared) {
  if (declared == Use::NewDefine) return Icon::Function;
  if (declared == Use::NewLabel) return Icon::Event;
  if (declared == Use::NewScenario || declared == Use::NewConfiguration) return Icon::Class;
  return declared <= Use::NewZone ? Icon::Constant : Icon::Variable;
}

/// The items of an answer, in the order in which they are added, each name once.
class Offers {
 public:
  /// Each replaces these bytes.
  Offers(const Document& document, std::size_t begin, std::size_t end) : range_(document.range(begin, end)) {}

  void add(std::string_view text, Icon icon, std::string_view detail, std::string_view explanation = {}) {
    if (!texts_.emplace(text).second) return;
    JsonObject item;
    item.text("label", text)
        .number("kind", static_cast<int>(icon))
        .text("detail", printable(detail))
        .text("sortText", fmt::format("{:06}", items_.size()))
        .json("textEdit", JsonObject().json("range", range_).text("newText", text).done());
    if (!explanation.empty()) item.text("documentation", explanation);
    items_.push_back(item.done());
  }

  std::string json(bool incomplete = false) const {
    return JsonObject().flag("isIncomplete", incomplete).json("items", jsonList(items_)).done();
  }

 private:
  std::string range_;
  std::set<std::string> texts_;
  std::vector<std::string> items_;
};

std::string completionInComment(const Document& document, const Lexeme& comment, std::size_t offset) {
  const std::string_view typed = comment.text.substr(0, offset - comment.begin);
  Offers offers(document, comment.begin + typed.find_last_of("#, ") + 1, offset);
  if (typed.starts_with(kAllowComment) && typed.find("--") == std::string_view::npos) {
    for (const std::string_view name : kLintNames) offers.add(name, Icon::Constant, "warning");
  }
  return offers.json();
}

/// Within the quotes of a `use`, one part of the path at a time.
std::string completionOfPath(const Context& context, const Token& token, std::size_t offset) {
  namespace fs = std::filesystem;
  const std::string_view typed = token.text.substr(1, offset - token.begin - 1);
  const std::string_view folder = typed.substr(0, typed.rfind('/') + 1);
  Offers offers(*context.document, token.begin + 1 + folder.size(), offset);
  const fs::path own = context.document->source().path;
  for (const fs::path& start : {own.parent_path(), context.workspace.packs()}) {
    std::error_code error;
    std::set<fs::path> paths;
    for (fs::directory_iterator entry(start / folder, error); !error && entry != fs::end(entry);
         entry.increment(error)) {
      if (entry->path() != own && !entry->path().filename().string().starts_with('.')) paths.insert(entry->path());
    }
    for (const fs::path& path : paths) {
      const char* where = start == context.workspace.packs() ? "shipped" : "";
      if (path.extension() == ".termos") offers.add(path.filename().string(), Icon::File, where);
      if (fs::is_directory(path, error)) offers.add(path.filename().string() + "/", Icon::Folder, where);
    }
  }
  return offers.json();
}

/// What may come where something has just been completed.
struct Openings {
  Place keywords{};
  bool roles = false;
};

Openings openingsAt(const Skim& skim, std::size_t place) {
  using enum Place;
  const Token& token = skim[place];
  const Token& before = skim[place - 1];
  if (before.isKeyword("on")) return {Peer};
  if (before.isKeyword("without") || before.text == ",") return {Peer, true};
  const bool afterActor =
      before.use == Use::Role && (before.opensItem || skim[place - 2].text == "=" || skim[place - 2].isKeyword("on"));
  if (afterActor && !token.beginsLine) return {token.inConfiguration ? Place{} : Verb};
  const Place write = skim[token.declaration].isKeyword("on") ? Write : Place{};
  if (!token.beginsLine && before.text != "{") {
    if (before.text == "}") return {AfterBlock};
    return {Joint | write | (token.inConfiguration ? Constraint : Place{}), token.inConfiguration};
  }
  if (token.depth == 0) return {Declaration | write};
  if (token.inConfiguration) return {Constraint, true};
  return {Statement | Peer | (token.depth == 1 ? Heading : Place{}), true};
}

Place keywordsAt(const Skim& skim, std::size_t place) {
  const Token& token = skim[place];
  if (token.kind != Lexeme::Kind::Word) return {};
  if (token.expected == Use::Opening) return openingsAt(skim, place).keywords;
  if (token.expected == Use::Peer || (token.expected == Use::Role && skim[place - 1].text == "=")) return Place::Peer;
  if (token.expected != Use::Value) return {};
  return Place::Value | Place::Function | (skim[place - 1].isKeyword("assert") ? Place::AfterAssert : Place{});
}

void offerDeclared(const Context& context, std::size_t place, Offers& offers) {
  const Skim& skim = context.document->skim();
  const Token& token = skim[place];
  if (token.kind == Lexeme::Kind::Word && token.expected == Use::Opening && !openingsAt(skim, place).roles) return;
  for (const Declared& declared : namesFitting(context.workspace, context.document, place)) {
    if (declared.document == context.document && declared.place == place) continue;
    offers.add(declared.token().text, iconFor(declared.as), nounFor(declared.as), declaringText(declared));
  }
}

void offerInputNames(const Context& context, std::size_t place, Offers& offers) {
  const KnownInput input(context);
  const Skim& skim = context.document->skim();
  const bool quoted = skim[place].kind == Lexeme::Kind::Text;
  for (const InputName& each : inputNamesFitting(context, input, place)) {
    const Icon icon = skim[place].expected < Use::Updated ? Icon::Event : Icon::Field;
    offers.add(quoted ? formatValue(Value::text(each.name)) : writtenWord(each.name), icon,
               each.summary.empty() ? each.noun : each.noun + ": " + each.summary);
  }
}

/// Without a trace, the messages and actions that the file names elsewhere are the best guess.
void offerNamesUsedElsewhere(const Skim& skim, std::size_t place, Offers& offers) {
  const Use expected = skim[place].expected;
  for (const Token& other : skim.tokens) {
    if (&other == &skim[place] || (other.use != Use::Message && other.use != Use::Action)) continue;
    if (other.use == expected || expected == Use::Considered) offers.add(other.text, Icon::Event, "in this file");
  }
}

/// The document with a letter typed at the offset, so that there is a token to ask about.
DocumentPointer withLetterAt(const Document& document, std::size_t offset) {
  SourceFile source = document.source();
  source.text.insert(offset, "q");
  return std::make_shared<const Document>(document.uri(), std::move(source));
}

bool isOpenText(const Token& token) { return token.text.size() < 2 || !token.text.ends_with('"'); }

}  // namespace

std::string completionAt(const Context& context, std::size_t offset) {
  const Document& document = *context.document;
  for (const Lexeme& comment : document.skim().comments) {
    if (offset > comment.begin && offset <= comment.end()) return completionInComment(document, comment, offset);
  }
  const Token& typed = document.skim()[document.skim().nameAt(offset)];
  const bool inQuotes =
      typed.text.starts_with('"') && offset > typed.begin && (offset < typed.end() || isOpenText(typed));
  if (inQuotes && typed.use == Use::Path) return completionOfPath(context, typed, offset);

  const Context ahead{context.workspace, context.traces, withLetterAt(document, offset)};
  const Skim& skim = ahead.document->skim();
  const std::size_t place = skim.nameAt(offset + 1);
  const Token& token = skim[place];
  if (place == kNoToken || token.begin > offset) return Offers(document, offset, offset).json();
  // Text that is not closed yet runs to the end of its line.
  const bool closed = token.kind == Lexeme::Kind::Text && !isOpenText(token);
  Offers offers(document, token.begin, closed ? token.end() - 1 : offset);
  if (token.kind != Lexeme::Kind::Text || token.expected == Use::LinkLabel) offerDeclared(ahead, place, offers);
  offerInputNames(ahead, place, offers);
  offerNamesUsedElsewhere(skim, place, offers);
  if (skim[place - 1].isKeyword("unless")) offers.add("change", Icon::Keyword, "");
  const Place keywords = skim[place - 1].isKeyword("unless") ? Place{} : keywordsAt(skim, place);
  for (const Term& term : terms()) {
    if (!term.standsIn(keywords)) continue;
    offers.add(term.word, term.standsIn(Place::Function) ? Icon::Function : Icon::Keyword, term.example, term.meaning);
  }
  return offers.json(context.traces.isReading());
}

}  // namespace termos::lsp
