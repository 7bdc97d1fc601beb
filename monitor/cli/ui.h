#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/session.h"
#include "cli/trace_input.h"
#include "dashboard/board.h"
#include "dashboard/server.h"

namespace termos {

struct AnalysisOptions {
  std::size_t samples = 10;
  std::size_t megabytes = 128;

  /// The same setup, asking for the samples.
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

/// Reads the traces again; a recording, by seeking. Empty if there are none, or one is a pipe.
Reopen reopener(TraceInput traces, bool untilFirstEnd);

/// For a run whose input is in these files, or is being recorded to them. There may be none.
BoardOptions boardOptionsFor(const TraceInput& traces, const SessionOptions& session, const AnalysisOptions& analysis);

/// Keeps a Board told of a session.
class BoardFeed final : public SessionObserver {
 public:
  BoardFeed(Session& session, BoardOptions options);

  void receive(const Batch& batch) override { board.receive(batch); }
  void raise(const Verdict& verdict) override { board.raise(verdict); }
  void handled(Batch& /*batch*/, const Engine& engine) override { board.update(engine); }
  void end(const Summary& summary) override { board.end(summary); }

  Board board;
};

/// What --ui does for a session; without it, nothing.
class Ui {
 public:
  /// Serves at once, and prints where. Throws Error if it cannot.
  Ui(const UiOptions& options, Session& session, BoardOptions board);

  /// As Board::followSources.
  void followSources(std::function<LiveStatus()> status);
  /// After the run: goes on serving until Ctrl-C, unless that is what ended the run.
  void linger() const;

 private:
  std::optional<BoardFeed> feed_;
  std::optional<DashboardServer> server_;
};

}  // namespace termos
