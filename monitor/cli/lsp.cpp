#include <memory>

#include "cli/commands.h"
#include "cli/trace_input.h"
#include "lsp/server.h"

namespace termos {
namespace {

struct LspOptions {
  TraceInput traces;
  bool stdio = false;
};

}  // namespace

Command lspCommand() {
  const auto options = std::make_shared<LspOptions>();
  Command command{
      .name = "lsp",
      .summary = "Serve an editor: diagnostics, fixes, completion, hover, definitions and an outline",
      .details = R"(An editor starts this, and speaks the Language Server Protocol on its standard input and output.
A scenario file may choose its own trace, with a comment such as `# trace: run.mcap`.

Example, as the editor's command:
  termos lsp --trace run.mcap)",
      .options = {{"--trace", &options->traces.paths, "Complete the names that this trace has; may be repeated",
                   "FILE"},
                  {"--stdio", &options->stdio, "Changes nothing; some editors pass it"}},
      // The protocol asks for status 1 if the editor leaves without a `shutdown`.
      .run = [options] { return lsp::serve(options->traces) ? ExitStatus::Clean : ExitStatus::Violation; }};
  command.add(traceOptions(options->traces));
  return command;
}

}  // namespace termos
