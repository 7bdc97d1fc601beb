#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/pump.h"
#include "cli/scenario_set.h"
#include "cli/trace_input.h"
#include "engine/engine.h"
#include "io/metronome.h"
#include "io/output_file.h"
#include "report/result_lines.h"
#include "report/summary.h"

namespace termos {
namespace {

struct MatchesOptions {
  ScenarioChoice scenarios;
  TraceInput traces;
  EngineOptions engine{.listMatches = true};
};

class MatchPrinter final : public ResultSink {
 public:
  MatchPrinter(std::span<const Scenario> scenarios, const Symbols& symbols) : lines_(scenarios, symbols) {}

  void raise(const Verdict& /*verdict*/) override {}
  void found(const FoundMatch& match) override {
    lines_.append(out_.buffer(), match);
    out_.spill();
  }
  void flush() { out_.flush(); }
  void checkReader() {
    if (readerCheck_.due()) out_.checkReader();
  }

 private:
  ResultLines lines_;
  OutputFile out_{"-"};
  Metronome readerCheck_{std::chrono::milliseconds(100)};
};

ExitStatus listMatches(const MatchesOptions& options) {
  checkOutputs(std::vector<std::string>{"-"}, options.traces.paths);
  const std::vector<Scenario> scenarios = loadScenarioSet(options.scenarios, false).scenarios;
  Symbols symbols;
  MatchPrinter printer(scenarios, symbols);
  Engine engine(scenarios, symbols, options.engine, printer);
  const std::unique_ptr<EventSource> source = openTraces(options.traces, symbols, 2);
  Ending ending = pump(*source, [&](const Batch& batch) {
    engine.handle(batch);
    printer.flush();
    printer.checkReader();
  });
  engine.finish(ending.cutOff);
  printer.flush();

  const std::vector<Tally> tallies = engine.tallies();
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    if (const auto& limit = tallies[i].stopped) ending.doubts.push_back(scenarios[i].name + ": " + describe(*limit));
    if (tallies[i].matches == 0) ending.warnings.push_back(scenarios[i].name + ": never matched");
  }
  return settle(reportEnding(ending));
}

}  // namespace

Command matchesCommand() {
  const auto options = std::make_shared<MatchesOptions>();
  Command command{
      .name = "matches",
      .summary = "List where the scenarios' configuration sequences occur in a trace",
      .details = R"(Prints a JSON line for each match when its last window closes, with a time per configuration:
  {"scenario":"approach","roles":{"a":"car1","b":"rsu"},"times":[0,4.5],"end":12,"values":{}}
"end" is null if the window lasts to the end of the trace.

Example:
  termos matches rules.termos --trace run.mcap)",
      .options = scenarioOptions(options->scenarios),
      .run = [options] { return listMatches(*options); }};
  command.add({traceOption(options->traces)});
  command.add(traceOptions(options->traces));
  command.add(
      grouped("Limits", {{"--max-matches", &options->engine.limits.matches, "Stored matches of a scenario", "N"}}));
  return command;
}

}  // namespace termos
