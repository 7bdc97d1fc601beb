#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace termos {

/// The kinds of warning. A file acknowledges one by its name, so a name must never change.
enum class Lint : std::uint8_t {
  OverlappingConfigs,
  SimultaneousLinks,
  AmbiguousSteps,
  UndrawnLink,
  LooseRole,
  NoIndex,
  SlowEquality,
  CheckedOnce,
  HiddenParam,
  UnusedParam,
  ParamAsName,
};

inline constexpr std::array<std::string_view, 11> kLintNames = {
    "overlapping-configs", "simultaneous-links", "ambiguous-steps", "undrawn-link", "loose-role",   "no-index",
    "slow-equality",       "checked-once",       "hidden-param",    "unused-param", "param-as-name"};

constexpr std::string_view spelling(Lint lint) { return kLintNames[static_cast<std::size_t>(lint)]; }

}  // namespace termos
