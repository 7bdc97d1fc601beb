#include "cli/commands.h"
#include "cli/recorded_run.h"
#include "cli/session_options.h"
#include "cli/signals.h"
#include "cli/terminal_view.h"
#include "cli/trace_input.h"
#include "cli/ui.h"

namespace termos {
namespace {

struct ReplayOptions {
  CheckOptions session;
  TraceInput traces;
  UiOptions ui;
};

ExitStatus replay(ReplayOptions& options) {
  ScenarioSet scenarios = scenariosFor(options.session, options.traces);
  Session session(options.session, std::move(scenarios),
                  options.ui.sampling({.inputs = filesOf(options.traces), .sendsOnly = sendsOnlySign(options.traces)}));
  TerminalView terminal(session, options.session);
  catchInterrupts();
  std::unique_ptr<EventSource> source =
      openTraces(options.traces, session.symbols(), options.session.threads, options.session.untilFirstEnd);
  Ui ui(options.ui, session, boardOptionsFor(options.traces, options.session, options.ui.analysis));
  const ExitStatus status = ui.settle(session.run(*source, interrupted).status());
  source.reset();
  ui.linger();
  return status;
}

}  // namespace

Command replayCommand() {
  const auto options = std::make_shared<ReplayOptions>();
  Command command{
      .name = "replay",
      .summary = "Check a recording or a trace against scenarios",
      .details = R"(With no SCENARIO, a recording is checked with the scenarios, params and options that it holds.
Files that hold only waivers are added to those.

Examples:
  termos replay rules.termos --trace run.jsonl
  termos replay --trace run.mcap --set T=500ms --verdicts - | jq .roles
  ./my-sim | termos replay rules/ --trace - --junit report.xml)",
      .options = {traceOption(options->traces), speedOption(options->traces)},
      .run = [options] { return replay(*options); }};
  command.add(sessionOptions(options->session));
  command.add(uiOptions(options->ui));
  command.add(traceOptions(options->traces));
  return command;
}

}  // namespace termos
