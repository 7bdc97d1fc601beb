#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "dashboard/shelf.h"
#include "dashboard/timeline.h"
#include "history/past.h"
#include "language/declarations.h"
#include "report/incidents.h"
#include "report/summary.h"
#include "stream/live_source.h"

namespace termos {

struct BoardOptions {
  std::string title;
  std::size_t memoryBytes = 0;  ///< For events and verdicts together.
  Reopen reopen;                ///< Empty if the input can be read only once.
  std::vector<std::string> traces;
  std::vector<std::string> cutCommand;
  std::string cutFolder;  ///< Where that command works. If it is relative, it starts from the report's folder.
  std::map<std::string, Declarations> declarations;  ///< By the path of a scenario file.
};

/// What the page knows of a run. The monitor's thread tells it, and does the same work whether or not anybody looks;
/// any thread may ask for its JSON, which is made by the one that asks.
class Board {
 public:
  Board(std::span<const Scenario> scenarios, const Symbols& symbols, BoardOptions options);

  /// `status` is called from any thread, until the next call of this.
  void followSources(std::function<LiveStatus()> status);
  /// Before the engine handles it, so that a verdict's events are there as soon as the verdict is.
  void receive(const Batch& batch);
  void raise(const Verdict& verdict);
  /// Between batches.
  void update(const Engine& engine);
  void end(const Summary& summary);

  const std::string& title() const { return options_.title; }
  /// Random, so that a tab can tell this run from another that is later served at the same address.
  const std::string& run() const { return run_; }
  /// What never changes: the scenarios.
  std::string setupJson() const;
  /// The run as it stands, with the verdicts whose ids are above `after`.
  std::string stateJson(std::uint64_t after) const;
  /// Throws Error if that time is no longer kept.
  std::string frameJson(Time time, std::size_t mostNodes) const;
  std::vector<std::string> analysesJson(const KeptVerdicts& kept) const;

  std::span<const Scenario> scenarios() const { return scenarios_; }
  const Shelf& shelf() const { return shelf_; }
  const Past& past() const { return past_; }
  const Symbols& symbols() const { return symbols_; }
  bool hasEnded() const { return standing()->ended; }
  std::uint64_t eventCount() const { return standing()->summary.progress.events; }
  /// By scenario, as the run stands.
  std::vector<bool> violated() const;
  /// The first and the last time that a frame can show. Empty until there are events.
  std::optional<std::pair<Time, Time>> span() const;

 private:
  struct Standing {
    Summary summary;
    std::optional<Time> begin;
    Timeline timeline;
    bool ended = false;
  };

  void publish(Summary summary, bool ended);
  std::shared_ptr<const Standing> standing() const;
  std::optional<LiveStatus> liveStatus() const;

  std::span<const Scenario> scenarios_;
  const Symbols& symbols_;
  BoardOptions options_;
  std::string run_;
  std::vector<double> rings_;
  Past past_;
  Shelf shelf_;

  // Only the monitor's thread touches these.
  Incidents incidents_;
  Timeline timeline_;
  std::optional<Time> begin_;
  std::string endedSource_;
  std::chrono::steady_clock::time_point nextUpdate_;

  mutable std::mutex mutex_;
  std::shared_ptr<const Standing> standing_;
  mutable std::mutex sourcesMutex_;
  std::function<LiveStatus()> sources_;
};

}  // namespace termos
