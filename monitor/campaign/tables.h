#pragma once

// The tables that the terminal and the page both show, as plain cells.

#include "campaign/comparison.h"

namespace termos::campaign {

struct TableCell {
  std::string text;
  const RunRow* run = nullptr;  ///< If the page is to link to this run's report.
  std::optional<Mark> mark;     ///< If it is to have this result's colour.
};

struct ResultTable {
  Words headings;
  std::vector<std::vector<TableCell>> rows;
};

/// How the runs of each value ended.
ResultTable statesByValue(const Comparison& comparison);
/// With `tellingOnly`, just the scenarios that failed somewhere or whose results differ.
ResultTable totalsByValue(const Comparison& comparison, bool tellingOnly);
ResultTable differencesByRun(const Results& results, const Comparison& comparison);

/// For each scenario, up to so many runs with the least slack. The scenario that came closest is first.
ResultTable closestRuns(const Results& results, std::size_t mostOfEach);

}  // namespace termos::campaign
