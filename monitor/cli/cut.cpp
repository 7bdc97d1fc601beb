#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/cut_test_file.h"
#include "cli/recorded_run.h"
#include "core/error.h"
#include "io/process.h"
#include "io/text.h"
#include "report/console.h"
#include "ruletest/test_file.h"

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
  bool overwrite = false;

  bool writesTest() const { return output.ends_with(ruletest::kTestExtension); }
};

Outcome outcomeNamed(const std::string& word) {
  for (std::size_t i = 0; i < kOutcomeCount; ++i) {
    if (spelling(static_cast<Outcome>(i)) == word) return static_cast<Outcome>(i);
  }
  throw Error(fmt::format("--verdict takes fail, error, pass, pending or inconclusive, not '{}'", word));
}

WantedVerdict wantedBy(const CutOptions& options) {
  WantedVerdict wanted{outcomeNamed(options.verdict), timeOption("--at", options.at),
                       timeOption("--start", options.start)};
  wanted.sendsOnly = options.traces.options.sendsOnly;
  if (options.session.sendsOnly) *options.traces.options.sendsOnly = true;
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
  if (options.writesTest()) refuseToOverwrite(options.output, options.overwrite);
  checkWritable(options.output);
}

/// The flags without which the cut might give another verdict.
CutNote noteOn(const Verdict& verdict, const CheckOptions& options, const ScenarioSet& set) {
  CutNote note{set.scenarios[verdict.scenario].name};
  for (const auto& [name, text] : overridesOf(set.settings)) note.parameters.push_back({name, text});
  for (const NamedText& option : describeRun(options, set).options) {
    const bool bearsOnIt = option.name == "range" || option.name.starts_with("max-") ||
                           (option.name == "strict-end" && verdict.outcome == Outcome::Fail);
    if (bearsOnIt) note.options.push_back(option);
  }
  return note;
}

std::string commandToRepeat(const CutOptions& options, const ScenarioSet& set, const CutNote& note) {
  if (options.writesTest()) return shellCommand(std::vector<std::string>{"termos", "test", options.output});
  std::vector<std::string> words =
      placesOnDisk(set, options.session.scenarios.places).value_or(std::vector<std::string>{"SCENARIO"});
  words.insert(words.begin(), {"termos", "replay"});
  words.insert(words.end(), {"--only", note.scenario});
  for (const auto& [flag, value] : note.flags()) {
    words.push_back(flag);
    if (!value.empty()) words.push_back(value);
  }
  words.insert(words.end(), {"--trace", options.output});
  return shellCommand(words);
}

ExitStatus cut(CutOptions& options) {
  if (options.session.quiet) quietenLog();
  const Reopen reopen = reopener(options.traces, options.session.untilFirstEnd);
  if (!reopen) throw Error("cutting reads the trace more than once, so it must be a file and not a pipe");
  const ScenarioSet set = scenariosFor(options.session, options.traces);
  checkOutput(options, set);
  const FoundCut found = findCut(reopen, set.scenarios, options.session, wantedBy(options));
  const CutNote note = noteOn(found.verdict, options.session, set);
  const std::uint64_t events =
      options.writesTest() ? writeCutAsTest(reopen, found, note, set, options.session.scenarios.places, options.output)
                           : writeCut(Cut(reopen, found.plan), note, options.output);
  logNews(
      fmt::format("wrote {} that replay to the same {}: {}", counted(events, "event"), options.verdict, found.title));
  if (!isStandardOutput(options.output)) {
    logNews("to repeat it: " + commandToRepeat(options, set, note));
  } else if (!note.flags().empty()) {
    logWarning("a cut brings its flags only as a file; if you read it from a pipe, give " + flagsAsWords(note.flags()));
  }
  return ExitStatus::Clean;
}

}  // namespace

Command cutCommand() {
  const auto options = std::make_shared<CutOptions>();
  Command command{
      .name = "cut",
      .summary = "Cut a verdict out as a small trace, or as a stored test, that gives the same verdict",
      .details =
          R"(It takes the first verdict that fits, and checks the cut by replaying it before writing it. The cut keeps the
run's --set, --range and --strict-end.

Examples:
  termos cut --trace run.mcap -o case.test
  termos cut rules.termos --trace run.jsonl --only reply --at 3.5 --role a=car1 -o case.jsonl)",
      .options = {traceOption(options->traces),
                  {"-o,--output", &options->output, "A .test file, or else JSON Lines; - is standard output", "FILE",
                   true},
                  {"--overwrite", &options->overwrite, "Replace an existing .test file"},
                  untilFirstEndOption(options->session.untilFirstEnd),
                  quietOption(options->session.quiet)},
      .run = [options] { return cut(*options); }};
  command.add(scenarioOptions(options->session.scenarios));
  command.add(verdictOptions(options->session));
  command.add(grouped("Which verdict",
                      {
                          {"--verdict", &options->verdict, "fail, error, pass, pending or inconclusive", "WORD"},
                          {"--at", &options->at, "Its t, of which the first digits are enough", "SECONDS"},
                          {"--start", &options->start, "When its run started, likewise", "SECONDS"},
                          {"--role", &options->roles, "The node in one of its roles", "ROLE=NODE"},
                      }));
  command.add(traceOptions(options->traces));
  return command;
}

}  // namespace termos
