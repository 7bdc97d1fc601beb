#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "plan/names.h"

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
  NameId table = NameId::None;
  bool ofLinks = false;  ///< The table is the file's `link`.
  bool total = false;    ///< The attribute or field is one that the file adds to.
  std::span<const Corner> corners;
  std::optional<Span> call;

  /// Whether its last operand is a body, which has a Member of its own.
  bool hasBody() const { return kind >= Expression::Kind::ForAll && kind <= Expression::Kind::Bind; }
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
  std::vector<std::pair<Label, NameId>> fields;
  std::vector<NameId> tables;
  std::vector<NameId> rowFields;    ///< Of any of them.
  NameId linkTable = NameId::None;  ///< If it is one of them.
  bool paths = false;               ///< `connected` or `hops`.
  bool presence = false;            ///< `nodes()` or a closure.

  void add(const Formula& formula);
  void addTable(NameId table, bool ofLinks);
  bool network() const { return !tables.empty() || paths || presence; }
  bool state() const { return stateOf != 0 || linksOf != 0 || otherNodes || network(); }
};

Formula compileFormula(const Expression& expression, Names& names);

/// Text that two formulas share only if they mean the same.
std::string identity(const Formula& formula);

}  // namespace termos
