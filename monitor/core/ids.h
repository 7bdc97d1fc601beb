#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace termos {

/// A node's id, interned in Symbols.
enum class NodeId : std::uint32_t { None = UINT32_MAX };

/// The name of a message, field, attribute or link label, interned in Symbols.
enum class NameId : std::uint32_t { None = UINT32_MAX };

template <typename Id>
  requires std::is_enum_v<Id>
constexpr std::size_t indexOf(Id id) {
  return static_cast<std::size_t>(id);
}

}  // namespace termos
