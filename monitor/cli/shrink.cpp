#include "cli/commands.h"
#include "cli/session_options.h"
#include "cli/signals.h"
#include "cli/trace_input.h"
#include "report/console.h"
#include "report/terminal.h"
#include "shrink/shrinking.h"

namespace termos {
namespace {

/// What each trial's `termos watch` is told.
struct Checking {
  ScenarioChoice scenarios;
  std::size_t sources = 1;
  bool strictEnd = false;
  bool untilFirstEnd = false;
};

struct ShrinkArguments : shrink::ShrinkOptions {
  Checking check;
  std::string inputPath;
};

std::vector<Option> watchOptions(Checking& check) {
  std::vector<Option> options = scenarioOptions(check.scenarios);
  options.insert(options.end(), {{"--sources", &check.sources, "As for watch", "N"},
                                 {"--strict-end", &check.strictEnd, "As for watch"},
                                 {"--until-first-end", &check.untilFirstEnd, "As for watch"}});
  return options;
}

shrink::Words watchArguments(Checking check, const std::string& only) {
  if (!only.empty()) check.scenarios.only = {only};
  Checking usual;
  const std::vector<Option> given = watchOptions(check);
  const std::vector<Option> defaults = watchOptions(usual);
  shrink::Words words;
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (given[i].values() == defaults[i].values()) continue;
    for (const std::string& value : given[i].values()) {
      if (given[i].names.starts_with('-')) words.push_back(given[i].names);
      if (!value.empty()) words.push_back(value);
    }
  }
  return words;
}

ExitStatus shrinkWith(ShrinkArguments& options) {
  if (options.quiet) quietenLog();
  options.scenarioFiles = loadScenarioSet(options.check.scenarios, diagnosticPrinter(options.quiet)).paths();
  options.checking = std::bind_front(watchArguments, options.check);
  options.input.paths = {options.inputPath};
  catchInterrupts();
  return shrink::shrinkInput(options, interrupted);
}

std::vector<Option> searchOptions(ShrinkArguments& options) {
  return {
      {"-j,--jobs", &options.jobs, "Trials at once; else one on each processor", "N"},
      {"--budget", &options.budget, "End the search after this long, and keep the smallest so far", "SECONDS"},
      {"--trials", &options.trials, "The most runs of one candidate; 1 for a deterministic simulator", "N"},
      {"--min-fails", &options.minFails, "How many of those must fail; else half, rounded up", "N"},
      {"--final-trials", &options.finalTrials, "Runs of the result, to say how often it fails", "N"},
      {"--timeout", &options.timeout, "Give up on a trial after this long; else 5 times the input's, plus 10",
       "SECONDS"},
      {"--grain", &options.grain, "The shortest pause to try; else a hundredth of the input's length or less",
       "SECONDS"},
  };
}

}  // namespace

Command shrinkCommand() {
  const auto options = std::make_shared<ShrinkArguments>();
  Command command{
      .name = "shrink",
      .summary = "Make a simulator's input small while the same scenario still fails",
      .details =
          R"(After --, a COMMAND runs the simulator, with {input} in place of the file that it reads. It may also have {seed},
the number of the trial, and {run_folder}, an empty folder of the trial's own.

If OUT ends in .jsonl, the COMMAND gets JSON Lines with fewer nodes, fewer events and shorter pauses. If it ends as
the input's name does, the COMMAND gets that format with fewer lines. Ctrl-C keeps the smallest input so far.
The exit status is 0 if the result fails, 2 if the input does not, and 3 after Ctrl-C or if no final trial fails.

Examples:
  termos shrink routing --input run.jsonl -o small.jsonl --budget 600 -- ./my-sim --links {input}
  termos shrink aodv --input moves.tcl -o few.tcl --trials 1 -- ./my-sim --mobility={input})",
      .options = {{"--input", &options->inputPath, "The trace on which a scenario fails", "FILE", true},
                  {"-o,--output", &options->output, "The file for the smallest failing input", "OUT", true},
                  {"--summary", &options->summary, "Write the outcome as JSON; - is standard output", "FILE"},
                  {"-q,--quiet", &options->quiet, "Print only errors, and reasons to doubt the result"}},
      .trailing = &options->command,
      .run = [options] { return shrinkWith(*options); }};
  command.add(watchOptions(options->check));
  command.add(grouped("The search", searchOptions(*options)));
  command.add(traceOptions(options->input));
  return command;
}

}  // namespace termos
