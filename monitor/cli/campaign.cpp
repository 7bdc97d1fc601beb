#include <fmt/core.h>

#include <list>

#include "campaign/folder.h"
#include "campaign/forms.h"
#include "campaign/inputs.h"
#include "campaign/runners.h"
#include "campaign/worker.h"
#include "cli/campaign_plans.h"
#include "cli/commands.h"
#include "cli/installation.h"
#include "cli/interrupt.h"
#include "core/error.h"
#include "io/output_file.h"
#include "io/text.h"
#include "report/console.h"
#include "report/terminal.h"

namespace termos {
namespace campaign {
namespace {

struct CampaignOptions {
  std::string place;
  std::string folder;
  std::string run;
  ScenarioChoice recheck;
  RunnerOptions runner;
  Repeats repeats;
  bool slurm = false;
  bool requireCoverage = false;
  std::string json;
  std::string csv;
  std::string junit;
};

Campaign campaignAt(Plan plan, const fs::path& folder) {
  return {std::move(plan), folder, programFolder() / "termos", interrupted};
}

/// The terminal, and the files that the command line names.
class CampaignOutputs {
 public:
  CampaignOutputs(const CampaignOptions& options, const fs::path& folder) : quiet_(options.runner.quiet) {
    checkOutputs(Words{options.json, options.csv, options.junit}, Words{options.place, folder / kPlanFile});
    add(options.json, jsonForm);
    add(options.csv, csvForm);
    add(options.junit, junitForm);
  }

  /// From here on, no file holds an earlier result.
  void begin() {
    for (Output& output : outputs_) output.file.begin();
  }

  ExitStatus finish(const Results& results) {
    const Viewpoint from = viewpointOf(results.campaign);
    for (Output& output : outputs_) {
      output.file.buffer() = output.form(results, from);
      output.file.flush();
    }
    print(terminalForm(results, from));
    for (const std::string& warning : results.warnings) logWarning("in every run: " + warning);
    constexpr std::size_t kMostDoubts = 20;
    printDoubts(std::span(results.doubts).first(std::min(kMostDoubts, results.doubts.size())));
    if (results.doubts.size() > kMostDoubts)
      printDoubts(Words{fmt::format("and {} more", results.doubts.size() - kMostDoubts)});
    print(results.conclusion() + "\n");
    return results.status();
  }

 private:
  using Form = std::string (*)(const Results&, const Viewpoint&);
  struct Output {
    Output(const std::string& path, Form writer) : file(path), form(writer) {}
    OutputFile file;
    Form form;
  };

  void add(const std::string& path, Form form) {
    if (!path.empty()) outputs_.emplace_back(path, form);
    if (isStandardOutput(path)) terminal_ = Stream::Err;
  }

  void print(const std::string& text) const {
    if (const int error = quiet_ ? 0 : printLines(terminal_, text); error != 0) {
      throw Error("cannot print the results: " + std::generic_category().message(error));
    }
  }

  static Viewpoint viewpointOf(const Campaign& campaign) {
    std::error_code ignored;
    const bool onPath = fs::equivalent(findProgram("termos", ".").value_or(""), campaign.termos, ignored);
    return {onPath ? "termos" : typedPath(campaign.termos), campaign.folder};
  }

