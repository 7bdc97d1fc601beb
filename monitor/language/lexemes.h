#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace termos {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// A token or a comment, for those who need the text itself and not its meaning.
struct Lexeme {
  enum class Kind : std::uint8_t { Word, Variable, Number, Text, Sign, Comment };

  Kind kind = Kind::Sign;
  std::string_view text;
  std::uint32_t begin = 0;  ///< In bytes.
  bool beginsLine = false;

  std::uint32_t end() const { return begin + static_cast<std::uint32_t>(text.size()); }
};

/// Splits any text as the parser does, and refuses nothing. The results point into `text`.
std::vector<Lexeme> lexemesOf(std::string_view text);

/// The name of a message, field, attribute, table or link label as a scenario writes it: in quotes if it needs them.
std::string writtenWord(std::string_view name);

}  // namespace termos
