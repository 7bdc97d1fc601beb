#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/symbols.h"
#include "language/scenario.h"

namespace termos {

/// An Expression with its names interned. Its constant points into that expression.
struct Formula {
  /// A part of a quantifier's body that does not depend on the member is computed once, when it is first reached.
  struct Hoisted {
    std::uint32_t slot = 0;   ///< Where the evaluator keeps its value.
    std::uint32_t depth = 0;  ///< The value holds for as long as the members of this many outer quantifiers do.
  };

  Expression::Kind kind = Expression::Kind::Constant;
  Operation operation = Operation::Equal;
  std::uint32_t index = 0;
  NameId name = NameId::None;
  Value constant;
  std::vector<Formula> operands;
  Span span;
  std::optional<Hoisted> hoisted;
};

/// What the value of one or more formulas depends on.
struct Reads {
  RoleSet roles = 0;        ///< Named in any way.
  RoleSet stateOf = 0;      ///< Whose attributes or position are read.
  RoleSet linksOf = 0;      ///< Whose neighbours are read.
  bool otherNodes = false;  ///< The state or links of a node that is no role are read.
  bool links = false;       ///< The neighbours of any node are read.
  bool distances = false;
  std::vector<NameId> attributes;
  std::vector<Variable> variables;
  std::vector<Label> labels;

  void add(const Formula& formula);
  bool state() const { return stateOf != 0 || linksOf != 0 || otherNodes; }
};

Formula compileFormula(const Expression& expression, Symbols& symbols);

/// Text that two formulas share only if they mean the same.
std::string identity(const Formula& formula);

}  // namespace termos
