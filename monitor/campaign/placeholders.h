#pragma once

// `{name}` stands for a value, and `{{name}}` for the text `{name}`. Any other brace is itself.

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace termos::campaign {

using Values = std::map<std::string, std::string>;

inline const std::string kSeed = "seed";
inline const std::string kRunFolder = "run_folder";

bool isPlaceholderName(std::string_view name);

std::set<std::string> placeholdersIn(std::string_view pattern);

/// Braces in the values are left alone. Throws Error if a name has no value.
std::string filled(std::string_view pattern, const Values& values);

}  // namespace termos::campaign
