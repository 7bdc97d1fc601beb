#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "language/constants.h"
#include "language/scope.h"

namespace termos {

struct KindedExpression {
  Expression expression;
  Kinds kinds = kAllKinds;
};

/// Resolves the names in expressions, checks their kinds and folds their constants.
class ExpressionResolver {
 public:
  ExpressionResolver(NameScope& scope, ConstantFolder& folder, Reporter& reporter)
      : scope_(scope), folder_(folder), reporter_(reporter) {}

  KindedExpression resolve(const syntax::Expression& written);
  /// `user` names what needs it, for messages: "'check'", "a guard".
  Expression resolveAs(Kinds wanted, const syntax::Expression& written, std::string_view user);
  /// A duration that is not seen to be negative.
  Expression resolveTimer(const syntax::Expression& written, std::string_view user);
  /// In the order of evaluation.
  std::vector<Pattern> resolvePatterns(const std::vector<syntax::Pattern>& written);

  /// Missing, and reported, unless the expression has been folded. It points into the expression.
  Value constantOf(const Expression& expression, std::string_view user);
  std::optional<Duration> resolveConstantDuration(const syntax::Expression& written, std::string_view user);

  /// Notes that a variable can take a value of these kinds at `place`.
  void bind(Variable variable, Kinds kinds, Span place);

 private:
  KindedExpression resolveUnfolded(const syntax::Expression& written);
  KindedExpression resolveName(const syntax::Name& name);
  KindedExpression resolveAccess(const syntax::Expression& written);
  KindedExpression resolveCall(const syntax::Expression& written);
  KindedExpression resolveHas(const syntax::Expression& argument);
  KindedExpression resolveLabelCall(const syntax::Expression& written);
  KindedExpression resolveOperator(const syntax::Expression& written);
  KindedExpression resolveApply(Operation operation, const syntax::Expression& written);
  KindedExpression resolveOperandsAs(Kinds wanted, const syntax::Expression& written, Expression::Kind kind,
                                     Kinds result);
  KindedExpression resolveQuantifier(const syntax::Expression& written);
  std::optional<std::uint32_t> findMember(const std::string& name) const;

  NameScope& scope_;
  ConstantFolder& folder_;
  Reporter& reporter_;
  std::vector<std::string> members_;  ///< Of the enclosing quantifiers, outermost first.
};

}  // namespace termos
