#include "cli/session_options.h"

namespace termos {

std::vector<Option> verdictOptions(CheckOptions& options) {
  Command table;
  table.add({
      {"--strict-end", &options.strictEnd, "A run that is pending when the input ends fails"},
      {"--sends-only", &options.sendsOnly, "The input cannot show receives: leave the rules on those untested"},
  });
  table.add(grouped(
      "Limits",
      {
          {"--max-runs", &options.limits.runs, "Open runs of a scenario", "N"},
          {"--max-matches", &options.limits.matches, "Stored matches of a scenario", "N"},
          {"--max-keys", &options.limits.keys, "Keys that a scenario's `once per` remembers", "N"},
          {"--max-repeats", &options.limits.repeats, "Copies of `repeat` blocks between two events of a run", "N"},
      }));
  return table.options;
}

std::vector<Option> checkingOptions(CheckOptions& options) {
  Command table;
  table.add({
      {"--all", &options.outputs.all, "Write inconclusive verdicts too"},
      {"--pass-details", &options.outputs.passDetails, "Give pass verdicts their variables, and when the assert began"},
      {"--fail-fast", &options.failFast, "Stop at the first violation"},
      {"--require-coverage", &options.requireCoverage,
       "Exit 3 if a scenario went untested, or reads a name that the input never showed"},
  });
  table.add(verdictOptions(options));
  return table.options;
}

std::vector<Option> sessionOptions(CheckOptions& options) {
  Command table;
  table.add(scenarioOptions(options.scenarios));
  table.add(
      grouped("Output (- is standard output)",
              {
                  {"--verdicts", &options.outputs.verdicts,
                   "Write a JSON line for each verdict, as soon as it is reached", "FILE"},
                  {"--summary", &options.outputs.summary, "Write the final table and the warnings as JSON", "FILE"},
                  {"--junit", &options.outputs.junit, "Write a JUnit XML report", "FILE"},
                  {"--write-waivers", &options.outputs.waivers,
                   "Write a `waive` line for each violation, to accept it in later runs", "FILE"},
                  quietOption(options.quiet),
              }));
  table.add(checkingOptions(options));
  table.add({
      untilFirstEndOption(options.untilFirstEnd),
      {"--threads", &options.threads,
       "Threads that check (default: 2); with 1, that one reads too. The results are the same", "N"},
  });
  return table.options;
}

std::vector<Option> scenarioLimitOptions(ScenarioLimits& limits) {
  return grouped("Limits", {{"--max-scenario-size", &limits.fileBytes, "Bytes in a scenario file", "N"},
                            {"--max-nesting", &limits.nesting, "Depth of blocks, brackets and operators", "N"}});
}

Option rangeOption(ScenarioChoice& choice) {
  return {"--range", &choice.range, "Link the nodes that are at most this far apart, for files that declare no range",
          "METRES"};
}

std::vector<Option> selectionOptions(std::vector<std::string>& only, std::vector<std::string>& skip) {
  return {
      {"--only", &only, "Keep only this scenario, or those that fit a glob such as 'rreq_*'; may be repeated", "NAME"},
      {"--skip", &skip, "Leave out this scenario, or those that fit a glob; may be repeated", "NAME"}};
}

Option untilFirstEndOption(bool& untilFirstEnd) {
  return {"--until-first-end", &untilFirstEnd, "Stop where the first source or trace ends"};
}

Option quietOption(bool& quiet) { return {"-q,--quiet", &quiet, "Print only errors, and reasons to doubt the result"}; }

std::vector<Option> scenarioOptions(ScenarioChoice& choice) {
  Command table;
  table.add({
      {"SCENARIO", &choice.places, "A .termos file, a folder of them, or the name of a shipped pack"},
      {"--set", &choice.settings, "Replace a param's value, such as T=500ms; may be repeated", "PARAM=VALUE"},
      rangeOption(choice),
  });
  table.add(selectionOptions(choice.only, choice.skip));
  table.add(scenarioLimitOptions(choice.limits));
  return table.options;
}

}  // namespace termos
