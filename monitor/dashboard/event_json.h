#pragma once

#include <string>

#include "core/event.h"
#include "core/symbols.h"

namespace termos {

/// An event as the page has it: without its time, and with its values as a scenario would write them.
std::string eventJson(const Event& event, const Symbols& symbols);
/// The same under "event", beside its time.
std::string timedEventJson(const Event& event, const Symbols& symbols);

}  // namespace termos
