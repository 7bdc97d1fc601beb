#pragma once

#include <string>

#include "io/output_file.h"

namespace termos {

/// A file that takes its target's place once it is whole, so that a full disk, an error or a kill leaves the old one.
/// What cannot be replaced, such as standard output, a pipe or a file in a read-only folder, is written directly.
class Draft {
 public:
  /// Throws Error, as do the others.
  explicit Draft(const std::string& target);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  OutputFile& file() { return file_; }
  /// The draft's own path, for a writer that opens the file itself.
  const std::string& path() const { return path_; }
  void keep();

 private:
  std::string target_;  ///< With its links followed. Empty if it is written directly.
  std::string path_;
  OutputFile file_;
};

/// Writes the text through a Draft, so that the file is either whole or as it was.
void replaceFile(const std::string& path, std::string text);

}  // namespace termos
