#include "history/cut.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/recorded_run.h"
#include "cli/ui.h"
#include "core/error.h"
#include "io/draft.h"
#include "io/text.h"
#include "report/alert.h"
#include "report/console.h"
#include "traces/json_lines.h"

namespace termos {
namespace {

struct CutOptions {
  SessionOptions session;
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

/// Keeps the first verdict that the options describe.
class Finder final : public ResultSink {
 public:
  Finder(const CutOptions& options, std::span<const Scenario> scenarios, Symbols& symbols)
      : outcome(outcomeNamed(options.verdict)),
        at_(timeGiven("--at", options.at)),
        start_(timeGiven("--start", options.start)),
        scenarios_(scenarios) {
    for (const std::string& given : options.roles) {
      const std::size_t equals = given.find('=');
      if (equals == std::string::npos) throw Error(fmt::format("--role takes ROLE=NODE, not '{}'", given));
      const std::string role = given.substr(0, equals);
      if (std::ranges::none_of(scenarios,
                               [&](const Scenario& one) { return std::ranges::count(one.roles, role) > 0; })) {
        throw Error(fmt::format("no scenario has a role '{}'", role));
      }
      roles_.emplace_back(role, symbols.internNode(Value::text(given.substr(equals + 1))));
    }
  }

  void raise(const Verdict& verdict) override {
    if (found || verdict.outcome != outcome) return;
    if (!first) first = verdict;
    if (fits(verdict)) found = verdict;
  }

  Outcome outcome;
  std::optional<Verdict> first;
  std::optional<Verdict> found;

 private:
  bool fits(const Verdict& verdict) const {
    const std::vector<std::string>& names = scenarios_[verdict.scenario].roles;
    const auto plays = [&](const std::pair<std::string, NodeId>& wanted) {
      const auto role = static_cast<std::size_t>(std::ranges::find(names, wanted.first) - names.begin());
      return role < names.size() && verdict.roles[role] == wanted.second;
    };
    return at_.value_or(verdict.time) == verdict.time && start_.value_or(verdict.start) == verdict.start &&
           std::ranges::all_of(roles_, plays);
  }

  std::optional<Time> at_;
  std::optional<Time> start_;
  std::span<const Scenario> scenarios_;
  std::vector<std::pair<std::string, NodeId>> roles_;
};

/// Checks the input until the finder has its verdict, and says how far that was.
Time search(EventSource& source, Engine& engine, const Finder& finder) {
  for (Batch batch; !finder.found && source.next(batch);) engine.handle(batch);
  if (!finder.found) engine.finish(source.ending().cutOff);
  return engine.progress().time.value_or(kBeforeAll);
}

std::uint64_t write(Cut cut, const std::string& path) {
  Draft draft(path);
  JsonLinesWriter writer(draft.file(), cut.symbols());
  std::uint64_t events = 0;
  for (Batch batch; cut.next(batch); events += batch.events.size()) writer.write(batch);
  writer.finish();
  draft.keep();
  return events;
}

void checkOutput(const CutOptions& options, const ScenarioSet& set) {
  if (options.output.ends_with(".mcap")) throw Error("a cut is JSON Lines; `termos convert` makes a recording of it");
  std::vector<std::string> inputs = options.traces.paths;
  for (const SourceFile& file : set.files) inputs.push_back(file.path);
  checkOutputs({&options.output, 1}, inputs);
  checkWritable(options.output);
}

ExitStatus cut(CutOptions& options) {
  const Reopen reopen = reopener(options.traces, options.session.untilFirstEnd);
  if (!reopen) throw Error("cutting reads the trace more than once, so it must be a file and not a pipe");
  const ScenarioSet set = scenariosFor(options.session, options.traces);
  checkOutput(options, set);

  const Rerun whole = reopen(kBeforeAll);
  Symbols& symbols = *whole.symbols;
  Finder finder(options, set.scenarios, symbols);
  EngineOptions checking{.raised = 1U << indexOf(finder.outcome),
                         .sampledWitnesses = SIZE_MAX,
                         .strictEnd = options.session.strictEnd && finder.outcome == Outcome::Fail,
                         .limits = options.session.limits};
  Engine engine(set.scenarios, symbols, checking, finder);
  const Time raisedBy = search(*whole.source, engine, finder);
  const auto titleOf = [&](const Verdict& one) { return alertTitle(one, set.scenarios[one.scenario], symbols); };
  if (!finder.first) throw Error(fmt::format("the trace gives no {} verdict", options.verdict));
  if (!finder.found)
    throw Error(fmt::format("no {} verdict fits; the first is {}", options.verdict, titleOf(*finder.first)));

  const Verdict& verdict = *finder.found;
  const std::optional<CutPlan> plan =
      planCut(reopen, set.scenarios[verdict.scenario], checking, verdict, symbols, raisedBy);
  if (!plan) throw Error("no part of the trace gives that verdict again: has the file changed?");
  const std::uint64_t events = write(Cut(reopen, *plan), options.output);
  if (!options.session.quiet) {
    logNews(fmt::format("wrote {} that replay to the same {}: {}", counted(events, "event"), options.verdict,
                        titleOf(verdict)));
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
