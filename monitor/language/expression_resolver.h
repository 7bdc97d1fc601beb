#pragma once

#include <optional>
#include <set>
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

/// The names in it that nothing in it binds.
std::set<std::string> freeNames(const syntax::Expression& expression);

/// Resolves the names in expressions, checks their kinds, replaces the calls of defines and folds constants.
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
  /// A key that is matched, and so may bind a variable.
  Pattern resolveKeyPattern(std::string table, const syntax::Expression& written);
  Expression resolveKey(const syntax::Expression& written);
  EventForm resolveEvent(const syntax::Event& written);
  /// Reports what is wrong with it whatever its arguments are. False if anything is.
  bool checkDefine(const syntax::Function& define);

  /// Missing, and reported, unless the expression has been folded. It points into the expression.
  Value constantOf(const Expression& expression, std::string_view user);
  std::optional<Duration> resolveConstantDuration(const syntax::Expression& written, std::string_view user);

  /// Notes that a variable can take a value of these kinds at `place`.
  void bind(Variable variable, Kinds kinds, Span place);

 private:
  /// A member, or a parameter of the define whose body is being resolved.
  struct Local {
    std::string name;
    KindedExpression value;
  };

  /// The call, outside any define, that led to the body being resolved.
  struct Call {
    const syntax::Expression* written = nullptr;
    bool refused = false;
  };

  KindedExpression resolveUnfolded(const syntax::Expression& written);
  KindedExpression resolveName(const syntax::Name& name);
  KindedExpression resolveAccess(const syntax::Expression& written);
  /// What stands before the dot of an attribute or a table.
  std::optional<Expression> resolveOwner(const syntax::Name& owner);
  KindedExpression resolveRow(const syntax::Expression& written, Expression::Kind kind, Kinds result);
  KindedExpression resolveOperator(const syntax::Expression& written);
  KindedExpression resolveApply(Operation operation, const syntax::Expression& written);
  KindedExpression resolveOperandsAs(Kinds wanted, const syntax::Expression& written, Expression::Kind kind,
                                     Kinds result);
  KindedExpression resolveIf(const syntax::Expression& written);
  KindedExpression resolveQuantifier(const syntax::Expression& written);

  // In expression_calls.cpp.
  KindedExpression resolveCall(const syntax::Expression& written);
  bool checkArgumentCount(const syntax::Expression& call, std::size_t wanted, std::string_view form);
  KindedExpression resolveHas(const syntax::Expression& argument);
  KindedExpression resolveKeys(const syntax::Expression& argument);
  KindedExpression resolveInside(const syntax::Expression& written);
  KindedExpression resolveLabelCall(const syntax::Expression& written);

  // In expression_defines.cpp.
  KindedExpression expand(const syntax::Expression& call, const syntax::Function& define);
  void checkExpansionDepth(const syntax::Expression& call);
  void countExpansion(const Expression& part);

  /// Takes the next depth, until `depth_` is set back.
  KindedExpression newMember(const std::string& name, Kinds kinds);
  const Local* findLocal(const std::string& name) const;
  /// A define is checked before it is called, so what is wrong in its body during a call is the call's fault.
  void refuse(Span span, std::string message, std::string help);

  NameScope& scope_;
  ConstantFolder& folder_;
  Reporter& reporter_;
  std::vector<Local> locals_;  ///< Outermost first.
  std::uint32_t depth_ = 0;    ///< How many members there are around this point, the callers' included.
  std::size_t level_ = 0;      ///< How many expressions.
  bool inDefine_ = false;
  Call* call_ = nullptr;
};

}  // namespace termos
