#pragma once

#include <cstdint>

namespace termos {

/// Refused outranks Violation, which outranks Untrusted.
enum class ExitStatus : std::uint8_t {
  Clean = 0,      ///< No violation, and the whole input was checked.
  Violation = 1,  ///< At least one fail that is neither tolerated nor waived.
  Refused = 2,    ///< Wrong usage, a refused scenario, unreadable input or unwritable output.
  Untrusted = 3,  ///< No violation seen, but there is a reason to doubt that.
};

}  // namespace termos
