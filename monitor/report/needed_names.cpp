#include "report/needed_names.h"

#include <algorithm>
#include <ranges>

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
  NameGatherer(const Scenario& scenario, NeededNames& needs)
      : needs_(needs), formOfLabel_(scenario.labels.size()), binders_(scenario.variables.size()) {
    if (scenario.kind == ScenarioKind::Negative) addLastEvents(scenario.body, unwanted_);
    for (const Configuration& configuration : scenario.configurations) {
      for (const Constraint& constraint : configuration.constraints) visit(constraint);
    }
    visit(scenario.body);
  }

 private:
  static EventKind firstEventOf(const EventForm& form) {
    if (form.kind == EventForm::Kind::Action) return EventKind::Action;
    return form.kind == EventForm::Kind::Receive ? EventKind::Receive : EventKind::Send;
  }

  void needMessage(const std::string& name, EventKind kind, bool forbidden) {
    NeededNames::Message& message = needs_.messages[name];
    (forbidden ? message.forbiddenKinds : message.kinds).insert(kind);
  }

  void needDatum(const DatumName& datum, bool isGuard) {
    if (!datum.message && isAxis(datum.name)) {
      needs_.positions = true;
      needs_.positionsGuarded = needs_.positionsGuarded || isGuard;
      return;
    }
    needs_.data.insert(datum);
    if (isGuard) needs_.guarded.emplace(datum.message, datum.name);
  }

  void visit(const Constraint& constraint) {
    needs_.links =
        needs_.links || constraint.kind == Constraint::Kind::Link || constraint.kind == Constraint::Kind::NoLink;
    needs_.linkLabels.insert(constraint.labels.begin(), constraint.labels.end());
    if (constraint.kind == Constraint::Kind::Attribute) visit({constraint.pattern.name}, constraint.pattern.value);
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
    needMessage(form.name, firstEventOf(form), forbidden);
    if (!form.receivers.empty()) needMessage(form.name, EventKind::Receive, forbidden);
    if (form.label) formOfLabel_[*form.label] = &form;
    for (const Pattern& pattern : form.patterns) visit({pattern.name, form.name, firstEventOf(form)}, pattern.value);
    if (form.where) visit(*form.where);
  }

  /// The pattern `datum = value`.
  void visit(const DatumName& datum, const Expression& value) {
    needDatum(datum, false);
    if (value.kind == Expression::Kind::Variable && !binders_[value.index]) {
      binders_[value.index] = datum;
    } else {
      needs_.equations.push_back({datum, kindsShownBy(value), datumIn(value), value.span});
    }
    visit(value);
  }

  void visit(const Expression& expression) {
    using Kind = Expression::Kind;
    const Kind kind = expression.kind;
    if (kind == Kind::Field || kind == Kind::HasField) needDatum(fieldIn(expression), kind == Kind::HasField);
    if (kind == Kind::Attribute || kind == Kind::HasAttribute) needDatum({expression.name}, kind == Kind::HasAttribute);
    needs_.positions = needs_.positions || kind == Kind::Distance;
    needs_.links = needs_.links || kind == Kind::Neighbours;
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
        needs_.equations.push_back({*datum, members, std::nullopt, left.span});
      }
    } else if (operation == Operation::Equal || operation == Operation::NotEqual) {
      const auto [read, other] = datumIn(left) ? std::pair(&left, &right) : std::pair(&right, &left);
      if (const auto datum = datumIn(*read)) {
        needs_.equations.push_back({*datum, kindsShownBy(*other), datumIn(*other), other->span});
      }
    }
  }

  DatumName fieldIn(const Expression& read) const {
    const EventForm& form = *formOfLabel_[read.index];
    return {read.name, form.name, firstEventOf(form)};
  }

  std::optional<DatumName> datumIn(const Expression& expression) const {
    if (expression.kind == Expression::Kind::Field) return fieldIn(expression);
    if (expression.kind == Expression::Kind::Attribute) return DatumName{expression.name};
    return expression.kind == Expression::Kind::Variable ? binders_[expression.index] : std::nullopt;
  }

  static Kinds kindsShownBy(const Expression& expression) {
    using Kind = Expression::Kind;
    switch (expression.kind) {
      case Kind::Constant:
        return kindsOf(*expression.constant);
      case Kind::RoleId:
      case Kind::PeerOf:
        return kNodeKinds;
      case Kind::Distance:
        return kNumberKind;
      case Kind::Neighbours:
      case Kind::List:
        return kSetKind;
      case Kind::Variable:
      case Kind::Member:
      case Kind::Field:
      case Kind::Attribute:
      case Kind::TimeOf:
        return kAllKinds;
      case Kind::Apply:
        return resultKinds(expression.operation, kindsShownBy(expression.operands.front()),
                           expression.operands.size() > 1 ? kindsShownBy(expression.operands.back()) : kDataKinds);
      default:
        return kBooleanKind;
    }
  }

  NeededNames& needs_;
  std::set<const Statement*> unwanted_;
  std::vector<const EventForm*> formOfLabel_;
  std::vector<std::optional<DatumName>> binders_;  ///< By variable: the datum of its first pattern.
};

}  // namespace

NeededNames::NeededNames(const Scenario& scenario) {
  const NameGatherer gatherer(scenario, *this);
  if (scenario.ranges.empty()) return;
  // The file's ranges make the links, and their labels were checked when it was loaded.
  positions = positions || links;
  positionsGuarded = positionsGuarded && !links;
  linkLabels.clear();
  links = false;
}

bool NeededNames::awaitsEvents() const {
  return std::ranges::any_of(messages, [](const auto& message) { return !message.second.kinds.empty(); });
}

}  // namespace termos
