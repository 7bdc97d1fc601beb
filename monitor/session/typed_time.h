#pragma once

#include <optional>
#include <string_view>

#include "core/time.h"

namespace termos {

/// A time as a person typed it, and the worth of its last digit.
struct TypedTime {
  Time time = 0;
  Duration lastDigit = 1;

  /// Whether `exact` gives these digits when it is rounded, or when its later digits are dropped.
  bool standsFor(Time exact) const;
};

/// Seconds, or a number with a unit of the scenario language, such as 500ms. A leading "t=" is passed over.
std::optional<TypedTime> parseTypedTime(std::string_view text);

}  // namespace termos
