#pragma once

// The parser gives no tree for a scenario with a syntax error, and a scenario that is being typed nearly always has
// one. So the editor's features rest on a skim: one pass over the tokens that says what each is used as, judging only
// by its neighbours. A mistake can mislead it up to the next line that plainly begins a statement, and no further.
// Diagnostics never come from here, but from the same checks as `termos lint`.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "language/lexemes.h"

namespace termos::lsp {

enum class Use : std::uint8_t {
  Other,    ///< A sign, a number, or text that names nothing.
  Opening,  ///< Only ever expected, after something complete: a keyword, or the start of an event or a constraint.
  Keyword,
  // Names that the file declares here.
  NewParam,
  NewRange,
  NewDefine,
  NewZone,
  NewScenario,
  NewConfiguration,
  NewRole,
  NewLabel,
  NewParameter,  ///< Of a define.
  NewMember,     ///< Of a quantifier or a builder.
  // Names that are declared elsewhere.
  Role,
  Peer,  ///< A role or `any`, after an arrow.
  Label,
  Configuration,
  LinkLabel,
  Scenario,
  Path,
  Value,
  Variable,
  // Names that the input has.
  Message,
  Action,
  Considered,  ///< A message or an action.
  Updated,     ///< An attribute or a table.
  Pattern,     ///< A field or an attribute, before its `=`.
  Dotted,      ///< A field, an attribute or a table, after a dot.
};

constexpr bool declares(Use use) { return use >= Use::NewParam && use <= Use::NewMember; }

inline constexpr std::size_t kNoToken = SIZE_MAX;

struct Token : Lexeme {
  Use expected = Use::Other;  ///< By the tokens before it.
  Use use = Use::Other;
  std::size_t declaration = 0;     ///< The place of the token that begins its declaration.
  std::size_t bracket = kNoToken;  ///< The innermost `(` or `[` that is open before it.
  std::size_t depth = 0;           ///< The braces that are open before it.
  bool inConfiguration = false;
  bool opensItem = false;  ///< It begins a declaration, a statement or a constraint.

  bool isKeyword(std::string_view word) const { return use == Use::Keyword && text == word; }
  /// Without its quotes.
  std::string name() const;
};

struct Skim {
  std::vector<Token> tokens;  ///< Without the comments.
  std::vector<Lexeme> comments;

  /// A token without text if there is none at that place, even at 0 - 1.
  const Token& operator[](std::size_t place) const;
  /// The word, variable or text that holds the offset or ends there, or kNoToken.
  std::size_t nameAt(std::size_t offset) const;

  // Each gives the place after the last token.
  std::size_t endOfDeclaration(std::size_t place) const;
  /// Of the statement or constraint, without its blocks.
  std::size_t endOfItem(std::size_t place) const;
  /// Of the block that opens next after `place`.
  std::size_t endOfBlock(std::size_t place) const;
};

/// The result points into `text`.
Skim skim(std::string_view text);

}  // namespace termos::lsp
