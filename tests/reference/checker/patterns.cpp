#include "checker/patterns.h"

namespace termos::reference {
namespace {

bool isSimple(const syntax::Expression& value) {
  using Kind = syntax::Expression::Kind;
  return value.kind == Kind::Literal || value.kind == Kind::Name || value.kind == Kind::Variable;
}

}  // namespace

bool unify(Values& variables, const std::string& variable, const Value& value) {
  return variables.try_emplace(variable, value).first->second == value;
}

bool matchValue(const syntax::Expression& pattern, const Value& value, Environment& environment) {
  if (pattern.kind == syntax::Expression::Kind::Variable) return unify(environment.variables, pattern.name.text, value);
  return value == evaluate(pattern, environment);
}

bool matchPatterns(const std::vector<syntax::Pattern>& patterns, const Values& fields, Environment& environment) {
  for (const bool simple : {true, false}) {
    for (const auto& [name, value] : patterns) {
      if (isSimple(value) != simple) continue;
      if (!fields.contains(name.text) || !matchValue(value, fields.at(name.text), environment)) return false;
      readable(fields.at(name.text));  // a total that overflows equals no value, and no variable can take it
    }
  }
  return true;
}

Event::Kind firstEventOf(const syntax::Event& form) {
  if (form.kind == syntax::Event::Kind::Action) return Event::Kind::Action;
  if (form.kind == syntax::Event::Kind::Update) return Event::Kind::Update;
  return form.kind == syntax::Event::Kind::Receive ? Event::Kind::Receive : Event::Kind::Send;
}

bool matchForm(const syntax::Event& form, const Event& event, Environment& environment) {
  const Cast& cast = *environment.cast;
  if (event.kind != firstEventOf(form) || event.node != cast.at(form.role.text) || event.name != form.name.text ||
      event.key.has_value() != form.key.has_value()) {
    return false;
  }
  if (form.kind == syntax::Event::Kind::Message && event.peer) {
    if (form.receivers.size() != 1 || *event.peer != cast.at(form.receivers[0].text)) return false;
  }
  if (form.label) environment.labels[form.label->text] = &event;
  if (form.key && !matchValue(*form.key, *event.key, environment)) return false;
  return matchPatterns(form.patterns, event.fields, environment) &&
         (!form.where || asBoolean(evaluate(*form.where, environment)));
}

}  // namespace termos::reference
