#include "report/needed_names.h"

#include <algorithm>
#include <ranges>

#include "language/walk.h"
#include "plan/first_event.h"
#include "report/visible_kinds.h"

namespace termos {
namespace {

bool isAxis(const std::string& name) { return name == "x" || name == "y" || name == "z"; }

/// Adds the events whose coming completes the block: in a negative scenario, those that are never to happen.
void addLastEvents(const Block& block, std::set<const Statement*>& last) {
  using Kind = Statement::Kind;
  for (const Statement& statement : std::views::reverse(block)) {
    if (statement.kind == Kind::Assert || statement.kind == Kind::Check || statement.kind == Kind::Let) continue;
    last.insert(&statement);
    for (const Block& operand : statement.blocks) addLastEvents(operand, last);
    return;
  }
}

class NameGatherer {
 public:
  NameGatherer(const StateRule& rule, NeededNames& needs)
      : needs_(needs), formOfLabel_(1), binders_(rule.variableCount) {
    visit(rule.event, false);
    if (rule.key) visit(rule.key->value);
    for (const Pattern& value : rule.values) visit(value.value);
    if (rule.lifetime) visit(*rule.lifetime);
  }

  NameGatherer(const Scenario& scenario, NeededNames& needs)
      : needs_(needs), formOfLabel_(scenario.labels.size()), binders_(scenario.variables.size()) {
    if (scenario.kind == ScenarioKind::Negative) addLastEvents(scenario.body, unwanted_);
    for (const Configuration& configuration : scenario.configurations) {
      for (const Constraint& constraint : configuration.constraints) visit(constraint);
    }
    visit(scenario.body);
  }

 private:
  static DatumName rowField(const std::string& table, const std::string& name) { return {name, table, EventKind::Put}; }

  /// The fields of an update are those of the row, or the node's attributes.
  static DatumName fieldOf(const EventForm& form, const std::string& name) {
    if (form.kind != EventForm::Kind::Update) return {name, form.name, firstEventOf(form)};
    return form.key ? rowField(form.name, name) : DatumName{name};
  }

  void needMessage(const std::string& name, EventKind kind, bool forbidden) {
    NeededNames::Message& message = needs_.messages[name];
    (forbidden ? message.forbiddenKinds : message.kinds).insert(kind);
    needs_.awaitsEvents = needs_.awaitsEvents || !forbidden;
  }

  void needTable(const std::string& name) {
    if (name == kLinkTable) {
      needs_.links = true;
    } else {
      needs_.tables.insert(name);
    }
  }

  void needUpdates(const EventForm& form, bool forbidden) {
    needs_.awaitsEvents = needs_.awaitsEvents || !forbidden;
    if (form.key) {
      needTable(form.name);
      visit(form.key->value);
    } else {
      const std::string attribute = form.name == "position" ? "x" : form.name;
      needs_.updatedAttributes.insert(attribute);
      needDatum({attribute}, false);
    }
  }

  /// A link's label may be asked for through the table `link` too.
  void noteLabel(const DatumName& datum, const Expression& value) {
    const bool isText = value.kind == Expression::Kind::Constant && value.constant->kind() == Value::Kind::Text;
    if (isText && datum == rowField(std::string(kLinkTable), "label"))
      needs_.linkLabels.emplace(value.constant->asText());
  }

  void needDatum(const DatumName& datum, bool isGuard) {
    if (!datum.owner && isAxis(datum.name)) {
      needs_.positions = true;
      needs_.positionsGuarded = needs_.positionsGuarded || isGuard;
      return;
    }
    needs_.data.insert(datum);
    if (isGuard) needs_.guarded.insert(datum);
  }

  void visit(const Constraint& constraint) {
    needs_.links =
        needs_.links || constraint.kind == Constraint::Kind::Link || constraint.kind == Constraint::Kind::NoLink;
    needs_.linkLabels.insert(constraint.labels.begin(), constraint.labels.end());
    if (constraint.kind == Constraint::Kind::Attribute) visit({constraint.pattern.name}, constraint.pattern.value);
    if (constraint.kind == Constraint::Kind::Row) {
      needTable(constraint.key.name);
      visit(constraint.key.value);
      for (const Pattern& field : constraint.fields) visit(rowField(constraint.key.name, field.name), field.value);
    }
    visit(constraint.condition);
  }

  void visit(const Block& block) {
    for (const Statement& statement : block) {
      const bool forbidden = statement.kind == Statement::Kind::Without || unwanted_.contains(&statement);
      for (const std::string& name : statement.names) needs_.messages.try_emplace(name);
      for (const EventForm& form : statement.events) visit(form, forbidden);
      if (statement.kind == Statement::Kind::Receives) {
        needMessage(formOfLabel_[statement.index]->name, EventKind::Receive, forbidden);
      }
      for (const Expression& expression : statement.expressions) visit(expression);
      for (const Block& inner : statement.blocks) visit(inner);
    }
  }

  void visit(const EventForm& form, bool forbidden) {
    if (form.kind == EventForm::Kind::Update) {
      needUpdates(form, forbidden);
    } else {
      needMessage(form.name, firstEventOf(form), forbidden);
    }
    if (!form.receivers.empty()) needMessage(form.name, EventKind::Receive, forbidden);
    if (form.label) formOfLabel_[*form.label] = &form;
    for (const Pattern& pattern : form.patterns) visit(fieldOf(form, pattern.name), pattern.value);
    if (form.where) visit(*form.where);
  }

