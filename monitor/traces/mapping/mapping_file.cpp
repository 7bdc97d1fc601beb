#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <filesystem>

#include "core/error.h"
#include "traces/mapping/rule_reading.h"
#include "traces/parsing/dates.h"
#include "traces/parsing/words.h"

namespace termos {
namespace mapping_file {
namespace {

namespace fs = std::filesystem;
using Format = Mapping::Format;

/// A file outranks a shipped mapping of its name.
std::string findMapping(const std::string& name, const fs::path& folder, const fs::path& shipped) {
  std::error_code ignored;
  const fs::path file = folder / name;
  if (fs::exists(file, ignored) && !fs::is_directory(file, ignored)) return file;
  Words names;
  for (const fs::directory_entry& entry : fs::directory_iterator(shipped, ignored))
    names.push_back(entry.path().stem());
  if (std::ranges::count(names, name) > 0) return shipped / (name + ".toml");
  std::ranges::sort(names);
  throw Error(fmt::format("{}: no such file or mapping; {}", name, hintAt(name, names, "shipped mappings")));
}

std::vector<toml::table> readLayers(const std::string& name, const fs::path& shipped, Words& files) {
  constexpr std::size_t kDeepest = 8;
  std::vector<toml::table> layers;
  layers.reserve(kDeepest);  // A table that is copied loses its lines.
  files = {findMapping(name, "", shipped)};
  while (const toml::node* use = layers.emplace_back(parseFile(files.back())).get("use")) {
    if (layers.size() == kDeepest) refuse(*use, "these mappings use each other in a circle");
    const std::string used = textIn(*use, "use");
    try {
      files.push_back(findMapping(used, fs::path(files.back()).parent_path(), shipped));
    } catch (const Error& error) {
      refuse(*use, error.what());
    }
  }
  return layers;
}

Format formatIn(const toml::node* node) {
  if (node == nullptr) return Format::None;
  const Words formats = {"log", "csv", "jsonl", "tshark"};
  const auto format = std::ranges::find(formats, textIn(*node, "format"));
  if (format == formats.end()) refuse(*node, R"(the format is "log", "csv", "jsonl" or "tshark")");
  return static_cast<Format>(format - formats.begin() + 1);
}

Words topKeys(Format format) {
  Words keys = {"format", "use", "nodes", "rename"};
  const auto add = [&](const Words& more) { keys.insert(keys.end(), more.begin(), more.end()); };
  if (format == Format::None) return keys;
  add({"rule", "time_unit", "time_format", "sorted", "repeats_within", "broadcast", "node_patterns", "link_addresses"});
  add(ruleKeys());
  if (format == Format::Log) add({"line"});
  if (format == Format::Csv) add({"columns"});
  if (format == Format::Tshark) add({"filter", "decode_as", "preferences"});
  return keys;
}

void checkTopKeys(const toml::table& top, Format format) {
  for (const char* key : {"rule", "line", "time", "event"}) {
    if (format != Format::None || !top.contains(key)) continue;
    refuse(*top.get(key), R"(say first what the mapping reads: format = "log", "csv", "jsonl" or "tshark")");
  }
  checkKeys(top, topKeys(format));
}

void readTiming(Layers layers, Mapping& mapping) {
  if (const toml::node* unit = lookUp(layers, "time_unit")) {
    mapping.timeUnit = textIn(*unit, "time_unit");
    if (!parseTimeUnit(mapping.timeUnit)) refuse(*unit, "time_unit is ns, us, ms, s, min, h or d");
  } else if (mapping.format == Format::Tshark && lookUp(layers, "time") == nullptr) {
    mapping.timeUnit = "s";
  }
  if (const toml::node* format = lookUp(layers, "time_format")) mapping.timeFormat = textIn(*format, "time_format");
  mapping.sorted = flagIn(lookUp(layers, "sorted"), "sorted");
  if (const toml::node* window = lookUp(layers, "repeats_within")) {
    mapping.repeatsWithin = parseTime(textIn(*window, "repeats_within")).value_or(-1);
    if (mapping.repeatsWithin < 0) refuse(*window, "repeats_within is a number of seconds, such as 0.5");
  }
}

void readTsharkArguments(Layers layers, Mapping& mapping) {
  mapping.tsharkPlace = mapping.files.front();
  for (const auto& [key, flag] : {std::pair("preferences", "-o"), {"decode_as", "-d"}, {"filter", "-Y"}}) {
    for (const toml::node* item : itemsIn(lookUp(layers, key))) {
      mapping.tsharkArguments.insert(mapping.tsharkArguments.end(), {flag, textIn(*item, key)});
      mapping.tsharkPlace = placeOf(*item);
    }
  }
}

/// TOML makes tables of an address with dots that has no quotes.
void readNodeTable(const std::string& prefix, const toml::table& table, NodeNames& nodes) {
  for (const auto& [key, node] : table) {
    const std::string name = prefix + std::string(key.str());
    if (node.is_table()) {
      readNodeTable(name + ".", *node.as_table(), nodes);
      continue;
    }
    const bool fits = node.is_integer() || (node.is_string() && !node.as_string()->get().empty());
    if (!fits) refuse(node, R"(write ADDRESS = NODE, as in "10.0.0.1" = "a"; a node's id is text or an integer)");
    nodes.table.try_emplace(name, textIn(node, name));
  }
}

void readNodes(Layers layers, NodeNames& nodes) {
  for (const toml::table& layer : layers) {
    readNodeTable("", tableIn(layer.get("nodes"), "nodes"), nodes);
    for (const toml::node* pattern : itemsIn(layer.get("node_patterns"))) {
      if (nodes.patterns.emplace_back(expressionIn(*pattern, "node_patterns"))->NumberOfCapturingGroups() != 1) {
        refuse(*pattern, "a node pattern has one group, which is the id; write any other as (?:…)");
      }
    }
  }
  nodes.linkAddresses = flagIn(lookUp(layers, "link_addresses"), "link_addresses");
  if (const toml::node* broadcast = lookUp(layers, "broadcast")) nodes.broadcast = textsIn(broadcast, "broadcast");
}

std::string newNameIn(const toml::node& node) {
  if (!node.is_string() || node.as_string()->get().empty())
    refuse(node, R"(write OLD = "NEW", with the new name in quotes)");
  return node.as_string()->get();
}

void readRenames(const toml::table& table, Renames& renames) {
  checkKeys(table, {"names", "fields", "node_fields"});
  for (const auto& [old, node] : tableIn(table.get("names"), "names")) {
    if (newNameIn(node) == kLinkTable) refuse(node, "the table \"link\" is built in, so nothing can take its name");
    renames.names.try_emplace(std::string(old.str()), newNameIn(node));
  }
  for (const auto& [key, node] : tableIn(table.get("fields"), "fields")) {
    if (!node.is_table()) {
      renames.fields.try_emplace({"", std::string(key.str())}, newNameIn(node));
      continue;
    }
    for (const auto& [old, inner] : *node.as_table()) {
      renames.fields.try_emplace({std::string(key.str()), std::string(old.str())}, newNameIn(inner));
    }
  }
  for (const std::string& name : textsIn(table.get("node_fields"), "node_fields")) renames.nodeFields.insert(name);
}

/// If `origin = 7` stayed while node 7 became "car", every rule that compares the two would go wrong in silence.
void checkNumberedNodes(Layers layers) {
  const auto namesFields = [](const toml::table& top) { return static_cast<bool>(top["rename"]["node_fields"]); };
  if (std::ranges::any_of(layers, namesFields)) return;
  for (const toml::table& layer : layers) {
    for (const auto& [key, node] : tableIn(layer.get("nodes"), "nodes")) {
      if (node.is_table() || !parseInteger(key.str())) continue;
      refuse(node,
             "a number in a field may be a node or not; list the fields and tables that hold nodes under [rename], as "
             R"(in node_fields = ["origin", "dst"], or write node_fields = [])");
    }
  }
}

}  // namespace
}  // namespace mapping_file

std::shared_ptr<const Mapping> loadMapping(const std::string& name, const std::string& shipped, bool isLive) {
  using namespace mapping_file;
  const auto mapping = std::make_shared<Mapping>();
  const std::vector<toml::table> layers = readLayers(name, shipped, mapping->files);
  mapping->isLive = isLive;
  mapping->format = formatIn(lookUp(layers, "format"));
  for (const toml::table& layer : layers) {
    checkTopKeys(layer, mapping->format);
    readRenames(tableIn(layer.get("rename"), "rename"), mapping->renames);
  }
  readNodes(layers, mapping->nodes);
  if (mapping->format == Format::None) {
    checkNumberedNodes(layers);
    if (!mapping->nodes.table.empty() || !mapping->renames.names.empty() || !mapping->renames.fields.empty())
      return mapping;
    refuse(layers.front(), "the mapping does nothing: it needs a format, [rename.names], [rename.fields] or [nodes]");
  }
  if (!isLive) readTiming(layers, *mapping);
  readTsharkArguments(layers, *mapping);
  mapping->columns = textsIn(lookUp(layers, "columns"), "columns");
  readRules(layers, *mapping);
  return mapping;
}

}  // namespace termos
