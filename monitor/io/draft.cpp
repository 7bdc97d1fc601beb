#include "io/draft.h"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include "core/error.h"

namespace termos {
namespace {

/// The file that a draft is to replace. Empty if it can't, or may not: opening it then says which.
std::string replaceable(const std::string& path) {
  if (isStandardOutput(path) || path == "/dev/stderr" || path.starts_with("/dev/fd/")) return {};
  std::error_code error;
  if (!std::filesystem::exists(std::filesystem::symlink_status(path, error))) return path;
  const std::filesystem::path target = std::filesystem::canonical(path, error);
  const bool allowed = access(target.c_str(), W_OK) == 0 && access(target.parent_path().c_str(), W_OK) == 0;
  return allowed && std::filesystem::is_regular_file(target, error) ? target : "";
}

}  // namespace

Draft::Draft(const std::string& target)
    : target_(replaceable(target)),
      path_(target_.empty() ? target : fmt::format("{}.{}.part", target_, getpid())),
      file_(path_, target) {
  file_.begin();
  std::error_code isNew;
  const std::filesystem::perms permissions = std::filesystem::status(target_, isNew).permissions();
  if (!isNew) std::filesystem::permissions(path_, permissions, isNew);
}

Draft::~Draft() {
  if (!target_.empty()) unlink(path_.c_str());
}

void Draft::keep() {
  file_.sync();
  if (target_.empty()) return;
  std::error_code error;
  std::filesystem::rename(path_, target_, error);
  // A file that is mounted into a container can only be written over.
  if (error == std::errc::device_or_resource_busy) {
    std::filesystem::copy_file(path_, target_, std::filesystem::copy_options::overwrite_existing, error);
  }
  if (error) throw Error(fmt::format("{}: cannot write: {}", target_, error.message()));
}

void replaceFile(const std::string& path, std::string text) {
  Draft draft(path);
  draft.file().buffer() = std::move(text);
  draft.keep();
}

}  // namespace termos
