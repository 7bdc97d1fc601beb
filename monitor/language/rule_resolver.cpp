// Resolves `on` rules. Each has a scope of its own, with one role and at most one label.

#include <fmt/format.h>

#include "language/expression_resolver.h"
#include "language/resolver.h"

namespace termos {
namespace {

void refuseOtherNodes(const syntax::StateRule& written, Reporter& reporter) {
  const syntax::Event& event = written.event;
  if (event.kind == syntax::Event::Kind::Message) {
    reporter.error(event.span, "'on' takes a single event, and a message to a role is two",
                   fmt::format("take its send, '{0} -> any : {2}', or its receive, 'any -> {1} : {2}'; "
                               "peer(label) gives the other node",
                               event.role.text, event.receivers[0].text, event.name.text));
  } else if (written.role.text != event.role.text) {
    reporter.error(
        written.role.span,
        fmt::format("this writes at '{}', but the event happens at '{}'", written.role.text, event.role.text),
        fmt::format("a rule writes only at its event's node: write '{0}' here, and name another node in a "
                    "key, as in {0}.table[$other]",
                    event.role.text));
  }
}

StateRule resolveRule(const syntax::StateRule& written, const FileContext& context) {
  refuseOtherNodes(written, context.reporter);
  NameScope scope(context.names, context.reporter);
  scope.declareRole(written.event.role);
  for (const syntax::Name& receiver : written.event.receivers) {
    // The rule is refused already. This keeps the name from being reported as unknown too.
    if (receiver.text != "any" && !scope.findRole(receiver.text)) scope.declareRole(receiver);
  }
  if (written.event.label) scope.expectLabel(*written.event.label);
  ExpressionResolver expressions(scope, context.folder, context.reporter);
  // The two trees list the writes in the same order.
  StateRule rule{.event = expressions.resolveEvent(written.event),
                 .write = static_cast<StateRule::Write>(written.write),
                 .span = written.span};
  rule.variableCount = scope.variables().size();
  if (written.key) rule.key = {written.key->name.text, expressions.resolveKey(written.key->value)};
  const bool adds = rule.write == StateRule::Write::Add;
  for (const syntax::Pattern& pattern : written.values) {
    const std::string_view user = adds ? "'add'" : written.key ? "a row's field" : "an attribute";
    rule.values.push_back(
        {pattern.name.text, expressions.resolveAs(adds ? kNumberKind : kDataKinds, pattern.value, user)});
  }
  if (written.lifetime) rule.lifetime = expressions.resolveTimer(*written.lifetime, "'for'");
  return rule;
}

}  // namespace

std::vector<StateRule> resolveRules(const FileContext& context) {
  std::vector<StateRule> rules;
  rules.reserve(context.file.rules.size());
  for (const syntax::StateRule& written : context.file.rules) rules.push_back(resolveRule(written, context));
  return rules;
}

}  // namespace termos
