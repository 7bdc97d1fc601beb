#pragma once

// What the libFuzzer targets share. An input may be refused with an Error; a crash, a hang or a leak is a finding.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/event_source.h"
#include "core/symbols.h"
#include "language/scenario.h"

namespace termos::fuzz {

/// Each target defines these two. Its seeds are written to the folder that TERMOS_FUZZ_SEEDS names.
void tryInput(std::string_view bytes);
std::vector<std::string> seeds();

/// Scenarios that use the names of testing::SampleStream.
std::span<const Scenario> sampleScenarios();

/// Checks the source's events, and words every verdict. Aborts if a batch breaks the order that the engine relies on.
void monitor(std::span<const Scenario> scenarios, EventSource& source, Symbols& symbols);

/// The path of a file in memory, which holds these bytes until the next call.
std::string fileWith(std::string_view bytes);

}  // namespace termos::fuzz
