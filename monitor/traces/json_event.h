#pragma once

#include <functional>
#include <string_view>

#include "core/arena.h"
#include "core/event.h"
#include "core/symbols.h"

namespace termos {

/// Reads one line of a JSON Lines trace, which is followed by Input::kPadding readable bytes. The event points into
/// the arena. Throws Error, without the place.
using JsonEventParser = std::function<Event(std::string_view line, Arena& arena)>;

JsonEventParser makeJsonEventParser(Symbols& symbols);

}  // namespace termos
