#include "session/installation.h"

#include <algorithm>

namespace termos {

namespace fs = std::filesystem;

std::filesystem::path programFolder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

std::filesystem::path dataFolder() { return programFolder().parent_path() / "share" / "termos"; }

std::filesystem::path givenOrShipped(const std::string& place) {
  const fs::path shipped = dataFolder() / "scenarios" / place;
  std::error_code none;
  return !fs::exists(place, none) && fs::is_regular_file(shipped, none) ? shipped : fs::path(place);
}

std::filesystem::path mappingsFolder() { return dataFolder() / "scenarios" / "mappings"; }

std::string typedPath(const std::filesystem::path& path) {
  const std::string way = std::filesystem::proximate(path);
  if (way.starts_with("..")) return std::filesystem::weakly_canonical(path);
  return way.find('/') == std::string::npos ? "./" + way : way;
}

std::vector<std::string> packNames() {
  std::vector<std::string> names;
  std::error_code none;
  for (const fs::directory_entry& entry : fs::directory_iterator(dataFolder() / "scenarios", none)) {
    if (entry.is_directory() && entry.path() != mappingsFolder()) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace termos
