#pragma once

// A misspelt name makes a rule hold for nothing, so the names that scenarios use are compared with the input's.

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "report/needed_names.h"

namespace termos {

/// Names as text, in an order that does not depend on how the input was read.
struct ShownNames {
  /// The kinds of value that each field or attribute has had.
  using Data = std::map<std::string, Kinds>;

  ShownNames() = default;
  ShownNames(const SeenNames& seen, const Symbols& symbols);

  std::map<std::string, std::map<EventKind, Data>> messages;
  Data attributes;
  std::set<std::string> linkLabels;
  bool positions = false;
};

/// A way in which the input does not fit a scenario.
struct Misfit {
  enum class Kind : std::uint8_t {
    UnseenMessage,
    UnseenName,    ///< A field, attribute, link or position that the scenario relies on: its silence proves nothing.
    GuardedName,   ///< One that it guards with `has`, but that looks misspelt.
    UnequalKinds,  ///< An equation that can never hold.
  };

  Kind kind;
  std::string text;
};

/// For each scenario, its misfits.
std::vector<std::vector<Misfit>> findMisfits(std::span<const Scenario> scenarios, const ShownNames& shown);

}  // namespace termos
