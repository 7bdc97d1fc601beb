#include <fmt/format.h>

#include <map>
#include <set>

#include "language/checks.h"
#include "language/walk.h"

namespace termos {
namespace {

using WrittenRule = syntax::StateRule;

/// An attribute or a table: each has names of its own.
struct Target {
  bool isTable = false;
  std::string_view name;

  std::string describe() const { return fmt::format("{} '{}'", isTable ? "table" : "attribute", name); }
  friend auto operator<=>(const Target&, const Target&) = default;
};

/// The names of the table or the attributes that it writes.
std::vector<const syntax::Name*> namesWrittenBy(const WrittenRule& rule) {
  if (rule.key) return {&rule.key->name};
  std::vector<const syntax::Name*> names;
  for (const syntax::Pattern& value : rule.values) names.push_back(&value.name);
  return names;
}

void checkRuleReads(const StateRule& rule, Reporter& reporter) {
  std::set<Variable> bound;
  const auto read = [&](const Expression& expression) {
    forEachPart(expression, [&](const Expression& part) {
      if (part.kind != Expression::Kind::Variable || !bound.insert(part.index).second) return;
      reporter.error(
          part.span, fmt::format("{} is not bound here", reporter.brief(part.span)),
          fmt::format("bind it first in the rule's event, with a pattern (field = {})", reporter.brief(part.span)));
    });
  };
  for (const Pattern* pattern : patternsOf(rule.event)) {
    if (pattern->value.kind == Expression::Kind::Variable) bound.insert(pattern->value.index);
    read(pattern->value);
  }
  if (rule.event.where) read(*rule.event.where);
  if (rule.key) read(rule.key->value);
  for (const Pattern& value : rule.values) read(value.value);
  if (rule.lifetime) read(*rule.lifetime);
}

void checkWrite(const WrittenRule& rule, Reporter& reporter) {
  if (rule.write == WrittenRule::Write::Add && rule.values.empty()) {
    reporter.error(rule.key->name.span, "this 'add' adds nothing",
                   "give it a number to add after the key: (count = 1)");
  }
  std::set<std::string_view> fields;
  for (const syntax::Pattern& value : rule.values) {
    const std::string& name = value.name.text;
    if (!fields.insert(name).second) {
      reporter.error(value.name.span, fmt::format("'{}' is written twice here", name), "give it one value");
    } else if (!rule.key && (name == "position" || name == "x" || name == "y" || name == "z")) {
      reporter.error(value.name.span, fmt::format("a rule cannot write '{}'", name),
                     "positions come only from the input: choose another name");
    }
  }
  if (rule.key && rule.key->name.text == "link") {
    reporter.error(rule.key->name.span, "a rule cannot write the table 'link'",
                   "it follows the node's links by itself: choose another name");
  }
}

void checkWritesAgree(const std::vector<WrittenRule>& rules, Reporter& reporter) {
  std::map<Target, const WrittenRule*> firstWriters;
  std::set<Target> put;
  for (const WrittenRule& rule : rules) {
    for (const syntax::Name* name : namesWrittenBy(rule)) {
      const Target target{rule.key.has_value(), name->text};
      if (rule.write != WrittenRule::Write::Erase) put.insert(target);
      const WrittenRule& first = *firstWriters.emplace(target, &rule).first->second;
      if ((first.write == WrittenRule::Write::Add) == (rule.write == WrittenRule::Write::Add)) continue;
      reporter.error(name->span,
                     fmt::format("{} is written both with 'add' and with 'put' or 'erase'; the other is on {}",
                                 target.describe(), reporter.describeLine(first.span, rule.span)),
                     "use two names; to let a total fall again, write 'add ... for 10s' or add a negative number");
    }
  }
  for (const WrittenRule& rule : rules) {
    if (rule.write == WrittenRule::Write::Erase && !put.contains({true, rule.key->name.text})) {
      reporter.error(rule.key->name.span, fmt::format("no rule of this file puts a row in '{}'", rule.key->name.text),
                     "a rule can erase only what a rule has put: add that rule, or mend the table's name");
    }
    const Target updated{rule.event.key.has_value(), rule.event.name.text};
    const auto writer = firstWriters.find(updated);
    if (rule.event.kind != syntax::Event::Kind::Update || writer == firstWriters.end()) continue;
    reporter.error(rule.event.name.span,
                   fmt::format("a rule cannot follow the updates of {}, which the rule of {} writes",
                               updated.describe(), reporter.describeLine(writer->second->span, rule.span)),
                   "rules could set each other off for ever: use the event that causes the write");
  }
}

}  // namespace

void checkRules(const std::vector<syntax::StateRule>& written, const std::vector<StateRule>& rules,
                Reporter& reporter) {
  for (const StateRule& rule : rules) checkRuleReads(rule, reporter);
  for (const WrittenRule& rule : written) checkWrite(rule, reporter);
  checkWritesAgree(written, reporter);
}

}  // namespace termos
