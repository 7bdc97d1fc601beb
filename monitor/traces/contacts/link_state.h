#pragma once

#include <optional>
#include <string_view>

namespace termos {

/// True for up, on, connect, 1 and the like, and false for their opposites.
std::optional<bool> parseLinkState(std::string_view cell);

/// Whether it can be nothing but a link's state. 1, true and in, unlike up, may say anything.
bool isStateWord(std::string_view cell);

}  // namespace termos
