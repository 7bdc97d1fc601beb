#include "cli/output_path.h"

#include <filesystem>

#include "io/output_file.h"

namespace termos {

bool namesFolder(const std::string& path) {
  return !isStandardOutput(path) &&
         (std::filesystem::is_directory(path) || !std::filesystem::path(path).has_extension());
}

void writeWholeFile(const std::string& path, std::string text) {
  OutputFile file(path);
  file.buffer() = std::move(text);
  file.begin();
  file.flush();
}

}  // namespace termos
