#pragma once

// Section 2 of the language, straight on the syntax tree.

#include <map>
#include <string>

#include "checker/declarations.h"

namespace termos::reference {

/// The node, by role.
using Cast = std::map<std::string, std::string>;

/// What the names in an expression stand for. A constant needs only `declared`.
struct Environment {
  const Declarations* declared = nullptr;
  const Cast* cast = nullptr;
  const Topology* topology = nullptr;
  Values variables;
  std::map<std::string, const Event*> labels;
  Values members;  ///< Of the enclosing quantifiers and builders, and a define's parameters.
};

/// Throws EvaluationError.
Value evaluate(const syntax::Expression& expression, const Environment& environment);

}  // namespace termos::reference
