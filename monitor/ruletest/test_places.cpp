// Where test files are found, and the files that they name.

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "core/error.h"
#include "ruletest/test_file.h"
#include "session/installation.h"
#include "session/scenario_set.h"

namespace termos::ruletest {

namespace fs = std::filesystem;

std::vector<std::string> findTestFiles(const std::vector<std::string>& places) {
  std::vector<std::string> files;
  std::set<fs::path> seen;
  for (const std::string& place : places) {
    std::error_code error;
    const fs::path shipped = dataFolder() / "scenarios" / place;
    const bool isShippedFile = !fs::exists(place, error) && fs::is_regular_file(shipped, error);
    for (fs::path path : filesAt(isShippedFile ? shipped.string() : place, kTestExtension)) {
      if (path.extension() == ".termos" && !fs::exists(path.replace_extension(kTestExtension), error)) {
        throw Error(fmt::format("{}: there is no {} beside it", place, path.filename().string()));
      }
      const fs::path identity = fs::canonical(path, error);
      if (error || seen.insert(identity).second) files.push_back(path);
    }
  }
  return files;
}

std::vector<std::string> scenariosAt(const std::vector<std::string>& places) {
  std::vector<std::string> names;
  for (const std::string& place : places) {
    std::error_code ignored;
    const fs::path folder = fs::exists(place, ignored) ? fs::path(place) : dataFolder() / "scenarios" / place;
    if (!fs::is_directory(folder, ignored)) continue;
    for (const fs::path& path : filesInFolder(folder, ".termos")) {
      const LoadedScenarios loaded = loadScenarios({readSourceFile(path)}, {}, {}, {installedUseFinder()});
      for (const Scenario& scenario : loaded.scenarios) names.push_back(scenario.name);
    }
  }
  return names;
}

std::string besideTest(const std::string& testPath, const std::string& written) {
  const fs::path folder = fs::path(testPath).parent_path();
  return written == "." && !folder.empty() ? folder : folder / written;
}

std::vector<std::string> scenariosOf(const Test& test, const std::string& testPath) {
  std::error_code ignored;
  if (test.scenarios.empty()) {
    const fs::path namesake = fs::path(testPath).replace_extension(".termos");
    return {fs::exists(namesake, ignored) ? namesake.string() : besideTest(testPath, ".")};
  }
  std::vector<std::string> places;
  for (const std::string& written : test.scenarios) {
    const std::string local = besideTest(testPath, written);
    const fs::path shipped = dataFolder() / "scenarios" / written;
    // As on the command line, a folder with a pack's name outranks the pack only if it holds scenarios.
    const bool isLocal =
        fs::is_directory(local, ignored) ? !filesInFolder(local, ".termos").empty() : fs::exists(local, ignored);
    places.push_back(!isLocal && fs::exists(shipped, ignored) ? shipped.string() : local);
  }
  return places;
}

}  // namespace termos::ruletest
