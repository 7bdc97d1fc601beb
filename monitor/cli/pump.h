#pragma once

#include <functional>

#include "core/event_source.h"
#include "report/exit_status.h"

namespace termos {

/// Reads a source for a command that gives no verdicts, until its end or Ctrl-C. The ending has a doubt if it was cut
/// off, or had no events.
Ending pump(EventSource& source, const std::function<void(Batch&)>& take);

/// Prints the ending's warnings and doubts.
ExitStatus reportEnding(const Ending& ending);

}  // namespace termos
