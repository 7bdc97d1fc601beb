#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "io/output_file.h"
#include "lab/schedule/change.h"

namespace termos::lab {

/// The files of `--keep`: the schedule that was played, a capture, and each node's log.
class Keeper {
 public:
  /// With no folder it keeps nothing. Throws Error if it would overwrite an earlier run, and may not.
  Keeper(std::filesystem::path folder, bool overwrite);

  /// The run begins. Until now, the files of an earlier one were left as they were.
  void begin();
  void change(const Change& change);
  void frame(Time time, std::span<const std::uint8_t> bytes);
  void logLine(Time time, const std::string& node, std::string_view line);
  /// Throws Error if anything could not be written.
  void flush();

 private:
  std::filesystem::path folder_;
  std::optional<OutputFile> schedule_;
  std::optional<OutputFile> capture_;
  std::map<std::string, OutputFile> logs_;
};

/// The files that a Keeper makes whatever the nodes are.
std::vector<std::string> keptFiles(const std::filesystem::path& folder);

}  // namespace termos::lab
