#pragma once

// Typed reads of a mapping's TOML. Each throws Error with the file and line.

#include <toml++/toml.h>

#include <string>
#include <string_view>
#include <vector>

namespace termos::mapping_file {

using Words = std::vector<std::string>;

toml::table parseFile(const std::string& path);

/// "FILE:LINE"
std::string placeOf(const toml::node& node);
[[noreturn]] void refuse(const toml::node& node, std::string_view why);

/// "did you mean x?", or else "the `plural` are a, b, c".
std::string hintAt(std::string_view name, const Words& known, std::string_view plural);
void checkKeys(const toml::table& table, const Words& known);

/// Of text, a number or a boolean.
std::string textIn(const toml::node& node, std::string_view key);
/// One value counts as a list of one, and none as an empty list.
std::vector<const toml::node*> itemsIn(const toml::node* node);
Words textsIn(const toml::node* node, std::string_view key);
bool flagIn(const toml::node* node, std::string_view key);
/// An empty one if there is none.
const toml::table& tableIn(const toml::node* node, std::string_view key);

}  // namespace termos::mapping_file