  /// The pattern `datum = value`.
  void visit(const DatumName& datum, const Expression& value) {
    needDatum(datum, false);
    noteLabel(datum, value);
    if (value.kind == Expression::Kind::Variable && !binders_[value.index]) {
      binders_[value.index] = datum;
    } else {
      needs_.equations.push_back({datum, visibleKinds(value), datumIn(value), writtenAt(value)});
    }
    visit(value);
  }

  void visit(const Expression& expression) {
    using Kind = Expression::Kind;
    const Kind kind = expression.kind;
    if (kind == Kind::Field || kind == Kind::HasField) needDatum(fieldIn(expression), kind == Kind::HasField);
    if (kind == Kind::Attribute || kind == Kind::HasAttribute) needDatum({expression.name}, kind == Kind::HasAttribute);
    const bool inRow = kind == Kind::RowField || kind == Kind::HasRowField;
    if (inRow) needDatum(rowField(expression.table, expression.name), kind == Kind::HasRowField);
    if (inRow || kind == Kind::HasRow || kind == Kind::Keys) needTable(expression.table);
    needs_.positions = needs_.positions || kind == Kind::Distance || kind == Kind::Bearing || kind == Kind::Inside;
    needs_.links = needs_.links || kind == Kind::Neighbours || kind == Kind::Connected || kind == Kind::Hops;
    if (kind == Kind::Apply) noteEquation(expression);
    for (const Expression& operand : expression.operands) visit(operand);
  }

  void noteEquation(const Expression& comparison) {
    const Expression& left = comparison.operands.front();
    const Expression& right = comparison.operands.back();
    const Operation operation = comparison.operation;
    if (operation == Operation::Includes || operation == Operation::Excludes) {
      Kinds members = left.constant->kind() == Value::Kind::Set ? 0 : kMemberKinds;
      if (members == 0)
        std::ranges::for_each(left.constant->asSet(), [&](Value member) { members |= kindsOf(member); });
      if (const auto datum = datumIn(right); datum && members != 0) {
        needs_.equations.push_back({*datum, members, std::nullopt, writtenAt(left)});
      }
    } else if (operation == Operation::Equal || operation == Operation::NotEqual) {
      const auto [read, other] = datumIn(left) ? std::pair(&left, &right) : std::pair(&right, &left);
      if (const auto datum = datumIn(*read)) {
        needs_.equations.push_back({*datum, visibleKinds(*other), datumIn(*other), writtenAt(*other)});
        if (operation == Operation::Equal) noteLabel(*datum, *other);
      }
    }
  }

  DatumName fieldIn(const Expression& read) const { return fieldOf(*formOfLabel_[read.index], read.name); }

  std::optional<DatumName> datumIn(const Expression& expression) const {
    if (expression.kind == Expression::Kind::Field) return fieldIn(expression);
    if (expression.kind == Expression::Kind::Attribute) return DatumName{expression.name};
    if (expression.kind == Expression::Kind::RowField) return rowField(expression.table, expression.name);
    return expression.kind == Expression::Kind::Variable ? binders_[expression.index] : std::nullopt;
  }

  NeededNames& needs_;
  std::set<const Statement*> unwanted_;
  std::vector<const EventForm*> formOfLabel_;
  std::vector<std::optional<DatumName>> binders_;  ///< By variable: the datum of its first pattern.
};

/// A rule may read what another writes, so each one that is added may call for more.
void addRules(std::span<const StateRule> rules, NeededNames& needs) {
  const auto isCalledFor = [&](const StateRule& rule) {
    return std::ranges::count(needs.rules, &rule) == 0 &&
           std::ranges::any_of(namesWrittenBy(rule), [&](const StateName& name) { return needs.reads(name); });
  };
  const bool awaitsEvents = needs.awaitsEvents;
  for (auto rule = rules.begin(); (rule = std::ranges::find_if(rules, isCalledFor)) != rules.end();) {
    needs.rules.push_back(&*rule);
    const NameGatherer gatherer(*rule, needs);
  }
  needs.awaitsEvents = awaitsEvents;
}

}  // namespace

NeededNames::NeededNames(const Scenario& scenario) {
  const NameGatherer gatherer(scenario, *this);
  addRules(rulesOf(scenario), *this);
  positionsGuarded = positionsGuarded && std::ranges::none_of(updatedAttributes, isAxis);
  if (scenario.ranges.empty()) return;
  // The file's ranges make the links, and give them their labels.
  positions = positions || links;
  positionsGuarded = positionsGuarded && !links;
  for (const LinkRange& range : scenario.ranges) linkLabels.erase(range.label);
  links = false;
}

bool NeededNames::isGuarded(const DatumName& datum) const {
  if (!datum.owner && updatedAttributes.contains(datum.name)) return false;
  // A guard on a message's send stands for its receive too.
  return std::ranges::any_of(guarded, [&](const DatumName& guard) {
    return guard.name == datum.name && guard.owner == datum.owner && guard.isInRow() == datum.isInRow();
  });
}

bool NeededNames::reads(const StateName& name) const {
  return name.isTable ? tables.contains(name.name) : data.contains({name.name});
}

}  // namespace termos
