#include "cli/commands.h"
#include "cli/session_options.h"
#include "cli/signals.h"
#include "cli/test_setup.h"
#include "ruletest/suite.h"

namespace termos {

Command testCommand() {
  const auto options = std::make_shared<ruletest::SuiteOptions>();
  Command command{
      .name = "test",
      .summary = "Run stored tests of scenarios: small traces, with the verdicts that they must give",
      .details = R"(reply.test, beside reply.termos:
  test "a reply after 2 s is late"
    --set T=2s
    0  a links b
    1  a -> b : request(n = 1)
    5  b -> a : reply(n = 1)
    expect fail reply at 3

It exits with 1 if a test differs, and with 2 if one cannot be run. --only and --skip choose scenarios, as in
`termos replay`: the others' verdicts, and the `expect` lines that name them, do not count.

Examples:
  termos test rules/ --junit tests.xml
  termos test reply.test --accept       # then read the changes)",
      .options = {{"PATH", &options->places, "A .test file, a folder of them, or the name of a shipped pack", "", true},
                  {"--accept", &options->accept, "Rewrite the `expect` lines of the tests that differ"},
                  {"--titled", &options->titles, "Run only the tests whose title fits this glob; may be repeated",
                   "GLOB"},
                  {"--require-coverage", &options->requireCoverage,
                   "Exit 3 if no test expects a verdict of a scenario"},
                  {"--junit", &options->junit, "Write a JUnit XML report; - is standard output", "FILE"},
                  quietOption(options->quiet)},
      .run = [options] {
        catchInterrupts();
        return ruletest::runSuite(*options, setUpTest, interrupted);
      }};
  command.add(selectionOptions(options->only, options->skip));
  return command;
}

}  // namespace termos
