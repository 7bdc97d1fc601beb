#include "campaign/folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/error.h"
#include "io/draft.h"
#include "io/input.h"

namespace termos::campaign {
namespace {

[[noreturn]] void failOn(const fs::path& path, std::string_view action, int error) {
  throw Error(fmt::format("{}: cannot {}: {}", path.string(), action, std::generic_category().message(error)));
}

}  // namespace

fs::path recordingOf(const Plan& plan, const PlannedRun& run, const fs::path& folder) {
  return RunFiles(plan.isRecheck() ? folder / plan.source : folder, run).recording;
}

bool isFile(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

std::string readWhole(const fs::path& file) {
  Input input(file);
  while (input.read(Input::kPatience) != Input::Arrival::End) {
  }
  return std::string(input.bytes());
}

void writeAtomically(const fs::path& file, std::string_view contents) {
  makeFolder(file.parent_path());
  replaceFile(file, std::string(contents));
}

void makeFolder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) failOn(folder, "make the folder", error.value());
}

FolderLock::FolderLock(const fs::path& folder) : file_(folder / kFile) {
  makeFolder(folder);
  descriptor_ = open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
  if (descriptor_ < 0) failOn(folder, "write", errno);
}

FolderLock::~FolderLock() { close(descriptor_); }

bool FolderLock::take() const {
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) failOn(file_, "lock", errno);
  return false;
}

}  // namespace termos::campaign
