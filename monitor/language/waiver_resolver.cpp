// Resolves waivers. A waiver has the params and defines of its own file, and the roles and variables of its scenario.

#include <fmt/format.h>

#include "language/conditions.h"
#include "language/expression_resolver.h"
#include "language/resolver.h"
#include "language/walk.h"

namespace termos {
namespace {

void refuseInWaiver(Span span, Reporter& reporter) {
  reporter.error(span, fmt::format("a waiver cannot read '{}'", reporter.brief(span)),
                 "it reads only the ids of the scenario's roles, its $variables, and params; to waive by a field or an "
                 "attribute, bind it to a variable in the scenario");
}

void checkWaiverVariable(const syntax::Name& name, const Scenario& scenario, Reporter& reporter) {
  if (std::ranges::count(scenario.variables, name.text) > 0) return;
  std::vector<std::string> known;
  for (const std::string& variable : scenario.variables) known.push_back('$' + variable);
  reporter.error(
      name.span, fmt::format("scenario '{}' has no variable ${}", scenario.name, name.text),
      didYouMean('$' + name.text, known,
                 known.empty() ? "it has no variables, so use its roles" : "it has " + listOf(known, "and")));
}

/// Refuses what the expression resolver would let through, or would give the wrong advice on.
bool checkWaiverNames(const syntax::Expression& condition, const Scenario& scenario, const FileContext& context) {
  using Kind = syntax::Expression::Kind;
  const std::size_t errorsBefore = context.reporter.errorCount();
  forEachPart(condition, [&](const syntax::Expression& part) {
    const std::string& name = part.name.text;
    const bool readsLabel =
        part.kind == Kind::Call && (name == "time" || name == "peer") && !context.names.defines.contains(name);
    if (readsLabel || part.kind == Kind::Access || part.kind == Kind::Row || part.kind == Kind::RowField) {
      refuseInWaiver(part.span, context.reporter);
    }
    if (part.kind == Kind::Variable) checkWaiverVariable(part.name, scenario, context.reporter);
  });
  return context.reporter.errorCount() == errorsBefore;
}

/// The smallest part that reads the state and stands in the waiver's own text.
const Expression& stateReadIn(const Expression& expression) {
  const auto operand = std::ranges::find_if(expression.operands, readsState);
  return expression.call || operand == expression.operands.end() ? expression : stateReadIn(*operand);
}

}  // namespace

Waiver resolveWaiver(const syntax::Waiver& written, const Scenario& scenario, const FileContext& context) {
  Waiver waiver{.reason = written.reason,
                .condition = {.constant = OwnedValue(Value::boolean(true))},
                .path = context.file.source->path,
                .line = written.span.line};
  if (!written.condition || !checkWaiverNames(*written.condition, scenario, context)) return waiver;

  NameScope scope(context.names, context.reporter);
  for (const std::string& role : scenario.roles) scope.declareRole({role, written.scenario.span});
  for (const std::string& variable : scenario.variables) scope.variable({variable, written.scenario.span});
  waiver.condition = ExpressionResolver(scope, context.folder, context.reporter)
                         .resolveAs(kBooleanKind, *written.condition, "'where'");
  if (readsState(waiver.condition)) refuseInWaiver(writtenAt(stateReadIn(waiver.condition)), context.reporter);
  return waiver;
}

}  // namespace termos
