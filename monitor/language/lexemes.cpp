#include "language/lexemes.h"

#include "io/text.h"
#include "language/tokens.h"

namespace termos {
namespace {

Lexeme::Kind lexemeKind(std::size_t type) {
  using enum Lexeme::Kind;
  if (isWord(type)) return Word;
  if (type == Lexer::VARIABLE) return Variable;
  if (type == Lexer::STRING || type == Lexer::OPEN_STRING || type == Lexer::OTHER_QUOTES) return Text;
  if (type == Lexer::OTHER_COMMENT) return Comment;
  return (type >= Lexer::INTEGER && type <= Lexer::DURATION) || type == Lexer::BAD_UNIT ? Number : Sign;
}

}  // namespace

std::vector<Lexeme> lexemesOf(std::string_view text) {
  // ANTLR counts characters, takes only valid UTF-8, and drops one leading byte-order mark.
  std::string valid(kByteOrderMark);
  std::vector<std::size_t> offsets;
  for (std::string_view rest = text; !rest.empty();) {
    offsets.push_back(text.size() - rest.size());
    appendCharacter(valid, takeCharacter(rest));
  }
  offsets.push_back(text.size());
  antlr4::ANTLRInputStream input(valid);
  Lexer lexer(&input);
  lexer.removeErrorListeners();

  std::vector<Lexeme> lexemes;
  std::size_t done = 0;
  const auto add = [&](Lexeme::Kind kind, std::size_t begin, std::size_t end) {
    const bool beginsLine = done == 0 || text.substr(done, begin - done).find_first_of("\r\n") != std::string::npos;
    lexemes.push_back({kind, text.substr(begin, end - begin), static_cast<std::uint32_t>(begin), beginsLine});
    done = end;
  };
  while (true) {
    const std::unique_ptr<antlr4::Token> token = lexer.nextToken();
    const bool atEnd = token->getType() == antlr4::Token::EOF;
    const std::string_view before = atEnd ? text : text.substr(0, offsets[token->getStartIndex()]);
    // The lexer skips only spaces and comments.
    for (std::size_t hash = 0; (hash = before.find('#', done)) != std::string::npos;) {
      add(Lexeme::Kind::Comment, hash, std::min(before.find_first_of("\r\n", hash), before.size()));
    }
    if (atEnd) return lexemes;
    add(lexemeKind(token->getType()), before.size(), offsets[token->getStopIndex() + 1]);
  }
}

std::string writtenWord(std::string_view name) {
  const std::vector<Lexeme> parts = lexemesOf(name);
  const bool isPlain = !parts.empty() && parts.front().kind == Lexeme::Kind::Word && parts.front().text == name;
  return isPlain ? std::string(name) : formatValue(Value::text(name));
}

}  // namespace termos
