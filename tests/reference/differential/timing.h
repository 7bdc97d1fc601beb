#pragma once

#include "core/results.h"
#include "differential/lines.h"

namespace termos::reference {

/// What is wrong with the engine's summary of the passing runs' times.
Lines compareTiming(const Checked& checked, const std::optional<Timing>& timing);

}  // namespace termos::reference
