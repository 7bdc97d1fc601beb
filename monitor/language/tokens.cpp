#include "language/tokens.h"

#include <fmt/format.h>

#include <array>

#include "io/text.h"

namespace termos {
namespace {

/// What people write out of habit, or a word processor writes for them.
struct Habit {
  std::string_view written;
  std::string_view meant;
  std::size_t type;
};

constexpr std::array<Habit, 13> kHabits = {{
    {"==", "=", Lexer::EQUAL},
    {"&&", "and", Lexer::AND},
    {"&", "and", Lexer::AND},
    {"||", "or", Lexer::OR},
    {"!", "not", Lexer::NOT},
    {"%", "mod", Lexer::MOD},
    {"=>", "implies", Lexer::IMPLIES},
    {"→", "->", Lexer::ARROW},
    {"≤", "<=", Lexer::AT_MOST},
    {"≥", ">=", Lexer::COMPARISON},
    {"≠", "!=", Lexer::COMPARISON},
    {"−", "-", Lexer::MINUS},
    {"×", "*", Lexer::TIMES},
}};

/// `a&&b` must not become one word.
std::string spacedFromNeighbours(const Habit& habit, Span place, const Reporter& reporter) {
  if (!isWord(habit.type)) return std::string(habit.meant);
  const auto spaceBeside = [&](std::size_t offset, std::string_view enough) {
    const std::string_view neighbour = reporter.text(reporter.span(offset, offset + 1));
    return neighbour.find_first_not_of(enough) == std::string_view::npos ? "" : " ";
  };
  return fmt::format("{}{}{}", place.begin > 0 ? spaceBeside(place.begin - 1, " \t\r\n([") : "", habit.meant,
                     spaceBeside(place.end, " \t\r\n"));
}

std::string inStraightQuotes(std::string_view quoted) {
  // Both quotes are ', or the first is a curly one of three bytes.
  takeCharacter(quoted);
  quoted.remove_suffix(quoted.ends_with('\'') || quoted.ends_with('"') ? 1 : 3);
  return formatValue(Value::text(quoted));
}

Help adviceOnComment(std::string_view comment) {
  constexpr const char* kForm = "a comment begins with # and ends with its line";
  // Code may follow a /* … */ on its line.
  return comment.starts_with("//") ? Help(kForm, "#" + std::string(comment.substr(2))) : Help(kForm);
}

std::vector<std::uint32_t> characterOffsets(std::string_view text, Reporter& reporter) {
  constexpr const char* kSaveAsUtf8 = "save the file as UTF-8 text";
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || text.find('\0') != std::string_view::npos) {
    reporter.giveUp({}, "the file is UTF-16 or binary, not UTF-8", kSaveAsUtf8);
  }
  std::vector<std::uint32_t> offsets;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t offset = text.size() - rest.size();
    if (takeCharacter(rest) == U'\uFFFD' && !text.substr(offset).starts_with("\uFFFD")) {
      reporter.giveUp(reporter.span(offset, offset + 1),
                      fmt::format("byte 0x{:02X} is not UTF-8", static_cast<unsigned char>(text[offset])), kSaveAsUtf8);
    }
    offsets.push_back(static_cast<std::uint32_t>(offset));
  }
  offsets.push_back(static_cast<std::uint32_t>(text.size()));
  return offsets;
}

}  // namespace

// ANTLR drops one leading byte-order mark. Giving it one keeps its count of characters the same as ours.
Tokens::Tokens(std::string_view text, Reporter& reporter)
    : reporter_(reporter),
      offsets_(characterOffsets(text, reporter)),
      input_("\xEF\xBB\xBF" + std::string(text)),
      lexer_(&input_),
      source_(scan()),
      stream_(&source_) {
  stream_.fill();
  count_ = static_cast<std::ptrdiff_t>(stream_.size());
}

std::vector<std::unique_ptr<antlr4::Token>> Tokens::scan() {
  lexer_.removeErrorListeners();
  std::vector<std::unique_ptr<antlr4::Token>> tokens;
  while (tokens.empty() || tokens.back()->getType() != antlr4::Token::EOF) {
    std::unique_ptr<antlr4::Token> token = lexer_.nextToken();
    if (const std::optional<std::size_t> type = reportMistake(token.get())) {
      dynamic_cast<antlr4::WritableToken&>(*token).setType(*type);
      tokens.push_back(std::move(token));
    }
  }
  return tokens;
}

std::optional<std::size_t> Tokens::reportMistake(const antlr4::Token* token) {
  switch (token->getType()) {
    case Lexer::BAD_UNIT:
      reporter_.error(span(token), fmt::format("'{}' is neither a number nor a duration", reporter_.brief(span(token))),
                      "durations end in ns, us, ms, s, min or h; distances are plain numbers of metres; "
                      "a name that begins with a digit goes in quotes");
      return Lexer::STRING;
    case Lexer::OPEN_STRING:
      reporter_.error(span(token), "this text has no closing quote", "end it with \" on the same line");
      return Lexer::STRING;
    case Lexer::OTHER_QUOTES:
      reporter_.error(span(token), "text goes in straight double quotes",
                      {"write it as \"text\"", inStraightQuotes(text(token))});
      return Lexer::STRING;
    case Lexer::OTHER_COMMENT:
      reporter_.error(span(token), "this is not how a comment is written", adviceOnComment(text(token)));
      return std::nullopt;
    case Lexer::STRAY:
      return reportStray(span(token));
    default:
      return token->getType();
  }
}

std::optional<std::size_t> Tokens::reportStray(Span place) {
  const std::string_view written = reporter_.text(place);
  std::string_view rest = written;
  const auto code = static_cast<std::uint32_t>(takeCharacter(rest));
  std::string message = fmt::format("'{}' is not part of the language", written);
  if (code < ' ' || code > '~') message += fmt::format(" (U+{:04X})", code);
  for (const Habit& habit : kHabits) {
    if (habit.written != written) continue;
    reporter_.error(place, message,
                    {fmt::format("write '{}'", habit.meant), spacedFromNeighbours(habit, place, reporter_)});
    return habit.type;
  }
  Help help = "remove it; a message or field name that holds it goes in quotes";
  if (written == ";") help = Help("remove it: statements need no separator", "");
  if (written == "$") help = "a variable is $ and a name, with no space between";
  if (written == "–" || written == "—") help = "write plain hyphens: '--' for a link, '-' for a minus";
  if (!reporter_.hasErrorOnLine(place.line)) reporter_.error(place, message, help);
  return std::nullopt;
}

antlr4::Token* Tokens::neighbour(const antlr4::Token* token, int distance) const {
  const auto index = static_cast<std::ptrdiff_t>(token->getTokenIndex()) + distance;
  if (index < 0 || index >= count_) return nullptr;
  return stream_.get(static_cast<std::size_t>(index));
}

Span Tokens::span(const antlr4::Token* token) const {
  if (token->getType() != antlr4::Token::EOF) {
    return reporter_.span(offsets_[token->getStartIndex()], offsets_[token->getStopIndex() + 1]);
  }
  const antlr4::Token* last = neighbour(token, -1);
  const std::size_t end = last != nullptr ? offsets_[last->getStopIndex() + 1] : 0;
  return reporter_.span(end, end);
}

Span Tokens::span(const antlr4::Token* first, const antlr4::Token* last) const {
  Span whole = span(first);
  whole.end = span(last).end;
  return whole;
}

bool Tokens::beginsLine(const antlr4::Token* token) const {
  const antlr4::Token* before = neighbour(token, -1);
  return before == nullptr || span(before).line != span(token).line;
}

}  // namespace termos
