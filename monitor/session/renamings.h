#pragma once

#include <memory>
#include <string>
#include <vector>

namespace termos {

struct Mapping;

/// The mappings that `--map` names for a live run. Throws Error if one cannot be read, or does more than rename.
std::vector<std::shared_ptr<const Mapping>> loadRenamings(const std::vector<std::string>& names);

}  // namespace termos
