#pragma once

// `use`: finding the files that a file draws on, and taking their declarations into it.

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "language/diagnostic.h"
#include "language/limits.h"
#include "language/syntax.h"

namespace termos {

/// The same for all paths to one file, which need not exist.
std::filesystem::path fileIdentity(const std::filesystem::path& path);

/// Throws Error if the file cannot be read.
SourceFile readSourceFile(const std::filesystem::path& path, const ScenarioLimits& limits = {});

/// Where one `use` led.
struct UsedFile {
  std::string user;     ///< The path of the file in which it stands.
  std::string written;  ///< The path as it gives it.
  SourceFile file;      ///< However a file is reached, it has the same path here.
};

/// Each once.
std::vector<SourceFile> filesAmong(const std::vector<UsedFile>& used);

/// Finds used files, and remembers them.
class UseFinder {
 public:
  /// Looks in the using file's folder.
  UseFinder() : packs_("") {}
  /// Looks there, and then in the folder of the shipped packs.
  explicit UseFinder(std::filesystem::path packs) : packs_(std::move(packs)) {}
  /// Knows only what another has found, and reads no file.
  explicit UseFinder(std::vector<UsedFile> found) : found_(std::move(found)) {}

  /// This text counts as the file's, whatever the disk has: an editor has not saved it yet.
  void prefer(SourceFile unsaved);

  /// Throws Error.
  SourceFile find(const std::string& user, const std::string& written, const ScenarioLimits& limits);
  const std::vector<UsedFile>& found() const { return found_; }

 private:
  std::filesystem::path locate(const std::string& user, const std::string& written) const;
  const std::string* unsavedText(const std::filesystem::path& path) const;
  /// The one by which the file was first met.
  const std::string& usualPath(const std::filesystem::path& path);

  std::optional<std::filesystem::path> packs_;
  std::vector<UsedFile> found_;
  std::map<std::filesystem::path, std::string> usualPaths_;  ///< By canonical path.
  std::map<std::filesystem::path, std::string> unsaved_;     ///< Likewise.
};

/// `parse`, with the params, ranges, zones, defines and rules of the used files. If one of those is not to be had, the
/// result is empty, since most of what is wrong with the file would follow from that.
syntax::File parseWithUses(SourceFile source, std::vector<Diagnostic>& diagnostics, const ScenarioLimits& limits,
                           UseFinder& finder);
/// The same with no shipped packs.
syntax::File parseWithUses(SourceFile source, std::vector<Diagnostic>& diagnostics, const ScenarioLimits& limits = {});

}  // namespace termos
