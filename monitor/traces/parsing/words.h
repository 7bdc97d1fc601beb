#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/time.h"
#include "core/value.h"

namespace termos {

using Texts = std::vector<std::string_view>;

/// Replaces `words` with what stands between runs of separators.
void splitWords(std::string_view line, Texts& words, std::string_view separators = " \t");
Texts wordsOf(std::string_view line, std::string_view separators = " \t");

/// So much of a file is looked at to tell its format and layout.
inline constexpr std::size_t kHeadBytes = 1 << 16;

/// The first kHeadBytes, without a line or, if there is only one, a word that they cut in two.
std::string_view wholeLinesOf(std::string_view bytes);

/// The first lines, as they are. Their places are those that LineSource counts, less 1.
Texts firstLines(std::string_view head);
/// The words of the first lines that are neither blank nor comments.
std::vector<Texts> firstRows(std::string_view head, std::string_view separators = " \t");

/// The name of an XML file's first element, or nothing if the head ends before that.
std::string xmlRootOf(std::string_view head);

/// Whether it is one of the `words`, which stand between spaces.
bool isAmong(std::string_view word, std::string_view words);

bool equalIgnoringCase(std::string_view a, std::string_view b);
/// Empty, or NA, NaN, null and the like.
bool isMissingCell(std::string_view cell);

/// A file's name without its folder and its endings.
std::string stemOf(std::string_view path);

/// Whether the text begins with what a spreadsheet shows in place of a value: #DIV/0!, #N/A, #REF!, …
bool isSpreadsheetError(std::string_view text);
bool isComment(std::string_view line);

/// Empty unless all of the text is a finite number.
std::optional<double> parseNumber(std::string_view text);
std::optional<std::int64_t> parseInteger(std::string_view text, int base = 10);
inline bool isNumber(std::string_view text) { return parseNumber(text).has_value(); }

/// Throws Error: "`what` must be `wanted`, not `text`".
[[noreturn]] void refuseText(std::string_view what, std::string_view text, std::string_view wanted);

// These refuse what does not fit.
double numberOf(std::string_view what, std::string_view text);
std::int64_t integerOf(std::string_view what, std::string_view text, int base = 10);
Time secondsOf(std::string_view what, std::string_view text);
/// It must be UTF-8: two ids that differ in other bytes would be printed as one.
Value textOf(std::string_view what, std::string_view text);

/// A table's cell that names a node. It is refused if it is empty or a spreadsheet's error.
std::string_view idOfCell(std::string_view what, std::string_view cell);

/// A number or, if it is none or is spelt like a code ("007", 20 digits), text.
Value attributeOf(std::string_view what, std::string_view text);

/// The seconds after a flag. Throws Error if they come to less than 1 ns.
Duration durationOf(std::string_view flag, double seconds);

}  // namespace termos
