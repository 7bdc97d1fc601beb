#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/session_options.h"
#include "cli/trace_input.h"
#include "dashboard/server.h"
#include "session/board_feed.h"

namespace termos {

struct AnalysisOptions {
  std::size_t samples = 10;
  std::size_t megabytes = 128;

  /// Adds to the setup what the page needs: a few witnesses of passes and the other outcomes.
  SessionSetup sampling(SessionSetup setup) const;
};

struct UiOptions {
  bool enabled = false;
  std::string address;  ///< If given, it enables the page too.
  AnalysisOptions analysis;

  bool wanted() const { return enabled || !address.empty(); }
  SessionSetup sampling(SessionSetup setup) const { return wanted() ? analysis.sampling(std::move(setup)) : setup; }
};

std::vector<Option> analysisOptions(AnalysisOptions& options);
std::vector<Option> uiOptions(UiOptions& options);

/// For a run whose input is in these files, or is being recorded to them. There may be none.
BoardOptions boardOptionsFor(const TraceInput& traces, const CheckOptions& session, const AnalysisOptions& analysis);

/// What --ui does for a session; without it, nothing.
class Ui {
 public:
  /// Serves at once, and prints where. Throws Error if it cannot.
  Ui(const UiOptions& options, Session& session, BoardOptions board);

  /// As Board::followSources.
  void followSources(std::function<LiveStatus()> status);
  /// As termos::settle, which ends an interrupted program at once, but after the open tabs have heard the result.
  ExitStatus settle(ExitStatus status);
  /// After the run: goes on serving until Ctrl-C, unless that is what ended the run.
  void linger() const;

 private:
  std::optional<BoardFeed> feed_;
  std::optional<DashboardServer> server_;
};

}  // namespace termos
