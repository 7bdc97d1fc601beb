#pragma once

// A misspelt name makes a rule hold for nothing, so the names that scenarios use are compared with the input's.

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "report/remarks.h"

namespace termos {

/// Names as text, in an order that does not depend on how the input was read.
struct ShownNames {
  /// The kinds of value that each field or attribute has had.
  using Data = std::map<std::string, Kinds>;

  ShownNames() = default;
  ShownNames(const SeenNames& seen, const Symbols& symbols);

  /// The fields of the datum's message or table, or the attributes. Null if that message or table never came.
  const Data* beside(const DatumName& datum) const;
  bool has(const StateName& name) const;
  /// Whether an event came for one of the rules that write the name.
  bool feeds(std::span<const StateRule* const> rules, const StateName& written) const;

  std::map<std::string, std::map<EventKind, Data>> messages;
  Data attributes;
  std::map<std::string, Data> tables;
  std::set<std::string> linkLabels;
  bool positions = false;
};

/// What the scenario reads of the names that its file writes.
std::set<StateName> writtenNamesIn(const NeededNames& needs);

/// For each scenario, the ways in which the input does not fit it.
std::vector<std::vector<Finding>> findMisfits(std::span<const Scenario> scenarios, const ShownNames& shown);

/// Whether it is something that the scenario relies on, so that its silence proves nothing.
bool blinds(const Finding& misfit);

}  // namespace termos
