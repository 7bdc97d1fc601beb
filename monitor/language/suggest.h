#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace termos {

/// The candidate that `name` is most likely a misspelling of, if any is close.
std::optional<std::string> likelyMeant(std::string_view name, std::span<const std::string> candidates);

/// A candidate that is `name` but for case and one mistyped, missing, extra or swapped letter.
std::optional<std::string> differsByASlip(std::string_view name, std::span<const std::string> candidates);

}  // namespace termos
