#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/verdict.h"
#include "history/past.h"
#include "language/scenario.h"

namespace termos {

/// What the input showed around a verdict: its sub-trace, and the topology at its end.
struct Excerpt {
  struct Row {
    Time time = 0;
    std::string event;                 ///< JSON.
    std::optional<std::size_t> taken;  ///< Its place in Witness::taken.
    bool culprit = false;              ///< It is Witness::event.
    std::size_t gap = 0;               ///< The events that were left out just before it.
  };

  Time from = 0;
  std::vector<Row> rows;
  std::size_t leftOut = 0;  ///< Events since `from` that the run did not take, and for which there was no room.
  std::string frame = "null";
  std::vector<std::string> roleStates;  ///< The position and attributes of each role's node that is present, as events.
  std::string trouble;                  ///< Why only the witness's events are here.
};

/// In one pass over the past. The verdicts have witnesses.
std::vector<Excerpt> gatherExcerpts(std::span<const Verdict* const> verdicts, std::span<const Scenario> scenarios,
                                    const Past& past, const Symbols& symbols);

}  // namespace termos
