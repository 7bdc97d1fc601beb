#pragma once

// Events as lines for people: "1.5  a sends req(seq = 4) to b id 17". `termos events` prints them and stored tests
// are written in them, so whatever is printed reads back as the same event.

#include <string>
#include <string_view>
#include <vector>

#include "core/event.h"
#include "core/symbols.h"

namespace termos {

/// Printable, and without the line end. The time is padded to `timeWidth`.
void appendEventLine(std::string& out, const Event& event, const Symbols& symbols, std::size_t timeWidth);

/// The line's events as JSON Lines has them: one, or the send and the receive of `a -> b : name`, which get `freshId`
/// unless the line gives an id. Throws Error, without the place.
std::vector<std::string> eventLineAsJson(std::string_view line, std::string_view freshId);

}  // namespace termos
