#include "cli/commands.h"
#include "cli/recorded_run.h"
#include "cli/session.h"
#include "cli/trace_input.h"
#include "traces/open_trace.h"

namespace termos {
namespace {

struct ReplayOptions {
  SessionOptions session;
  TraceInput traces;
};

ScenarioSet scenariosFor(ReplayOptions& options) {
  if (options.session.scenarios.places.empty() && options.traces.paths.size() == 1) {
    const std::optional<RunSetup> setup = readRecordedSetup(options.traces.paths.front(), options.traces.options);
    if (setup && !setup->scenarios.empty()) return repeatRun(*setup, options.session);
  }
  return loadScenarioSet(options.session.scenarios, options.session.quiet);
}

ExitStatus replay(ReplayOptions& options) {
  ScenarioSet scenarios = scenariosFor(options);
  Session session(options.session, std::move(scenarios), {.inputs = options.traces.paths});
  const std::unique_ptr<EventSource> source =
      openTraces(options.traces, session.symbols(), options.session.threads, options.session.untilFirstEnd);
  return session.run(*source).status();
}

}  // namespace

Command replayCommand() {
  const auto options = std::make_shared<ReplayOptions>();
  Command command{
      .name = "replay",
      .summary = "Check a recording or a trace against scenarios",
      .details = R"(With no SCENARIO, a recording is checked with the scenarios, params and options that it holds.

Examples:
  termos replay rules.termos --trace run.jsonl
  termos replay --trace run.mcap --set T=500ms --verdicts - | jq .roles
  ./my-sim | termos replay rules/ --trace - --junit report.xml)",
      .options = {traceOption(options->traces), speedOption(options->traces)},
      .run = [options] { return replay(*options); }};
  command.add(sessionOptions(options->session));
  command.add(traceOptions(options->traces));
  return command;
}

}  // namespace termos
