#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace termos {

/// Takes one character from the front. A byte that is not UTF-8 gives U+FFFD.
char32_t takeCharacter(std::string_view& text);
void appendCharacter(std::string& out, char32_t character);

/// Whether a terminal or an editor would act on the character instead of showing it.
bool isControl(char32_t character);

/// Valid UTF-8 on one line, with control characters spelt out (\u001b): safe for a terminal and for XML.
std::string printable(std::string_view text);

/// The columns that printable text takes on a terminal.
std::size_t displayWidth(std::string_view text);

/// At most `columns` wide, ending in "…" if something was left out.
std::string shortened(std::string_view text, std::size_t columns);

/// Lines for a terminal, from printable cells. The first `textColumns` are set to the left, and the rest to the right.
std::vector<std::string> aligned(const std::vector<std::vector<std::string>>& rows, std::size_t textColumns);

/// 1,234,567
std::string withCommas(std::uint64_t number);

/// "1 event", "2,000 events"
std::string counted(std::uint64_t number, std::string_view noun);

}  // namespace termos
