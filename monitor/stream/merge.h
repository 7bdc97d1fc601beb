#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/event_source.h"

namespace termos {

struct NamedSource {
  std::string name;  ///< For EarlyEnd, so it ends up in verdicts: not a whole path.
  std::unique_ptr<EventSource> events;
};

/// One stream in order of time; within an instant, in the order of `sources`. It ends where a source is cut off, and
/// its ending has the doubts and warnings of all, with one for an early end. The sources are read on the caller's
/// thread, so they may share their Symbols. A single source's events are not copied.
std::unique_ptr<EventSource> mergeByTime(std::vector<NamedSource> sources, bool untilFirstEnd = false);

}  // namespace termos
