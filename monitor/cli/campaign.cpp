#include "campaign/conduct.h"
#include "campaign/folder.h"
#include "campaign/preparation.h"
#include "campaign/worker.h"
#include "cli/commands.h"
#include "cli/session_options.h"
#include "cli/signals.h"
#include "core/error.h"
#include "report/console.h"
#include "session/installation.h"

namespace termos {
namespace campaign {
namespace {

struct CampaignOptions : ConductOptions {
  std::string folder;
  std::string run;
  ScenarioChoice recheck;
};

Campaign campaignAt(Plan plan, const fs::path& folder) {
  return {std::move(plan), folder, programFolder() / "termos", interrupted};
}

ExitStatus conductAt(const CampaignOptions& options, PreparedCampaign prepared, const fs::path& folder,
                     const SlurmOptions& slurm) {
  return conduct(campaignAt(std::move(prepared.plan), folder), prepared.files, options, slurm);
}

ExitStatus showFolder(const CampaignOptions& options) {
  if (options.slurm || options.repeats.failed || options.repeats.outdated || !options.folder.empty()) {
    throw Error(options.place + ": a folder's results are only shown; to make runs, name the campaign's TOML file");
  }
  return showResults(campaignAt(readPlan(options.place), options.place), options);
}

ExitStatus workOnRun(const CampaignOptions& options) {
  catchInterrupts();
  stopWhenAsked();
  const RunResult result = makeRun(campaignAt(readPlan(options.place), options.place), options.run);
  if (result.state == RunState::Error) return ExitStatus::Refused;
  if (result.violations() > 0) return ExitStatus::Violation;
  return result.state == RunState::Clean ? ExitStatus::Clean : ExitStatus::Untrusted;
}

ExitStatus runCampaign(const CampaignOptions& options) {
  const bool quiet = options.runner.quiet;
  if (quiet) quietenLog();
  if (!options.run.empty()) return workOnRun(options);
  const bool isFolder = fs::is_directory(options.place);
  const fs::path file = givenOrShipped(options.place);
  const fs::path usualFolder = file.stem().string() + ".campaign";
  const auto folderOr = [&](const fs::path& usual) {
    return options.folder.empty() ? usual : fs::path(options.folder);
  };

  if (!options.recheck.places.empty()) {
    const fs::path source = isFolder ? fs::path(options.place) : usualFolder;
    std::string name;
    for (const std::string& place : options.recheck.places) {
      name.append(name.empty() ? "" : "+").append(fs::weakly_canonical(fs::absolute(place)).stem());
    }
    const fs::path folder = folderOr(source / "rechecks" / name);
    return conductAt(options, prepareRecheck(source, folder, options.recheck, quiet), folder,
                     isFolder ? SlurmOptions() : readDefinition(file).slurm);
  }
  if (!options.recheck.settings.empty() || !options.recheck.only.empty()) {
    throw Error("--set and --only go with --recheck; a campaign's own are [set] and `only` in its file");
  }
  if (!options.recheck.skip.empty()) throw Error("--skip goes with --recheck; a campaign's own is `skip` in its file");
  if (options.recheck.range) {
    throw Error("--range goes with --recheck; a campaign's own is `range` in its file");
  }
  if (isFolder) return showFolder(options);
  const Definition definition = readDefinition(file);
  return conductAt(options, prepareCampaign(definition, quiet), folderOr(usualFolder), definition.slurm);
}

std::vector<Option> campaignOptions(CampaignOptions& options) {
  Command table;
  table.add({
      {"CAMPAIGN", &options.place, "A TOML file to run or resume, or a campaign's folder to show", "", true},
      {"-o,--output", &options.folder, "The folder for the runs and results; else NAME.campaign", "FOLDER"},
      {"-j,--jobs", &options.runner.jobs, "Runs at once; else one on each processor", "N"},
      {"--slurm", &options.slurm, "Submit the runs as a Slurm job array, and wait for them"},
      {"--retry", &options.repeats.failed, "Repeat the runs that crashed, timed out or can't be trusted"},
      {"--overwrite", &options.repeats.outdated, "Repeat the runs whose command, scenarios or inputs have changed"},
      {"--require-coverage", &options.requireCoverage,
       "Exit 3 if no run covers a purpose, tests a positive requirement, or shows a name that a scenario reads"},
      {"--by", &options.compared, "Compare the results of this grid parameter's values; may be repeated", "PARAMETER"},
      {"--run", &options.run, "Make only this run of a folder, as each job does", "NAME"},
  });
  table.add(grouped("Checking the recordings again",
                    {
                        {"--recheck", &options.recheck.places, "A file, folder or pack; may be repeated", "SCENARIO"},
                        {"--set", &options.recheck.settings, "Replace a param's value; may be repeated", "PARAM=VALUE"},
                        {"--range", &options.recheck.range, "Replace the campaign's `range`", "METRES"},
                    }));
  table.add(grouped("Checking the recordings again", selectionOptions(options.recheck.only, options.recheck.skip)));
  table.add(grouped("Output, besides the folder's own (- is standard output)",
                    {
                        {"--json", &options.json, "Write the results as JSON", "FILE"},
                        {"--csv", &options.csv, "Write a row for each run and scenario", "FILE"},
                        {"--junit", &options.junit, "Write a JUnit XML report", "FILE"},
                        {"-q,--quiet", &options.runner.quiet, "Print only errors, and reasons to doubt the result"},
                    }));
  return table.options;
}

}  // namespace
}  // namespace campaign

Command campaignCommand() {
  const auto options = std::make_shared<campaign::CampaignOptions>();
  options->beforeChanges = catchInterrupts;
  return {.name = "campaign",
          .summary = "Run a simulator over seeds and a grid of parameters, here or on Slurm",
          .details = R"(A campaign's file:
  scenarios = ["rules.termos"]
  command = ["./my-sim", "--seed={seed}", "--speed={speed}"]
  seeds = { from = 1, to = 20 }
  timeout = 600
  [grid]
  speed = [10, 30]

It exits with 0 only if every run finished and was clean.

Examples:
  termos campaign nightly.toml                         # again, to resume
  termos campaign nightly.campaign --by speed          # totals for each speed, and what differs seed by seed
  termos campaign nightly.campaign --recheck new.termos
  termos campaign aodv/faults.toml --slurm             # the shipped example)",
          .options = campaign::campaignOptions(*options),
          .run = [options] { return campaign::runCampaign(*options); }};
}

}  // namespace termos
