#include "uml/export.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/commands.h"
#include "cli/session_options.h"
#include "core/error.h"
#include "io/draft.h"
#include "report/console.h"
#include "report/terminal.h"
#include "uml/profile.h"

namespace termos {
namespace {

struct ExportOptions {
  ScenarioChoice scenarios;
  std::string output = ".";
  bool overwrite = false;
  bool quiet = false;
};

/// The text of each file to write, by its path.
using ModelFiles = std::map<std::string, std::string>;

ModelFiles modelsOf(const ScenarioSet& set, std::optional<double> range, const std::filesystem::path& output,
                    bool intoFolder) {
  ModelFiles models;
  for (const SourceFile& file : set.files) {
    std::vector<std::string> names;
    for (const Scenario& scenario : set.scenarios) {
      const bool isWaivedHere = std::ranges::count(scenario.waivers, file.path, &Waiver::path) > 0;
      if (scenario.file->path == file.path || isWaivedHere) names.push_back(scenario.name);
    }
    if (names.empty()) continue;
    const std::string name = std::filesystem::path(file.path).stem().string() + ".uml";
    const std::string path = intoFolder ? (output / name).lexically_normal() : output;
    std::string model = uml::exportModel(file, names, overridesOf(set.settings), {UseFinder(set.used), range});
    if (models.emplace(path, std::move(model)).second) continue;
    throw Error(intoFolder ? fmt::format("two scenario files would both be written to {}: export them apart", path)
                           : "each scenario file makes a model of its own: name one file, or give -o a folder");
  }
  return models;
}

ExitStatus exportScenarios(const ExportOptions& options) {
  namespace fs = std::filesystem;
  const fs::path output = options.output;
  const bool toFiles = !isStandardOutput(options.output);
  const bool intoFolder = namesFolder(options.output);
  if (toFiles && !intoFolder && output.extension() != ".uml") {
    throw Error(fmt::format("{}: name the file .uml, or give -o a folder", options.output));
  }
  ModelFiles files = modelsOf(loadScenarioSet(options.scenarios, diagnosticPrinter(options.quiet)),
                              options.scenarios.range, output, intoFolder);
  if (toFiles) {
    const fs::path folder = intoFolder ? output : output.parent_path();
    const std::string profile = (folder / uml::kProfileFile).lexically_normal();
    for (const auto& [path, text] : files) {
      if (fs::path(path).filename() == uml::kProfileFile) throw Error(path + ": that is the name of the profile");
    }
    std::error_code ignored;  // Opening a file gives the better message.
    if (!fs::is_regular_file(profile, ignored) || readSourceFile(profile).text != uml::kProfile) {
      files[profile] = uml::kProfile;
    }
    // A model may have been edited since it was exported.
    for (const auto& [path, text] : files) refuseToOverwrite(path, options.overwrite);
    if (intoFolder) fs::create_directories(folder, ignored);
  }
  for (const auto& [path, text] : files) {
    replaceFile(path, text);
    if (toFiles && !options.quiet) logNews("wrote " + path);
  }
  return ExitStatus::Clean;
}

}  // namespace

Command exportCommand() {
  const auto options = std::make_shared<ExportOptions>();
  Command command{
      .name = "export",
      .summary = "Write scenarios as Eclipse UML2 models",
      .details = R"(Each scenario file NAME.termos becomes the model NAME.uml. The profile that the models refer to,
termos.profile.uml, is written beside them. `termos import` reads them back.

Examples:
  termos export gmp -o models
  termos export rules.termos --only reply -o reply.uml)",
      .options = scenarioOptions(options->scenarios),
      .run = [options] { return exportScenarios(*options); }};
  command.add({
      {"-o,--output", &options->output, "A folder or, for one scenario file, a .uml file or -", "PATH"},
      {"--overwrite", &options->overwrite, "Replace existing files"},
      {"-q,--quiet", &options->quiet, "Print only errors"},
  });
  return command;
}

}  // namespace termos
