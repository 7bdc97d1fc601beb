#include "cli/commands.h"
#include "cli/recorded_run.h"
#include "cli/signals.h"
#include "cli/trace_input.h"
#include "report/terminal.h"
#include "session/match_listing.h"

namespace termos {
namespace {

struct MatchesOptions {
  CheckOptions session;
  TraceInput traces;
};

ExitStatus listMatches(MatchesOptions& options) {
  if (options.session.quiet) quietenLog();
  checkOutputs(std::vector<std::string>{"-"}, filesOf(options.traces));
  const ScenarioSet set = scenariosFor(options.session, options.traces);
  Symbols symbols;
  MatchListing listing(set.scenarios, symbols, options.session.limits, "-");
  const std::unique_ptr<EventSource> source = openTraces(options.traces, symbols, 2, options.session.untilFirstEnd);
  catchInterrupts();
  return settle(reportRemarks(listing.run(*source, interrupted)));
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
      .options = scenarioOptions(options->session.scenarios),
      .run = [options] { return listMatches(*options); }};
  command.add({traceOption(options->traces), untilFirstEndOption(options->session.untilFirstEnd),
               quietOption(options->session.quiet)});
  command.add(traceOptions(options->traces));
  command.add(
      grouped("Limits", {{"--max-matches", &options->session.limits.matches, "Stored matches of a scenario", "N"}}));
  return command;
}

}  // namespace termos
