#include "traces/mapping/toml_reading.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.h"
#include "io/input.h"
#include "io/text.h"
#include "language/suggest.h"

namespace termos::mapping_file {

toml::table parseFile(const std::string& path) {
  constexpr std::size_t kLargest = 16 << 20;
  Input input(path);
  while (input.read(Input::kPatience) != Input::Arrival::End) {
    if (input.bytes().size() > kLargest) throw Error(path + ": this is too large for a mapping; is it the trace?");
  }
  try {
    return toml::parse(input.bytes(), path);
  } catch (const toml::parse_error& error) {
    const bool escape = error.description().find("escape") != std::string_view::npos;
    throw Error(fmt::format("{}:{}: this is not TOML in UTF-8: {}{}", path, error.source().begin.line,
                            printable(error.description()),
                            escape ? "; write a regular expression in single quotes" : ""));
  }
}

std::string placeOf(const toml::node& node) {
  return fmt::format("{}:{}", node.source().path ? *node.source().path : "", node.source().begin.line);
}

void refuse(const toml::node& node, std::string_view why) {
  throw Error(fmt::format("{}: {}", placeOf(node), printable(why)));
}

std::string hintAt(std::string_view name, const Words& known, std::string_view plural) {
  if (const std::optional<std::string> meant = likelyMeant(name, known)) return fmt::format("did you mean {}?", *meant);
  return known.empty() ? fmt::format("there are no {}", plural)
                       : fmt::format("the {} are {}", plural, fmt::join(known, ", "));
}

void checkKeys(const toml::table& table, const Words& known) {
  for (const auto& [key, node] : table) {
    if (std::ranges::count(known, key.str()) > 0) continue;
    refuse(node, fmt::format("there is no key {} here; {}", key.str(), hintAt(key.str(), known, "keys")));
  }
}

std::string textIn(const toml::node& node, std::string_view key) {
  if (node.is_string()) return node.as_string()->get();
  if (node.is_boolean()) return node.as_boolean()->get() ? "true" : "false";
  if (node.is_integer()) return std::to_string(node.as_integer()->get());
  if (node.is_floating_point()) return fmt::to_string(node.as_floating_point()->get());
  refuse(node, fmt::format("{} takes text in quotes, a number, true or false", key));
}

std::vector<const toml::node*> itemsIn(const toml::node* node) {
  if (node == nullptr) return {};
  if (!node->is_array()) return {node};
  std::vector<const toml::node*> items;
  for (const toml::node& item : *node->as_array()) items.push_back(&item);
  return items;
}

Words textsIn(const toml::node* node, std::string_view key) {
  Words texts;
  for (const toml::node* item : itemsIn(node)) texts.push_back(textIn(*item, key));
  return texts;
}

bool flagIn(const toml::node* node, std::string_view key) {
  if (node != nullptr && !node->is_boolean()) refuse(*node, fmt::format("{} is true or false, without quotes", key));
  return node != nullptr && node->as_boolean()->get();
}

const toml::table& tableIn(const toml::node* node, std::string_view key) {
  static const toml::table kEmpty;
  if (node == nullptr) return kEmpty;
  if (!node->is_table()) refuse(*node, fmt::format("{0} is a table: write {0} = {{ NAME = … }}", key));
  return *node->as_table();
}

}  // namespace termos::mapping_file
