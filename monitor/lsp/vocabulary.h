#pragma once

// The language's own words, with what an editor says of each.

#include <cstdint>
#include <span>
#include <string_view>

namespace termos::lsp {

/// Where a keyword may stand. Each is a bit.
enum class Place : std::uint16_t {
  Declaration = 1,
  Heading = 2,  ///< In a scenario, before its statements.
  Constraint = 4,
  Statement = 8,
  Verb = 16,         ///< After an event's role.
  Write = 32,        ///< After the event of an `on` rule.
  Joint = 64,        ///< Within a line, after something complete.
  AfterBlock = 128,  ///< After a closing brace.
  Value = 256,
  AfterAssert = 512,
  Peer = 1024,
  Function = 2048,  ///< Not a keyword, but a built-in function.
};

constexpr Place operator|(Place left, Place right) {
  return static_cast<Place>(static_cast<unsigned>(left) | static_cast<unsigned>(right));
}

struct Term {
  std::string_view word;
  Place places;
  std::string_view example;
  std::string_view meaning;

  bool standsIn(Place wanted) const { return (static_cast<unsigned>(places) & static_cast<unsigned>(wanted)) != 0; }
};

/// The keywords and the built-in functions.
std::span<const Term> terms();

/// Null if there is none.
const Term* findKeyword(std::string_view word);
const Term* findFunction(std::string_view word);

bool hasPlace(std::string_view keyword, Place place);

}  // namespace termos::lsp
