#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "language/reporter.h"
#include "language/scenario.h"

namespace termos {

/// Whether it reads nothing of a run, a match or one of the `depth` members around it. It may still fail.
bool isConstant(const Expression& expression, std::uint32_t depth = 0);

/// Whether a part of it has been refused. Such a part is a missing Constant.
bool isRefused(const Expression& expression);

/// Computes the constant expressions of one file, within a bound on the work.
class ConstantFolder {
 public:
  explicit ConstantFolder(Reporter& reporter) : reporter_(reporter) {}

  /// Replaces the expression by its value, if it is constant and has one. An evaluation error is left for the run.
  void fold(Expression& expression, std::uint32_t depth);
  /// Why a constant expression has no value.
  std::string whyNoValue(const Expression& expression);

 private:
  Value evaluate(const Expression& expression);
  Value evaluateByKind(const Expression& expression);
  Value evaluateOperands(const Expression& expression);
  Value evaluateConnective(const Expression& expression);
  Value evaluateQuantifier(const Expression& expression);
  /// The body of a quantifier, builder or Bind, for one value of its member.
  Value evaluateBody(const Expression& expression, Value member);
  Value evaluateCondition(const Expression& expression);

  Reporter& reporter_;
  Calculator calculator_;
  std::vector<Value> members_;
  std::size_t work_ = 0;
};

}  // namespace termos
