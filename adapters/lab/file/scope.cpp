#include "lab/file/scope.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "io/text.h"
#include "traces/mapping/toml_reading.h"
#include "traces/parsing/words.h"

namespace termos::lab {

std::string withoutUnit(const std::string& placeholder) {
  return placeholder.ends_with("_ms") ? placeholder.substr(0, placeholder.rfind('_')) : placeholder;
}

void Scope::addTexts(const campaign::Values& texts) {
  for (const auto& [name, text] : texts) entries_.emplace(name, Entry{text, std::nullopt});
}

void Scope::addVariables(const campaign::Values& variables, const std::string& folder) {
  for (const auto& [name, text] : variables) entries_.emplace(name, Entry{text, folder});
}

std::string Scope::fill(std::string_view pattern) const { return fillWithin(pattern, {}); }

std::string Scope::fillWithin(std::string_view pattern, const std::vector<std::string>& open) const {
  campaign::Values values;
  for (const std::string& name : campaign::placeholdersIn(pattern)) values.emplace(name, valueOf(name, open));
  return campaign::filled(pattern, values);
}

std::string Scope::valueOf(const std::string& name, std::vector<std::string> open) const {
  if (name == "here" && !open.empty()) return *entries_.at(open.back()).folder;
  if (has(name)) {
    const Entry& entry = entries_.at(name);
    if (!entry.folder) return entry.text;
    if (std::ranges::count(open, name) > 0) throw Error(fmt::format("the variable {} stands in its own value", name));
    open.push_back(name);
    return fillWithin(entry.text, open);
  }
  if (const std::string stem = withoutUnit(name); has(stem)) {
    const std::string text = valueOf(stem, open);
    if (const std::optional<double> seconds = parseNumber(text)) return fmt::format("{:.0f}", *seconds * 1000);
    throw Error(fmt::format("the variable {} must be a number of seconds, not \"{}\"", stem, text));
  }
  std::vector<std::string> known;
  for (const auto& [other, entry] : entries_) known.push_back(other);
  throw Error(fmt::format("there is no variable {0}{1} (write {{{{{0}}}}} for that very text); {2}", name,
                          open.empty() ? "" : ", which the value of " + open.back() + " has",
                          mapping_file::hintAt(name, known, "placeholders")));
}

}  // namespace termos::lab
