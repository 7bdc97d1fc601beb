#pragma once

// What a case with tables, defines, zones and rules adds to the names in expressions.h:
//   input tables  route (keyed by node) and cache (by a small number), whose rows have the fields of a message
//   attributes    those fields too, so that the label of any update can be read like that of a message
//   zones         Y, Z
//   define        twice(v), of a number or a duration

#include <cstdint>
#include <string>
#include <vector>

namespace termos::reference {

enum class Type : std::uint8_t { Number, Node, Set, Truth, Duration, Text };

/// The names that differ from case to case. Every file of a case gives them a meaning of its own.
struct Vocabulary {
  struct Define {
    std::string name;
    Type result = Type::Truth;
    std::vector<Type> parameters;
  };

  std::vector<std::string> tables = {"route"};     ///< Those keyed by node, but for `link`.
  std::vector<std::string> attributes = {"lane"};  ///< Those that hold numbers.
  std::vector<Define> defines;
  std::vector<std::string> written;  ///< The tables and attributes that rules may write.
};

}  // namespace termos::reference
