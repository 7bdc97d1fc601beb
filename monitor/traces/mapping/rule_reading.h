#pragma once

#include <span>

#include "traces/mapping/mapping.h"
#include "traces/mapping/toml_reading.h"

namespace termos::mapping_file {

/// A mapping's top table, and then those of the mappings that it uses.
using Layers = std::span<const toml::table>;

/// The first layer's that has the key, or null.
const toml::node* lookUp(Layers layers, std::string_view key);

std::shared_ptr<const re2::RE2> expressionIn(const toml::node& node, std::string_view key);

/// The keys that a rule takes. The top table takes them too, for all rules.
Words ruleKeys();

/// Fills in the mapping's lines, rules and inputs. Its format is set.
void readRules(Layers layers, Mapping& mapping);

}  // namespace termos::mapping_file
