#pragma once

#include <string>
#include <string_view>

#include "dashboard/board.h"

namespace termos {

// Bundled from page/ by the build.
extern const std::string_view kPageBody;
extern const std::string_view kPageScript;
extern const std::string_view kPageStyle;

/// The page that asks the server that it came from.
std::string livePage(const Board& board);

struct Report {
  std::string html;
  std::size_t analysed = 0;
};

struct ReportSize {
  std::size_t analyses = 100;
  std::size_t events = 100'000;
};

/// The same page with its answers inside: the run's last state, some verdicts' analyses, the events around
/// them, and some frames.
Report makeReport(const Board& board, ReportSize most);

}  // namespace termos
