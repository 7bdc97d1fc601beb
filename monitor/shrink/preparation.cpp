#include "shrink/preparation.h"

#include <fmt/core.h>

#include "core/error.h"
#include "io/output_file.h"
#include "io/text.h"
#include "report/wording.h"
#include "session/conversion.h"

namespace termos::shrink {
namespace {

namespace fs = std::filesystem;

void checkCommand(const Words& command) {
  bool takesInput = false;
  for (const std::string& word : command) {
    for (const std::string& name : campaign::placeholdersIn(word)) {
      takesInput |= name == kInput;
      if (name == kInput || name == campaign::kSeed || name == campaign::kRunFolder) continue;
      throw Error(
          fmt::format("the command may have {{input}}, {{seed}} and {{run_folder}}, but not {{{0}}}; for that text, "
                      "write {{{{{0}}}}}",
                      name));
    }
  }
  if (!takesInput)
    throw Error("after --, give the simulator's command, with {input} in place of the file that it reads");
}

}  // namespace

void checkOptions(const ShrinkOptions& options) {
  checkCommand(options.command);
  if (options.minFails > options.trials) {
    throw Error(fmt::format("--min-fails is {}, but a candidate gets only {}; raise --trials", options.minFails,
                            counted(options.trials, "trial")));
  }
  if (isStandardOutput(options.output)) throw Error("the output is rewritten as it gets smaller, so it must be a file");
  if (!fs::is_regular_file(options.input.paths.front())) {
    throw Error(options.input.paths.front() +
                (fs::exists(options.input.paths.front()) ? ": not a file" : ": no such file"));
  }
  Words inputs = filesOf(options.input);
  inputs.insert(inputs.end(), options.scenarioFiles.begin(), options.scenarioFiles.end());
  checkOutputs(Words{options.output, options.summary}, inputs);
  checkWritable(options.output);
  if (!options.summary.empty()) checkWritable(options.summary);
}

Original readOriginal(const ShrinkOptions& options, const fs::path& folder, const Interrupted& interrupted) {
  const std::string& path = options.input.paths.front();
  if (!options.output.ends_with(".jsonl")) {
    if (fs::path(path).extension() == fs::path(options.output).extension()) return readLines(path);
    throw Error(options.output +
                ": the output's name must end in .jsonl or, to keep the input's format, as the input's does");
  }
  // JSON Lines are converted too, so that a flaw in them gets the usual message.
  const Conversion conversion{.traces = options.input, .output = folder / "converted.jsonl"};
  Symbols symbols;
  const Ending ending = convert(conversion, *openTraces(options.input, symbols), symbols, interrupted);
  if (!ending.doubts.empty()) throw Error(fmt::format("{}: {}", path, worded(ending.doubts.front()).text));
  const bool asWritten = (path.ends_with(".jsonl") || path.ends_with(".jsonl.gz")) && options.input.maps.empty() &&
                         options.input.shifts.empty();
  return readEvents(asWritten ? path : conversion.output);
}

}  // namespace termos::shrink
