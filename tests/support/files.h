#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace termos::testing {

/// A new folder that is removed with all it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  /// The path of a file in it, which need not exist.
  std::string operator/(std::string_view name) const { return path_ / name; }
  /// Makes the file, and the folders above it, and gives its path.
  std::string write(std::string_view name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

/// Throws if there is no such file.
std::string readFile(const std::filesystem::path& path);

/// A path in the project's checkout.
std::string sourcePath(std::string_view relative);

std::vector<std::string> splitLines(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

}  // namespace termos::testing

/// A check that shows the whole text when it fails.
#define CHECK_CONTAINS(text, part)                                                  \
  [](const std::string& whole, const std::string& wanted) {                         \
    CHECK_MESSAGE(termos::testing::contains(whole, wanted), wanted, " in ", whole); \
  }(std::string(text), std::string(part))
