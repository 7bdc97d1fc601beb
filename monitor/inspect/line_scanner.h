#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/value.h"
#include "session/typed_time.h"

namespace termos {

/// Reads, piece by piece, a line that a person wrote: an event, a line of a stored test, or a filter.
///
/// A word is text in double quotes, with JSON's escapes, or a bare run of characters up to a blank or one of
/// `()[],="`. A `#` where a word could begin starts a comment. All that throws Error names what was found.
class LineScanner {
 public:
  explicit LineScanner(std::string_view line) : rest_(line) { skipBlanks(); }

  bool atEnd() const { return rest_.empty() || rest_.front() == '#'; }
  /// What has not been read, with the comment.
  std::string_view rest() const { return rest_; }
  /// Empty if no bare word comes next.
  std::string_view peekWord() const;

  /// These two pass over it if it comes next.
  bool take(char sign);
  bool takeKeyword(std::string_view keyword);
  void expect(char sign);
  void expectEnd() const;

  /// `wanted` says, for the error, what belongs here.
  std::string text(std::string_view wanted);
  /// A number, `true`, `false`, text or a set in square brackets, as JSON. Any other bare word is text.
  std::string valueJson();
  OwnedValue value();
  Time time();
  /// All that is left before the comment: one quoted text, or anything else as it stands.
  std::string restAsText();
  /// Passes over all that is left before the comment.
  void skipToComment();

  [[noreturn]] void refuse(std::string_view wanted) const;

 private:
  void advance(std::size_t count);
  void skipBlanks();
  std::string_view word(std::string_view wanted);

  std::string_view rest_;
};

/// The text as a word that LineScanner::text reads back: bare if it can be.
std::string asWord(std::string_view text);
/// The value as LineScanner::value reads it back.
std::string asWords(Value value);

}  // namespace termos
