#pragma once

#include <optional>
#include <vector>

#include "plan/listener.h"

namespace termos {

/// An `on` rule, compiled.
struct RulePlan {
  struct Written {
    NameId name = NameId::None;  ///< Of the attribute, or of the row's field.
    Formula value;
  };

  const StateRule* rule = nullptr;
  Listener listener;
  NameId table = NameId::None;  ///< None if it writes attributes.
  Formula key;
  std::vector<Written> values;
  std::optional<Formula> lifetime;
  std::vector<NameId> totals;  ///< If it adds to a row: all the fields that the file adds to that table.
  Reads reads;                 ///< Of the write.
  Quote quote;
};

/// The rules of the scenario's file, which has some.
std::vector<RulePlan> compileRules(const Scenario& scenario, Names& names);

}  // namespace termos
