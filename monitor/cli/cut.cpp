#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/recorded_run.h"
#include "core/error.h"
#include "io/text.h"
#include "report/console.h"
#include "session/verdict_cut.h"

namespace termos {
namespace {

struct CutOptions {
  CheckOptions session;
  TraceInput traces;
  std::string verdict = "fail";
  std::string at;
  std::string start;
  std::vector<std::string> roles;
  std::string output;
};

Outcome outcomeNamed(const std::string& word) {
  for (std::size_t i = 0; i < kOutcomeCount; ++i) {
    if (spelling(static_cast<Outcome>(i)) == word) return static_cast<Outcome>(i);
  }
  throw Error(fmt::format("--verdict takes fail, error, pass, pending or inconclusive, not '{}'", word));
}

std::optional<Time> timeGiven(std::string_view flag, const std::string& text) {
  const std::optional<Time> time = parseTime(text);
  if (!time && !text.empty()) throw Error(fmt::format("{} takes a number of seconds, not '{}'", flag, text));
  return time;
}

WantedVerdict wantedBy(const CutOptions& options) {
  WantedVerdict wanted{outcomeNamed(options.verdict), timeGiven("--at", options.at),
                       timeGiven("--start", options.start)};
  wanted.sendsOnly = options.traces.options.sendsOnly;
  for (const std::string& given : options.roles) {
    const std::size_t equals = given.find('=');
    if (equals == std::string::npos) throw Error(fmt::format("--role takes ROLE=NODE, not '{}'", given));
    wanted.roles.emplace_back(given.substr(0, equals), given.substr(equals + 1));
  }
  return wanted;
}

void checkOutput(const CutOptions& options, const ScenarioSet& set) {
  if (options.output.ends_with(".mcap")) throw Error("a cut is JSON Lines; `termos convert` makes a recording of it");
  std::vector<std::string> inputs = filesOf(options.traces);
  for (const std::string& path : set.paths()) inputs.push_back(path);
  checkOutputs({&options.output, 1}, inputs);
  checkWritable(options.output);
}

ExitStatus cut(CutOptions& options) {
  const Reopen reopen = reopener(options.traces, options.session.untilFirstEnd);
  if (!reopen) throw Error("cutting reads the trace more than once, so it must be a file and not a pipe");
  const ScenarioSet set = scenariosFor(options.session, options.traces);
  checkOutput(options, set);
  const WrittenCut written = cutOutVerdict(reopen, set.scenarios, options.session, wantedBy(options), options.output);
  if (!options.session.quiet) {
    logNews(fmt::format("wrote {} that replay to the same {}: {}", counted(written.events, "event"), options.verdict,
                        written.title));
  }
  return ExitStatus::Clean;
}

}  // namespace

Command cutCommand() {
  const auto options = std::make_shared<CutOptions>();
  Command command{
      .name = "cut",
      .summary = "Cut a verdict's sub-trace out as a small trace that replays to the same verdict",
      .details = R"(It takes the first verdict that fits, and checks the cut by replaying it before writing it.

Examples:
  termos cut --trace run.mcap -o case.jsonl
  termos cut rules.termos --trace run.jsonl --only reply --at 3.5 --role a=car1 -o case.jsonl)",
      .options = {traceOption(options->traces),
                  {"-o,--output", &options->output, "The JSON Lines file to write, or - for standard output", "FILE",
                   true},
                  {"--strict-end", &options->session.strictEnd, "As for replay"},
                  {"--until-first-end", &options->session.untilFirstEnd, "As for replay"},
                  {"-q,--quiet", &options->session.quiet, "Print only errors"}},
      .run = [options] { return cut(*options); }};
  command.add(scenarioOptions(options->session.scenarios));
  command.add(grouped("Which verdict",
                      {
                          {"--verdict", &options->verdict, "fail, error, pass, pending or inconclusive", "WORD"},
                          {"--at", &options->at, "Its t", "SECONDS"},
                          {"--start", &options->start, "When its run started", "SECONDS"},
                          {"--role", &options->roles, "The node in one of its roles", "ROLE=NODE"},
                      }));
  command.add(traceOptions(options->traces));
  return command;
}

}  // namespace termos
