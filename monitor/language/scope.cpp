#include "language/scope.h"

#include <fmt/format.h>

#include "language/walk.h"

namespace termos {

void checkDeclaredName(const syntax::Name& name, std::string_view what, Reporter& reporter) {
  if (name.text == "true" || name.text == "false" || name.text == "not" || (name.text == "any" && what == "role")) {
    reporter.error(name.span, fmt::format("a {} cannot be named '{}'", what, name.text),
                   "choose another name: this one would be read as the keyword");
  }
}

void reportDefinedTwice(const syntax::Name& name, std::string_view what, Span first, Reporter& reporter) {
  reporter.error(name.span, fmt::format("{} '{}' is defined twice", what, name.text),
                 fmt::format("rename or remove one; the first is on {}", reporter.describeLine(first, name.span)));
}

void NameScope::enter(const syntax::Scenario& scenario) {
  for (const syntax::Name& name : scenario.roles) {
    if (findRole(name.text)) {
      reportDefinedTwice(name, "role", std::ranges::find(scenario.roles, name.text, &syntax::Name::text)->span,
                         reporter_);
      continue;
    }
    declareRole(name);
  }
  forEachStatement(scenario.body, [&](const syntax::Statement& statement) {
    for (const syntax::Event& event : statement.events) {
      if (event.label) expectLabel(*event.label);
    }
  });
}

void NameScope::declareRole(const syntax::Name& name) {
  checkDeclaredName(name, "role", reporter_);
  if (roles_.size() == kMaxRoles) {
    reporter_.giveUp(name.span, fmt::format("a scenario has at most {} roles", kMaxRoles),
                     "use 'any', or a quantifier over neighbours(a), for the nodes that need no name");
  }
  if (findParam(name.text) != nullptr) {
    reporter_.warn(Lint::HiddenParam, name.span, fmt::format("role '{}' hides the param of that name", name.text),
                   "rename one of them");
  }
  roles_.push_back(name.text);
}

const OwnedValue* NameScope::findParam(const std::string& name) const {
  const auto found = file_.params.find(name);
  return found != file_.params.end() ? &found->second : nullptr;
}

std::optional<Role> NameScope::findRole(const std::string& name) const {
  const auto found = std::ranges::find(roles_, name);
  return found != roles_.end() ? std::optional(static_cast<Role>(found - roles_.begin())) : std::nullopt;
}

std::optional<Label> NameScope::findLabel(const std::string& name) const {
  const auto found = visibleLabels_.find(name);
  return found != visibleLabels_.end() ? std::optional(found->second.label) : std::nullopt;
}

Role NameScope::role(const syntax::Name& name) {
  if (const std::optional<Role> found = findRole(name.text)) return *found;
  if (name.text == "any") {
    reporter_.error(name.span, "'any' cannot stand here",
                    "it stands alone at one end of an arrow, with one role at the other: a -> any : n, any -> b : n");
  } else {
    reporter_.error(name.span, fmt::format("unknown role '{}'", name.text),
                    didYouMean(name.text, roles_, fmt::format("add it to 'roles', or use {}", listOf(roles_, "or"))));
  }
  return kUnresolved;
}

Label NameScope::label(const syntax::Name& name) {
  if (const std::optional<Label> found = findLabel(name.text)) return *found;
  if (const auto closed = closedLabels_.find(name.text); closed != closedLabels_.end()) {
    reporter_.error(name.span, fmt::format("label '{}' is local to {}", name.text, closed->second),
                    "read it in there; to carry a value further, bind a variable on every path: n(field = $v)");
  } else if (hasLabel(name.text)) {
    reporter_.error(name.span, fmt::format("label '{}' is not bound yet", name.text),
                    "a label can be read by its own event's filters, and by the steps after that event");
  } else {
    reporter_.error(name.span, fmt::format("unknown label '{}'", name.text),
                    didYouMean(name.text, visibleLabels(), fmt::format("name an earlier event: {} = ...", name.text)));
  }
  return kUnresolved;
}

Variable NameScope::variable(const syntax::Name& name) {
  const auto [entry, isNew] = variableNumbers_.emplace(name.text, static_cast<Variable>(variables_.size()));
  if (isNew) {
    checkRoom(variables_.size(), name, "variables");
    variables_.push_back(name.text);
    variableKinds_.push_back(0);
  }
  return entry->second;
}

Label NameScope::defineLabel(const syntax::Name& name) {
  checkRoom(labels_.size(), name, "labels");
  const Visible defined{static_cast<Label>(labels_.size()), name.span};
  labels_.push_back(name.text);
  if (const auto [entry, isNew] = visibleLabels_.emplace(name.text, defined); !isNew) {
    reportDefinedTwice(name, "label", entry->second.span, reporter_);
    entry->second = defined;
  }
  return defined.label;
}

void NameScope::closeLabels(std::size_t first, std::string_view localTo) {
  for (std::size_t label = first; label < labels_.size(); ++label) {
    if (visibleLabels_.erase(labels_[label]) > 0) closedLabels_[labels_[label]] = localTo;
  }
}

void NameScope::checkRoom(std::size_t used, const syntax::Name& name, std::string_view what) {
  if (used < kMaxBindings) return;
  reporter_.giveUp(name.span, fmt::format("a scenario has at most {} {}", kMaxBindings, what),
                   "remove those that nothing reads, or split the scenario");
}

}  // namespace termos
