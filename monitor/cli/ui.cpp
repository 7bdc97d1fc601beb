#include "cli/ui.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <thread>

#include "cli/signals.h"
#include "report/console.h"

namespace termos {
namespace {

/// The command line that gives the same verdicts from the same files.
std::vector<std::string> wordsToCut(const TraceInput& traces, const CheckOptions& session) {
  std::vector<std::string> words = {"termos", "cut"};
  words.insert(words.end(), session.scenarios.places.begin(), session.scenarios.places.end());
  for (const std::string& setting : session.scenarios.settings) words.insert(words.end(), {"--set", setting});
  for (const std::string& path : traces.paths) words.insert(words.end(), {"--trace", path});
  const auto tableOf = [](TraceInput& input, CheckOptions& check) {
    Command table{.options = traceOptions(input)};
    table.add(verdictOptions(check));
    table.add(scenarioLimitOptions(check.scenarios.limits));
    table.add({rangeOption(check.scenarios), untilFirstEndOption(check.untilFirstEnd)});
    return table.options;
  };
  std::pair<TraceInput, CheckOptions> given(traces, session);
  std::pair<TraceInput, CheckOptions> defaults;
  const std::vector<Option> unchanged = tableOf(defaults.first, defaults.second);
  for (const Option& option : tableOf(given.first, given.second)) {
    if (option.values() == std::ranges::find(unchanged, option.names, &Option::names)->values()) continue;
    for (const std::string& value : option.values()) words.push_back(option.names + (value.empty() ? "" : '=' + value));
  }
  return words;
}

}  // namespace

SessionSetup AnalysisOptions::sampling(SessionSetup setup) const {
  setup.sampledWitnesses = samples;
  return setup;
}

std::vector<Option> analysisOptions(AnalysisOptions& options) {
  return {
      {"--samples", &options.samples, "Passing, inconclusive and pending runs to keep, of each scenario", "N"},
      {"--ui-memory", &options.megabytes, "Megabytes of recent events and of verdicts to keep for the page", "N"},
  };
}

std::vector<Option> uiOptions(UiOptions& options) {
  Command table;
  table.add({
      {"--ui", &options.enabled, "Serve the verdict analysis page, and go on serving after the input ends"},
      {"--ui-address", &options.address, "Serve it here, and not at any free port of 127.0.0.1", "[HOST:]PORT"},
  });
  table.add(analysisOptions(options.analysis));
  return grouped("In the browser", table.options);
}

BoardOptions boardOptionsFor(const TraceInput& traces, const CheckOptions& session, const AnalysisOptions& analysis) {
  constexpr std::size_t kMegabyte = 1 << 20;
  BoardOptions board{.memoryBytes = std::min(analysis.megabytes, SIZE_MAX / kMegabyte) * kMegabyte,
                     .reopen = reopener(traces, session.untilFirstEnd),
                     .traces = traceNames(traces)};
  board.title = board.traces.empty() ? "live run" : fmt::to_string(fmt::join(board.traces, ", "));
  if (board.reopen) board.cutCommand = wordsToCut(traces, session);
  std::error_code gone;
  board.cutFolder = std::filesystem::current_path(gone);
  return board;
}

Ui::Ui(const UiOptions& options, Session& session, BoardOptions board) {
  if (!options.wanted()) return;
  feed_.emplace(session, std::move(board));
  server_.emplace(feed_->board, options.address.empty() ? "0" : options.address);
  // Even with --quiet: nothing else tells the port.
  printLines(Stream::Err, fmt::format("termos: the page is at {}\n", server_->url()));
  if (!server_->isLocal()) logWarning("anyone who can reach that address can read the trace and the scenarios");
}

void Ui::followSources(std::function<LiveStatus()> status) {
  if (feed_) feed_->board.followSources(std::move(status));
}

ExitStatus Ui::settle(ExitStatus status) {
  if (server_) server_->awaitLastAnswers();
  return termos::settle(status);
}

void Ui::linger() const {
  if (!server_ || interrupted()) return;
  printLines(Stream::Err, fmt::format("termos: still serving {} until Ctrl-C\n", server_->url()));
  while (!interrupted()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
}

}  // namespace termos