  std::list<Output> outputs_;
  Stream terminal_ = Stream::Out;
  bool quiet_;
};

/// A file, or one that is shipped, such as aodv/faults.toml.
fs::path definitionFile(const std::string& place) {
  const fs::path shipped = dataFolder() / "scenarios" / place;
  return !fs::exists(place) && isFile(shipped) ? shipped : fs::path(place);
}

void checkPrograms(const Campaign& campaign, const Words& names) {
  const std::set<std::string> wanted(names.begin(), names.end());
  for (const PlannedRun& run : campaign.plan.runs) {
    if (!wanted.contains(run.name)) continue;
    const std::string program = commandOf(campaign.plan, run, ".", campaign.termos).front();
    if (findProgram(program, campaign.plan.directory)) continue;
    throw Error(fmt::format("cannot start {}: there is no such program {}", program,
                            program.find('/') == std::string::npos
                                ? "on the PATH; one beside the campaign's file is ./" + program
                                : "in " + campaign.plan.directory));
  }
}

ExitStatus conduct(const CampaignOptions& options, PreparedCampaign prepared, const fs::path& folder,
                   const SlurmOptions& slurm) {
  Campaign campaign = campaignAt(std::move(prepared.plan), folder);
  Plan& plan = campaign.plan;
  plan.requireCoverage = plan.requireCoverage || options.requireCoverage;
  checkFolder(plan, folder);
  // A recheck loses nothing that can't be had again.
  const Repeats repeats{options.repeats.outdated || plan.isRecheck(), options.repeats.failed};
  const Words names = runsToMake(campaign, repeats);
  if (!plan.isRecheck() && !options.slurm) checkPrograms(campaign, names);
  const FolderLock lock(folder);
  if (!lock.take()) throw Error(folder.string() + ": another termos campaign is at work in this folder");
  CampaignOutputs outputs(options, folder);

  catchInterrupts();
  outputs.begin();
  withdrawForms(folder);
  store(campaign, prepared.files, names);
  const std::size_t finished = plan.runs.size() - names.size();
  logNews(fmt::format("{} to {} in {}{}", counted(names.size(), "run"), plan.isRecheck() ? "check" : "make",
                      folder.string(), finished > 0 ? fmt::format("; {} finished earlier", withCommas(finished)) : ""));
  if (options.slurm) {
    runOnSlurm(campaign, names, options.runner, slurm);
  } else {
    runLocally(campaign, names, options.runner);
  }
  const Results results = collect(campaign);
  storeForms(results);
  const ExitStatus status = outputs.finish(results);
  logNews(interrupted() ? "interrupted; the same command resumes the campaign"
                        : "the results are in " + (folder / kPageFile).string());
  return status;
}

/// It may be read-only, or at work, so nothing in it is written.
ExitStatus showFolder(const CampaignOptions& options) {
  if (options.slurm || options.repeats.failed || options.repeats.outdated || !options.folder.empty()) {
    throw Error(options.place + ": a folder's results are only shown; to make runs, name the campaign's TOML file");
  }
  Campaign campaign = campaignAt(readPlan(options.place), options.place);
  campaign.plan.requireCoverage = campaign.plan.requireCoverage || options.requireCoverage;
  CampaignOutputs outputs(options, campaign.folder);
  outputs.begin();
  return outputs.finish(collect(campaign));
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
  const fs::path file = definitionFile(options.place);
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
    return conduct(options, prepareRecheck(source, folder, options.recheck, quiet), folder,
                   isFolder ? SlurmOptions() : readDefinition(file).slurm);
  }
  if (!options.recheck.settings.empty() || !options.recheck.only.empty()) {
    throw Error("--set and --only go with --recheck; a campaign's own are [set] and `only` in its file");
  }
  if (isFolder) return showFolder(options);
  const Definition definition = readDefinition(file);
  return conduct(options, prepareCampaign(definition, quiet), folderOr(usualFolder), definition.slurm);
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
       "Exit 3 if no run covers a purpose, or tests a positive requirement"},
      {"--run", &options.run, "Make only this run of a folder, as each job does", "NAME"},
  });
  table.add(grouped("Checking the recordings again",
                    {
                        {"--recheck", &options.recheck.places, "A file, folder or pack; may be repeated", "SCENARIO"},
                        {"--set", &options.recheck.settings, "Replace a param's value; may be repeated", "PARAM=VALUE"},
                        {"--only", &options.recheck.only, "Keep only this scenario; may be repeated", "NAME"},
                    }));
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
  termos campaign nightly.campaign --recheck new.termos
  termos campaign aodv/faults.toml --slurm             # the shipped example)",
          .options = campaign::campaignOptions(*options),
          .run = [options] { return campaign::runCampaign(*options); }};
}

}  // namespace termos
