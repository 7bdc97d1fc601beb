#include "io/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace termos {
namespace {

std::size_t widthOf(char32_t character) {
  return static_cast<std::size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(character)));
}

}  // namespace

char32_t takeCharacter(std::string_view& text) {
  utf8proc_int32_t character = 0;
  const utf8proc_ssize_t size =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &character);
  text.remove_prefix(size > 0 ? static_cast<std::size_t>(size) : 1);
  return size > 0 ? static_cast<char32_t>(character) : U'\uFFFD';
}

void appendCharacter(std::string& out, char32_t character) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const utf8proc_ssize_t size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
  out.append(bytes.begin(), bytes.begin() + size);
}

bool isControl(char32_t character) {
  const auto within = [&](char32_t first, char32_t last) { return character >= first && character <= last; };
  // After C0 and C1: line separators and overrides of the writing direction, then two that XML forbids.
  return character < 0x20 || within(0x7f, 0x9f) || within(0x2028, 0x202e) || within(0x2066, 0x2069) ||
         within(0xfffe, 0xffff);
}

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const char32_t character = takeCharacter(text);
    if (isControl(character)) {
      out += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(character));
    } else {
      appendCharacter(out, character);
    }
  }
  return out;
}

std::size_t displayWidth(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += widthOf(takeCharacter(text));
  return width;
}

std::string shortened(std::string_view text, std::size_t columns) {
  if (displayWidth(text) <= columns) return std::string(text);
  std::string out;
  for (std::size_t width = 0; !text.empty();) {
    const char32_t character = takeCharacter(text);
    width += widthOf(character);
    if (width >= columns) break;
    appendCharacter(out, character);
  }
  return out + "…";
}

std::vector<std::string> aligned(const std::vector<std::vector<std::string>>& rows, std::size_t textColumns) {
  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    std::size_t width = 0;
    for (const auto& row : rows) width = std::max(width, displayWidth(row[column]));
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const std::string& cell = rows[row][column];
      const std::string padding(width - displayWidth(cell), ' ');
      lines[row].append(column == 0 ? "" : "  ").append(column < textColumns ? cell + padding : padding + cell);
    }
  }
  return lines;
}

std::string withCommas(std::uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

std::string counted(std::uint64_t number, std::string_view noun) {
  const std::string_view plural = noun.ends_with("ch") ? "es" : "s";
  return fmt::format("{} {}{}", withCommas(number), noun, number == 1 ? "" : plural);
}

}  // namespace termos
