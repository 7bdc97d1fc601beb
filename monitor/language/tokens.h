#pragma once

#include <TermosLexer.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "language/reporter.h"

namespace termos {

using Lexer = termos_grammar::TermosLexer;

constexpr bool isWord(std::size_t type) { return type <= Lexer::NAME; }
constexpr bool isStatementKeyword(std::size_t type) { return type >= Lexer::CHANGE && type <= Lexer::ASSERT; }
/// A word that, at the start of a statement or constraint, is most likely a role or a label.
constexpr bool isPlainName(std::size_t type) {
  return type >= Lexer::USE && type <= Lexer::NAME && type != Lexer::THEN;
}

constexpr bool isDeclarationKeyword(std::size_t type) {
  return type == Lexer::PARAM || type == Lexer::LINK || type == Lexer::SCENARIO ||
         (type >= Lexer::USE && type <= Lexer::WAIVE);
}
/// Whether a token of this type needs more after it, as an operator or a comma does.
constexpr bool awaitsMore(std::size_t type) {
  return (type >= Lexer::ARROW && type <= Lexer::LBRACKET) || (type >= Lexer::NOT && type <= Lexer::MOD) ||
         type == Lexer::SET_COMPARISON || type == Lexer::DOES || type == Lexer::WHERE || type == Lexer::UPDATES ||
         type == Lexer::THEN;
}

/// A file's tokens. Those that are mistakes are reported, then left out or read as what was probably meant.
class Tokens {
 public:
  /// Gives up on text that is not UTF-8.
  Tokens(std::string_view text, Reporter& reporter);

  antlr4::CommonTokenStream& stream() { return stream_; }
  /// Null before the first token and after the end of the file.
  antlr4::Token* neighbour(const antlr4::Token* token, int distance) const;

  /// The end of the file lies just after the last token.
  Span span(const antlr4::Token* token) const;
  Span span(const antlr4::Token* first, const antlr4::Token* last) const;
  std::string_view text(const antlr4::Token* token) const { return reporter_.text(span(token)); }
  bool beginsLine(const antlr4::Token* token) const;

 private:
  std::vector<std::unique_ptr<antlr4::Token>> scan();
  /// Reports a mistaken token. Gives the type of token to read in its place, or none to leave it out.
  std::optional<std::size_t> reportMistake(const antlr4::Token* token);
  std::optional<std::size_t> reportStray(Span place);

  Reporter& reporter_;
  std::vector<std::uint32_t> offsets_;  ///< ANTLR counts characters, and spans count bytes.
  antlr4::ANTLRInputStream input_;
  Lexer lexer_;
  antlr4::ListTokenSource source_;
  antlr4::CommonTokenStream stream_;
  std::ptrdiff_t count_ = 0;
};

}  // namespace termos
