#include "plan/names.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/event.h"

namespace termos {

std::string Names::owner() const {
  return scenario_.rules ? fmt::format("{}", static_cast<const void*>(scenario_.rules.get())) : "";
}

NameId Names::attribute(std::string_view name) {
  const bool written = std::ranges::any_of(rules(), [&](const StateRule& rule) {
    return !rule.key && std::ranges::count(rule.values, name, &Pattern::name) > 0;
  });
  return word(written ? std::string(name) + kPrivate + owner() : std::string(name));
}

NameId Names::table(std::string_view name) {
  std::string own = std::string(name) + kPrivate;
  if (name == kLinkTable) {
    for (const auto& [label, metres] : scenario_.ranges) own += fmt::format("{} {} ", indexOf(word(label)), metres);
    return word(own);
  }
  const bool written =
      std::ranges::any_of(rules(), [&](const StateRule& rule) { return rule.key && rule.key->name == name; });
  return written ? word(own + owner()) : word(name);
}

std::vector<std::string> Names::totals(std::optional<std::string_view> table) const {
  std::vector<std::string> names;
  for (const StateRule& rule : rules()) {
    const bool there = rule.key ? table == rule.key->name : !table;
    if (rule.write != StateRule::Write::Add || !there) continue;
    for (const Pattern& value : rule.values) {
      if (std::ranges::count(names, value.name) == 0) names.push_back(value.name);
    }
  }
  return names;
}

}  // namespace termos
