#pragma once

// Section 2 of the language, straight on the syntax tree.

#include <map>
#include <string>
#include <vector>

#include "checker/snapshots.h"
#include "language/syntax.h"

namespace termos::reference {

/// The node, by role.
using Cast = std::map<std::string, std::string>;

/// What the names in an expression stand for. A constant needs only `params`.
struct Environment {
  const Values* params = nullptr;
  const Cast* cast = nullptr;
  const Topology* topology = nullptr;
  Values variables;
  std::map<std::string, const Event*> labels;
  Values members;  ///< Of the enclosing quantifiers.
};

/// Throws EvaluationError.
Value evaluate(const syntax::Expression& expression, const Environment& environment);

/// Binds the variable if it is unbound, and else compares.
bool unify(Values& variables, const std::string& variable, const Value& value);

/// Binds variables as it goes, even if it then fails. Throws EvaluationError.
bool matchPatterns(const std::vector<syntax::Pattern>& patterns, const Values& fields, Environment& environment);

}  // namespace termos::reference
