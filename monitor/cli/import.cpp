#include "uml/import.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "cli/commands.h"
#include "core/error.h"
#include "io/draft.h"
#include "io/input.h"
#include "io/text.h"
#include "language/load.h"
#include "report/terminal.h"

namespace termos {
namespace {

struct ImportOptions {
  std::string model;
  std::string output = "-";
  std::vector<std::string> only;
  std::vector<std::string> skip;
  bool partial = false;
  bool overwrite = false;
  bool quiet = false;
};

SourceFile readModelFile(const std::string& path) {
  constexpr std::size_t kMaxMebibytes = 256;
  Input input(path);
  while (input.read(Input::kPatience) != Input::Arrival::End) {
    if (input.bytes().size() > kMaxMebibytes << 20) {
      throw Error(fmt::format("{}: the file is larger than the limit of {} MiB", input.name(), kMaxMebibytes));
    }
  }
  return {input.name(), std::string(input.bytes())};
}

void checkImportOutput(const ImportOptions& options) {
  if (isStandardOutput(options.output)) return;
  if (std::filesystem::path(options.output).extension() != ".termos") {
    throw Error(options.output + ": name the file .termos, or - for standard output");
  }
  refuseToOverwrite(options.output, options.overwrite);
}

ExitStatus importScenarios(const ImportOptions& options) {
  checkImportOutput(options);
  const uml::Imported imported = uml::importModel(readModelFile(options.model), options.only, options.skip);
  for (const uml::Finding& finding : imported.findings) {
    if (finding.leftOut || !options.quiet) printLines(Stream::Err, printable(finding.text) + "\n");
  }
  if (!imported.weakened.empty() && !options.partial) {
    throw Error(
        fmt::format("nothing is written: without those parts, {} would not give the model's verdicts. Mend "
                    "the model, or give --partial and mend the text",
                    fmt::join(imported.weakened, ", ")));
  }
  const std::string name = isStandardOutput(options.output) ? "standard output" : options.output;
  const LoadedScenarios loaded = loadScenarios({{name, imported.text}}, {}, {}, {.partial = true});
  if (loaded.scenarios.empty() && !loaded.refused() && !imported.hasWaivers)
    throw Error(options.model + ": none of it makes a scenario");
  replaceFile(options.output, imported.text);
  std::ranges::for_each(loaded.diagnostics, diagnosticPrinter(options.quiet));
  if (loaded.refused()) throw Error("the text is written, but the static checks refuse it: mend it, or the model");
  const auto leftOut = std::ranges::count(imported.findings, true, &uml::Finding::leftOut);
  if (leftOut == 0) return ExitStatus::Clean;
  logWarning(fmt::format("the text lacks {} of the model; comments mark the places", counted(leftOut, "part")));
  return ExitStatus::Untrusted;
}

}  // namespace

Command importCommand() {
  const auto options = std::make_shared<ImportOptions>();
  return {
      .name = "import",
      .summary = "Turn a UML model's sequence diagrams into scenarios",
      .details =
          R"(Reads what `termos export` wrote, edited or not, and plain sequence diagrams from Papyrus. A diagram with no
assert becomes a test purpose. What the language cannot say is named, and kept as a comment: then the exit
status is 3.

Examples:
  termos import design.uml -o design.termos
  termos import design.uml --only handshake)",
      .options = {{"MODEL", &options->model, "A .uml or .xmi file; - is standard input", "", true},
                  {"-o,--output", &options->output, "A .termos file; - is standard output", "FILE"},
                  {"--only", &options->only, "Keep only this interaction, or those that fit a glob; may be repeated",
                   "NAME"},
                  {"--skip", &options->skip, "Leave out this interaction, or those that fit a glob; may be repeated",
                   "NAME"},
                  {"--partial", &options->partial, "Write even a requirement of which parts are left out"},
                  {"--overwrite", &options->overwrite, "Replace an existing file"},
                  {"-q,--quiet", &options->quiet, "Print only errors and what is left out"}},
      .run = [options] { return importScenarios(*options); }};
}

}  // namespace termos
