#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace termos {

struct Character {
  int code = -1;  ///< Negative for a byte that is not UTF-8.
  std::size_t bytes = 1;
};

/// `text` is not empty.
Character firstCharacter(std::string_view text);

/// With tabs as blanks, and a mark in place of whatever else could steer a terminal.
std::string printableSource(std::string_view text);

/// In a terminal's cells.
std::size_t printedWidth(std::string_view text);

}  // namespace termos
