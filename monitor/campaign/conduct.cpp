#include "campaign/conduct.h"

#include <fmt/core.h>

#include <list>

#include "campaign/comparison.h"
#include "campaign/folder.h"
#include "campaign/forms.h"
#include "campaign/inputs.h"
#include "core/error.h"
#include "io/output_file.h"
#include "io/text.h"
#include "report/terminal.h"
#include "session/installation.h"

namespace termos::campaign {
namespace {

/// The terminal, and the files that the command line names.
class CampaignOutputs {
 public:
  CampaignOutputs(const ConductOptions& options, const fs::path& folder)
      : compared_(options.compared), quiet_(options.runner.quiet) {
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
    print(terminalForm(results, from, compared_));
    for (const std::string& warning : results.warnings) logWarning("in every run: " + warning);
    if (const std::size_t unknown = results.runsWithUnknownBlindSpots; unknown > 0) {
      logWarning(fmt::format(
          "an earlier version made {}, and did not store which names the input lacked; --recheck finds that out",
          counted(unknown, "run")));
    }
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
  Words compared_;
  bool quiet_;
};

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

}  // namespace

ExitStatus conduct(Campaign campaign, std::span<const SourceFile> files, const ConductOptions& options,
                   const SlurmOptions& slurm) {
  const fs::path& folder = campaign.folder;
  Plan& plan = campaign.plan;
  plan.requireCoverage = plan.requireCoverage || options.requireCoverage;
  for (const std::string& parameter : options.compared) checkComparable(plan, parameter);
  checkFolder(plan, folder);
  // A recheck loses nothing that can't be had again.
  const Repeats repeats{options.repeats.outdated || plan.isRecheck(), options.repeats.failed};
  const Words names = runsToMake(campaign, repeats);
  if (!plan.isRecheck() && !options.slurm) checkPrograms(campaign, names);
  const FolderLock lock(folder);
  if (!lock.take()) throw Error(folder.string() + ": another termos campaign is at work in this folder");
  CampaignOutputs outputs(options, folder);

  if (options.beforeChanges) options.beforeChanges();
  outputs.begin();
  withdrawForms(folder);
  store(campaign, files, names);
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
  logNews(campaign.interrupted() ? "interrupted; the same command resumes the campaign"
                                 : "the results are in " + (folder / kPageFile).string());
  return status;
}

ExitStatus showResults(Campaign campaign, const ConductOptions& options) {
  campaign.plan.requireCoverage = campaign.plan.requireCoverage || options.requireCoverage;
  for (const std::string& parameter : options.compared) checkComparable(campaign.plan, parameter);
  CampaignOutputs outputs(options, campaign.folder);
  outputs.begin();
  return outputs.finish(collect(campaign));
}

}  // namespace termos::campaign
