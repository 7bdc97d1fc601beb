#include "cli/session.h"
#include "io/output_file.h"

namespace termos {

bool SessionOptions::usesStandardOutput() const {
  return isStandardOutput(verdicts) || isStandardOutput(summary) || isStandardOutput(junit);
}

std::vector<Option> checkingOptions(SessionOptions& options) {
  Command table;
  table.add({
      {"--all", &options.all, "Write inconclusive verdicts too"},
      {"--strict-end", &options.strictEnd, "A run that is pending when the input ends fails"},
      {"--fail-fast", &options.failFast, "Stop at the first violation"},
      {"--require-coverage", &options.requireCoverage,
       "Exit 3 if a scenario went untested, or reads a name that the input never showed"},
  });
  table.add(
      grouped("Limits", {
                            {"--max-runs", &options.limits.runs, "Open runs of a scenario", "N"},
                            {"--max-matches", &options.limits.matches, "Stored matches of a scenario", "N"},
                            {"--max-keys", &options.limits.keys, "Keys that a scenario's `once per` remembers", "N"},
                        }));
  return table.options;
}

std::vector<Option> sessionOptions(SessionOptions& options) {
  Command table;
  table.add(scenarioOptions(options.scenarios));
  table.add(grouped(
      "Output (- is standard output)",
      {
          {"--verdicts", &options.verdicts, "Write a JSON line for each verdict, as soon as it is reached", "FILE"},
          {"--summary", &options.summary, "Write the final table and the warnings as JSON", "FILE"},
          {"--junit", &options.junit, "Write a JUnit XML report", "FILE"},
          {"-q,--quiet", &options.quiet, "Print only errors, and reasons to doubt the result"},
      }));
  table.add(checkingOptions(options));
  table.add({
      {"--until-first-end", &options.untilFirstEnd, "Stop where the first source or trace ends"},
      {"--threads", &options.threads, "1 reads and checks on one thread; the results are the same", "N"},
  });
  return table.options;
}

}  // namespace termos
