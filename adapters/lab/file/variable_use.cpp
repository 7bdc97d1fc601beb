#include "lab/file/variable_use.h"

#include <fmt/core.h>

#include <utility>

#include "lab/news.h"
#include "language/suggest.h"

namespace termos::lab {
namespace {

void noteUses(std::string_view text, Names& names) {
  for (const std::string& name : campaign::placeholdersIn(text)) names.insert({name, withoutUnit(name)});
}

}  // namespace

Names variablesUsedIn(const toml::node* part) {
  Names names;
  if (part == nullptr) return names;
  if (part->is_string()) noteUses(part->as_string()->get(), names);
  if (const toml::array* items = part->as_array()) {
    for (const toml::node& item : *items) names.merge(variablesUsedIn(&item));
  }
  if (const toml::table* table = part->as_table()) {
    for (const auto& [key, value] : *table) names.merge(variablesUsedIn(&value));
  }
  return names;
}

Names variablesOfPrograms(const Settings& settings) {
  Names names;
  for (const auto& [name, program] : settings.programs) {
    for (const auto& [variable, value] : program.variables) names.insert(variable);
    for (const auto& [file, text] : program.files) noteUses(text, names);
    for (const std::vector<Words>* commands : {&program.setup, &program.daemons, &program.tasks}) {
      for (const Words& command : *commands) {
        for (const std::string& word : command) noteUses(word, names);
      }
    }
  }
  return names;
}

Names withIndirectUses(Names names, const Settings& settings) {
  std::vector<const Variables*> tables = {&settings.setVariables, &settings.variables};
  for (const auto& [id, node] : settings.nodes) tables.push_back(&node.variables);
  for (const auto& [name, program] : settings.programs) tables.push_back(&program.variables);
  for (std::size_t before = 0; std::exchange(before, names.size()) != names.size();) {
    for (const Variables* table : tables) {
      for (const auto& [name, value] : *table) {
        if (names.contains(name)) noteUses(value, names);
      }
    }
  }
  return names;
}

void checkAreUsed(const toml::node* variables, const Names& used) {
  for (const auto& [key, value] : mapping_file::tableIn(variables, "variables")) {
    const std::string name(key.str());
    if (used.contains(name)) continue;
    if (const std::optional<std::string> meant = likelyMeant(name, Words(used.begin(), used.end()))) {
      refuseAt(value, fmt::format("nothing uses the variable {}; did you mean {}?", name, *meant));
    }
    warn(fmt::format("{}: nothing uses the variable {}", placeOfSetting(value), name));
  }
}

}  // namespace termos::lab
