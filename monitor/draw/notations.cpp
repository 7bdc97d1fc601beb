#include "draw/notations.h"

#include <fmt/core.h>

#include "io/text.h"

namespace termos {

std::string dotString(const Lines& lines) {
  std::string out = "\"";
  for (const std::string& line : lines) {
    if (&line != lines.data()) out += "\\n";
    for (const char character : printable(line)) {
      if (character == '"' || character == '\\') out += '\\';
      out += character;
      if (character == '&') out += "amp;";
    }
  }
  return out + '"';
}

std::string plantUmlText(std::string_view text) {
  constexpr std::string_view kAlwaysSpecial = "\"'\\<>[]{}%&#~|!@$";
  constexpr std::string_view kSpecialInPairs = "*/-_=.^";
  const std::string plain = printable(text);
  std::string out;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    const bool paired = i == 0 || plain[i + 1] == plain[i];
    const bool special = kAlwaysSpecial.find(plain[i]) != std::string_view::npos ||
                         (paired && kSpecialInPairs.find(plain[i]) != std::string_view::npos);
    out += special ? fmt::format("<U+{:04X}>", static_cast<int>(plain[i])) : std::string(1, plain[i]);
  }
  return out;
}

}  // namespace termos
