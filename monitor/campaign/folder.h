#pragma once

// A campaign folder. Nothing that is read from it depends on where it lies.

#include <string>
#include <string_view>

#include "campaign/plan.h"

namespace termos::campaign {

inline constexpr std::string_view kPlanFile = "campaign.json";

struct RunFiles {
  RunFiles(const fs::path& campaign, const PlannedRun& run) : folder(campaign / "runs" / run.name) {}

  fs::path folder;
  fs::path recording = folder / "run.mcap";
  fs::path summary = folder / "summary.json";
  fs::path report = folder / "report.html";
  fs::path log = folder / "output.log";
  fs::path result = folder / "result.json";  ///< Written last: the run is finished if it is there.
};

/// The run's own, or in a recheck the source's.
fs::path recordingOf(const Plan& plan, const PlannedRun& run, const fs::path& folder);

bool isFile(const fs::path& path);

// These throw Error.
std::string readWhole(const fs::path& file);
/// A reader finds the old contents or the new, whenever the writer is killed.
void writeAtomically(const fs::path& file, std::string_view contents);
void makeFolder(const fs::path& folder);

/// Keeps other processes, on any machine, from working in a folder. It ends with its process, however that ends.
class FolderLock {
 public:
  static constexpr std::string_view kFile = "lock";

  /// Makes the folder. Throws Error.
  explicit FolderLock(const fs::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  /// Does not wait.
  bool take() const;

 private:
  fs::path file_;
  int descriptor_ = -1;
};

}  // namespace termos::campaign
