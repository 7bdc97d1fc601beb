#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "campaign/placeholders.h"

namespace termos::campaign {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

struct PlannedRun {
  std::string name;  ///< Of its folder. It depends only on the values, so a campaign can grow.
  Values values;
};

struct PlannedScenario {
  std::string name;
  std::string kind;  ///< "positive", "negative" or "purpose"
};

/// All that is needed to make a campaign's runs and judge them. Its folder keeps it as campaign.json.
struct Plan {
  std::string name;
  Words command;          ///< With placeholders.
  std::string directory;  ///< Where the command runs.
  /// In a recheck, the campaign folder whose recordings stand in for the command, relative to this one.
  std::string source;
  Words scenarioFiles;  ///< Copies, relative to the folder. A file's name holds its checksum.
  std::vector<PlannedScenario> scenarios;
  Values settings;  ///< The scenarios' params, with placeholders.
  Words only;
  Words skip;
  Values limits;  ///< By what follows --max- in the option's name.
  std::size_t sources = 1;
  bool strictEnd = false;
  bool untilFirstEnd = false;
  bool requireCoverage = false;
  std::optional<double> timeout;  ///< Wall seconds.
  std::optional<double> range;    ///< --range
  Words maps;                     ///< --map, with placeholders.
  /// For each mapping that a run names: its file and those that it uses, from the directory.
  std::map<std::string, Words> mapFiles;
  Words parameters;  ///< The names of each run's values, the seed last.
  std::vector<PlannedRun> runs;

  bool isRecheck() const { return !source.empty(); }
};

struct Axis {
  std::string name;
  Words values;
};

/// Every combination. The last axis varies fastest.
std::vector<PlannedRun> combinations(const std::vector<Axis>& axes);

/// Differs if the plan would make this run, or check it, in another way.
std::string taskOf(const Plan& plan, const PlannedRun& run);

/// PARAM=VALUE for each setting.
Words settingsOf(const Plan& plan, const PlannedRun& run);

/// The run's mappings, as keys of Plan::mapFiles.
Words mapsOf(const Plan& plan, const PlannedRun& run);

/// The arguments of `watch`, `replay` and `report` that say what to check, for a campaign in `folder`.
Words checkingArguments(const Plan& plan, const PlannedRun& run, const fs::path& folder);

/// Those, and what only `watch` takes.
Words watchArguments(const Plan& plan, const PlannedRun& run, const fs::path& folder);

/// A program that is not on the PATH may be one of those beside `termos`.
Words commandOf(const Plan& plan, const PlannedRun& run, const fs::path& runFolder, const fs::path& termos);

inline Words& operator+=(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

}  // namespace termos::campaign
