#pragma once

#include <fnmatch.h>

#include <algorithm>
#include <span>
#include <string>

namespace termos {

/// As a shell matches file names, with `*`, `?` and `[…]`. A name that has those characters also matches itself.
inline bool matchesGlob(const std::string& glob, const std::string& name) {
  return glob == name || fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

inline bool matchesAnyGlob(std::span<const std::string> globs, const std::string& name) {
  return std::ranges::any_of(globs, [&](const std::string& glob) { return matchesGlob(glob, name); });
}

inline bool globMatchesAny(const std::string& glob, std::span<const std::string> names) {
  return std::ranges::any_of(names, [&](const std::string& name) { return matchesGlob(glob, name); });
}

/// What --only and --skip mean together.
inline bool isChosen(const std::string& name, std::span<const std::string> only, std::span<const std::string> skip) {
  return (only.empty() || matchesAnyGlob(only, name)) && !matchesAnyGlob(skip, name);
}

}  // namespace termos
