#pragma once

#include <doctest/doctest.h>

#include <string>
#include <string_view>
#include <vector>

#include "core/event.h"
#include "support/files.h"
#include "traces/trace_options.h"

namespace termos::testing {

/// All that came of reading a file named "trace".
struct Reading {
  /// A line for each, such as "1.5 position a 10 20 speed=3" or "2 send a req id=1 peer=b seq=4".
  std::string events;
  std::vector<Position> positions;
  /// A line for each "warning: …", "doubt: …" and "error: …".
  std::string remarks;
  bool cutOff = false;
};

Reading readTrace(std::string_view contents, const TraceOptions& options = {});

/// The events, and then the remarks.
std::string spelt(std::string_view contents, const TraceOptions& options = {});

/// The lines that have this part.
std::string linesWith(std::string_view text, std::string_view part);

}  // namespace termos::testing
