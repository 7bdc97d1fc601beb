#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/session_options.h"
#include "io/output_file.h"
#include "io/text.h"
#include "report/terminal.h"

namespace termos {
namespace {

struct LintOptions {
  ScenarioChoice scenarios;
  bool quiet = false;
};

ExitStatus lint(const LintOptions& options) {
  const DiagnosticSink print = diagnosticPrinter(options.quiet);
  bool named = false;
  const ScenarioSet set = loadScenarioSet(options.scenarios, [&](const Diagnostic& diagnostic) {
    named = named || !diagnostic.name.empty();
    print(diagnostic);
  });
  if (options.quiet) return ExitStatus::Clean;
  OutputFile out("-");
  out.buffer() = fmt::format("{} in {}: no errors, {}.\n", counted(set.scenarios.size(), "scenario"),
                             counted(set.files.size(), "file"),
                             set.warnings == 0 ? "no warnings" : counted(set.warnings, "warning"));
  if (named) out.buffer() += "To accept a warning, write `# lint: allow NAME` above its line.\n";
  out.flush();
  return ExitStatus::Clean;
}

}  // namespace

Command lintCommand() {
  const auto options = std::make_shared<LintOptions>();
  options->scenarios.mayBeEmpty = true;
  Command command{.name = "lint",
                  .summary = "Run the static checks on scenarios",
                  .details = R"(Exits with 2 if a scenario is refused. Warnings leave the exit status at 0.
A warning ends with its name in brackets. To accept one, write `# lint: allow NAME` above its line.

Example:
  termos lint rules/ --set T=500ms)",
                  .options = scenarioOptions(options->scenarios),
                  .run = [options] { return lint(*options); }};
  command.add({{"-q,--quiet", &options->quiet, "Print only errors"}});
  return command;
}

}  // namespace termos
