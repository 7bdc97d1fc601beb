#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inspect/event_filter.h"
#include "io/output_file.h"
#include "session/pump.h"
#include "session/trace_set.h"

namespace termos {

struct ListingRequest {
  TraceInput traces;
  bool untilFirstEnd = false;
  FilterTexts filters;
  Time from = kBeforeAll;  ///< Both ends are included.
  Time to = kAfterAll;
  std::optional<Time> stateAt;       ///< Lists the state after this time, as the events that would make it.
  std::vector<std::string> countBy;  ///< With any, the events are counted in groups and not listed.
  bool json = false;
};

struct Listing {
  Ending flaws;                    ///< Of the part that was read.
  std::vector<std::string> notes;  ///< Why less came than the user may have expected.
};

/// Seeks to the first time if the trace allows it, and reads no further than the last. Throws Error.
Listing listEvents(const ListingRequest& request, OutputFile& out, const Interrupted& interrupted);

}  // namespace termos
