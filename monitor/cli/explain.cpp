#include "cli/commands.h"
#include "cli/recorded_run.h"
#include "cli/signals.h"
#include "report/terminal.h"
#include "session/explaining.h"

namespace termos {
namespace {

struct ExplainCommandOptions {
  CheckOptions session;
  TraceInput traces;
  bool exhaustive = false;
  bool json = false;
};

ExitStatus explainScenarios(ExplainCommandOptions& options) {
  ScenarioSet scenarios = scenariosFor(options.session, options.traces);
  options.session.failFast = false;  // A recording may ask for it.
  Session session(
      options.session, std::move(scenarios),
      {.inputs = filesOf(options.traces), .otherOutputs = {"-"}, .sendsOnly = sendsOnlySign(options.traces)});
  catchInterrupts();
  Explaining explaining(session, options.session, options.exhaustive, interrupted);
  // On this thread, so that reading adds nothing to what is measured.
  const std::unique_ptr<EventSource> source =
      openTraces(options.traces, session.symbols(), 1, options.session.untilFirstEnd);
  Summary summary = session.run(*source, interrupted);
  const std::vector<Funnel> funnels = explaining.finish(summary);

  OutputFile out("-");
  for (const ScenarioExplanation& explanation : explanationsOf(summary, funnels)) {
    out.buffer() += (options.json ? explanationJson(explanation) : explanationText(explanation)) + '\n';
  }
  if (!options.json) out.buffer() += conclusion(summary) + '\n';
  const ExitStatus status = summary.status();
  // Each scenario's own warnings stand with its funnel.
  std::erase_if(summary.warnings, [](const Remark& remark) { return std::holds_alternative<ScenarioRemark>(remark); });
  reportRemarks(summary);
  out.flush();
  return settle(status);
}

}  // namespace

Command explainCommand() {
  const auto options = std::make_shared<ExplainCommandOptions>();
  Command command{
      .name = "explain",
      .summary = "Show how far each scenario got on a trace, and what stopped it",
      .details =
          R"(Prints each scenario's text with counts: the candidates that each constraint refused, the events that each
step saw and what refused them, where the runs ended, how close the passing runs came to a deadline, and what
checking the scenario costs. With no SCENARIO, it takes those of the recording. The exit status is that of
`termos replay`.

Examples:
  termos explain rules.termos --trace run.jsonl
  termos explain aodv --only loop_free --trace run.mcap --json)",
      .options = {traceOption(options->traces),
                  {"--exhaustive", &options->exhaustive,
                   "Try every candidate and event, where a large trace would be sampled"},
                  {"--json", &options->json, "Print a line of JSON for each scenario"}},
      .run = [options] { return explainScenarios(*options); }};
  command.add(scenarioOptions(options->session.scenarios));
  for (const Option& option : checkingOptions(options->session)) {
    if (option.names != "--all" && option.names != "--pass-details" && option.names != "--fail-fast")
      command.add({option});
  }
  command.add({{"--until-first-end", &options->session.untilFirstEnd, "Stop where the first trace ends"}});
  command.add(traceOptions(options->traces));
  return command;
}

}  // namespace termos
