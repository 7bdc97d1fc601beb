#include "cli/installation.h"

namespace termos {

std::filesystem::path programFolder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

std::filesystem::path dataFolder() { return programFolder().parent_path() / "share" / "termos"; }

std::string typedPath(const std::filesystem::path& path) {
  const std::string way = std::filesystem::proximate(path);
  if (way.starts_with("..")) return std::filesystem::weakly_canonical(path);
  return way.find('/') == std::string::npos ? "./" + way : way;
}

}  // namespace termos
