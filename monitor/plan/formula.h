#pragma once

#include <string>
#include <vector>

#include "core/symbols.h"
#include "language/scenario.h"

namespace termos {

/// An Expression with its names interned. Its constant points into the scenario.
struct Formula {
  Expression::Kind kind = Expression::Kind::Constant;
  Operation operation = Operation::Equal;
  std::uint32_t index = 0;
  NameId name = NameId::None;
  Value constant;
  std::vector<Formula> operands;
  Span span;
};

/// What the value of one or more formulas depends on.
struct Reads {
  RoleSet roles = 0;        ///< Named in any way.
  RoleSet stateOf = 0;      ///< Whose attributes or position are read.
  RoleSet linksOf = 0;      ///< Whose neighbours are read.
  bool otherNodes = false;  ///< The state or links of a node that is no role are read.
  bool links = false;       ///< Of any node.
  std::vector<NameId> attributes;
  std::vector<Variable> variables;
  std::vector<Label> labels;

  void add(const Formula& formula);
  bool topology() const { return stateOf != 0 || linksOf != 0 || otherNodes; }
};

Formula compileFormula(const Expression& expression, Symbols& symbols);

/// Text that two formulas share only if they mean the same.
std::string identity(const Formula& formula);

}  // namespace termos
