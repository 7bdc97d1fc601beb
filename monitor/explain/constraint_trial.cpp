#include "explain/constraint_trial.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "language/walk.h"

namespace termos {
namespace {

using PartKind = ConstraintTrial::Part::Kind;

bool isNewVariable(const Formula& formula, const Assignment& candidate) {
  return formula.kind == Expression::Kind::Variable && candidate.values[formula.index]->isMissing();
}

}  // namespace

ConstraintTrial::ConstraintTrial(const Scenario& scenario, const Configuration& configuration, bool follows,
                                 Names& names)
    : scenario_(scenario), follows_(follows), funnel_{configuration.name, configuration.span.line} {
  if (follows) funnel_.hurdles.push_back({Hurdle::Kind::Presence, {configuration.span.line, "its nodes are present"}});
  for (const Constraint& constraint : configuration.constraints) addParts(constraint, names);
}

void ConstraintTrial::add(Part part, Quote quote) {
  Reads own;
  for (const Formula* formula : {&part.key, &part.formula}) {
    own.add(*formula);
    reads_.add(*formula);
  }
  part.roles |= own.roles;
  parts_.push_back(std::move(part));
  funnel_.hurdles.push_back({Hurdle::Kind::Constraint, std::move(quote)});
}

void ConstraintTrial::addParts(const Constraint& constraint, Names& names) {
  const Quote whole{constraint.span.line, quote(scenario_, constraint.span)};
  const auto withPattern = [&](const std::string& owner, const Pattern& pattern) {
    const Span value = writtenAt(pattern.value);
    return Quote{value.line, fmt::format("{}({} = {})", owner, pattern.name, quote(scenario_, value))};
  };
  Part part{.constraint = &constraint, .roles = only(constraint.role)};
  switch (constraint.kind) {
    case Constraint::Kind::Link:
    case Constraint::Kind::NoLink:
      part.kind = constraint.kind == Constraint::Kind::Link ? PartKind::Link : PartKind::NoLink;
      part.roles |= only(constraint.other);
      for (const std::string& label : constraint.labels) part.labels.push_back(names.word(label));
      return add(part, whole);
    case Constraint::Kind::Absent:
      absent_ |= part.roles;
      return add({PartKind::Absent, &constraint}, whole);
    case Constraint::Kind::Attribute:
      part.kind = PartKind::Attribute;
      part.name = reads_.attributes.emplace_back(names.attribute(constraint.pattern.name));
      part.formula = compileFormula(constraint.pattern.value, names);
      return add(part, withPattern(scenario_.roles[constraint.role], constraint.pattern));
    case Constraint::Kind::Where: {
      const Formula condition = compileFormula(constraint.condition, names);
      const char* opening = "where ";
      for (const Formula* conjunct : andParts(condition)) {
        Quote text = quoteOf(*conjunct, scenario_);
        text.text.insert(0, std::exchange(opening, "and "));
        add({.constraint = &constraint, .formula = *conjunct}, text);
      }
      return;
    }
    case Constraint::Kind::Row:
      break;
  }
  const std::string row = fmt::format("{}.{}[{}]", scenario_.roles[constraint.role], constraint.key.name,
                                      quote(scenario_, writtenAt(constraint.key.value)));
  part.kind = PartKind::Row;
  part.table = names.table(constraint.key.name);
  part.key = compileFormula(constraint.key.value, names);
  reads_.addTable(part.table, constraint.key.name == kLinkTable);
  add(part, {constraint.span.line, row});
  for (const Pattern& field : constraint.fields) {
    part.kind = PartKind::RowField;
    part.name = names.word(field.name);
    part.formula = compileFormula(field.value, names);
    add(part, withPattern(row, field));
  }
}

bool ConstraintTrial::readsLinks() const {
  return std::ranges::any_of(parts_, [](const Part& part) { return part.kind <= PartKind::NoLink; });
}

void ConstraintTrial::run(Assignment& candidate, const Setting& setting, Holds holds) {
  const Attempt attempt{candidate, setting, holds};
  if (areAllPresent(attempt)) tryFrom(0, attempt);
}

// A first configuration gives its free roles the nodes that are present. A later one is given all its nodes.
bool ConstraintTrial::areAllPresent(const Attempt& attempt) {
  const Assignment& candidate = attempt.candidate;
  const bool counts = follows_ && attempt.setting.counts;
  if (counts) ++funnel_.hurdles.front().tried;
  for (const Role role : rolesIn(firstRoles(candidate.roleCount) & ~absent_)) {
    const bool isFree = contains(candidate.free, role);
    if (isFree ? !follows_ : attempt.setting.tester.world().nodes.isPresent(candidate.nodes[role])) continue;
    const auto why = [&] {
      return fmt::format(fmt::runtime(isFree ? "no node came to be {}" : "{} had left"), scenario_.roles[role]);
    };
    if (counts) countRefusal(funnel_.hurdles.front(), attempt, kUnmeasuredGap, why);
    return false;
  }
  return true;
}

void ConstraintTrial::tryFrom(std::size_t place, const Attempt& attempt) {
  const Setting& setting = attempt.setting;
  const bool isPastAll = place == parts_.size();
  const RoleSet wanted = isPastAll ? (setting.bindsAll ? ~absent_ : 0) : parts_[place].roles;
  if (const RoleSet missing = wanted & attempt.candidate.free; missing != 0) {
    return bindRole(static_cast<Role>(std::countr_zero(missing)), place, attempt);
  }
  setting.allowance.spend(1);
  if (isPastAll) {
    funnel_.held += setting.counts ? 1 : 0;
    return attempt.holds(attempt.candidate);
  }
  Hurdle& hurdle = funnel_.hurdles[place + (follows_ ? 1 : 0)];
  hurdle.tried += setting.counts ? 1 : 0;
  test(place, attempt, [&](double gap, absl::FunctionRef<std::string()> why) {
    if (setting.counts) countRefusal(hurdle, attempt, gap, why);
  });
}

void ConstraintTrial::countRefusal(Hurdle& hurdle, const Attempt& attempt, double gap,
                                   absl::FunctionRef<std::string()> why) const {
  ++hurdle.refused;
  if (!hurdle.isNearer(gap)) return;
  hurdle.nearMiss = {attempt.setting.now,
                     describeBound(attempt.candidate, scenario_, attempt.setting.tester.world().nodes), why(), gap};
}

void ConstraintTrial::bindRole(Role role, std::size_t place, const Attempt& attempt) {
  const Setting& setting = attempt.setting;
  Assignment& candidate = attempt.candidate;
  setting.tester.world().checkAbandoned();
  const std::span<const Node> nodes = setting.tester.world().nodes.present();
  candidate.free &= ~only(role);
  for (std::size_t i = 0; i < nodes.size() && setting.allowance.spent() < setting.giveUpAt; ++i) {
    const Node node = nodes[(setting.firstNode + i) % nodes.size()];
    if (std::ranges::count(candidate.roles(), node) > 0) continue;
    candidate.nodes[role] = node;
    tryFrom(place, attempt);
  }
  candidate.nodes[role] = Node::None;
  candidate.free |= only(role);
}

void ConstraintTrial::goOnWith(Variable variable, Value value, std::size_t place, const Attempt& attempt) {
  attempt.candidate.values[variable] = OwnedValue(value);
  tryFrom(place + 1, attempt);
  attempt.candidate.values[variable].clear();
}

void ConstraintTrial::test(std::size_t place, const Attempt& attempt, Refused refused) {
  const Part& part = parts_[place];
  Tester& tester = attempt.setting.tester;
  const Nodes& nodes = tester.world().nodes;
  const Node node = attempt.candidate.nodes[part.constraint->role];
  switch (part.kind) {
    case PartKind::Link:
    case PartKind::NoLink:
      return testLink(place, attempt, refused);
    case PartKind::Row:
    case PartKind::RowField:
      return testRow(place, attempt, refused);
    case PartKind::Attribute:
      return testPattern(nodes.attribute(node, part.name), place, attempt, refused);
    case PartKind::Absent:
      if (node == Node::None || !nodes.isPresent(node)) return tryFrom(place + 1, attempt);
      return refused(kUnmeasuredGap, [] { return std::string("it is present"); });
    case PartKind::Condition:
      break;
  }
  const bool holds = tester.holds(part.formula, {attempt.candidate}, refused);
  attempt.setting.allowance.spend(1 + tester.evaluator().cellsRead().size());
  if (holds) tryFrom(place + 1, attempt);
}

void ConstraintTrial::testPattern(Value found, std::size_t place, const Attempt& attempt, Refused refused) {
  const Part& part = parts_[place];
  Tester& tester = attempt.setting.tester;
  if (isNewVariable(part.formula, attempt.candidate) && !found.isMissing() && !overflows(found)) {
    return goOnWith(part.formula.index, found, place, attempt);
  }
  const std::string_view name = Names::plain(tester.world().symbols.name(part.name));
  if (tester.matches(name, found, part.formula, {attempt.candidate}, refused)) tryFrom(place + 1, attempt);
}

void ConstraintTrial::testRow(std::size_t place, const Attempt& attempt, Refused refused) {
  const Part& part = parts_[place];
  Evaluator& evaluator = attempt.setting.tester.evaluator();
  const Table& table = *evaluator.world().tables->find(part.table);
  const Node node = attempt.candidate.nodes[part.constraint->role];
  if (isNewVariable(part.key, attempt.candidate)) {
    for (const Row* row : table.of(node)) {
      if (row->exists) goOnWith(part.key.index, *row->key, place, attempt);
    }
    if (std::ranges::any_of(table.of(node), &Row::exists)) return;
    return refused(kUnmeasuredGap, [] { return std::string("the table has no row"); });
  }
  const Value key = evaluator.evaluate(part.key, {attempt.candidate});
  if (key.isMissing()) return refused(kMissingGap, [&] { return evaluator.error(); });
  const Row* row = table.find(node, key);
  if (row == nullptr) return refused(kUnmeasuredGap, [&] { return "there is no row for " + formatValue(key); });
  if (part.kind == PartKind::Row) return tryFrom(place + 1, attempt);
  testPattern(row->field(part.name), place, attempt, refused);
}

void ConstraintTrial::testLink(std::size_t place, const Attempt& attempt, Refused refused) {
  const Part& part = parts_[place];
  const World& world = attempt.setting.tester.world();
  const Node one = attempt.candidate.nodes[part.constraint->role];
  const Node other = attempt.candidate.nodes[part.constraint->other];
  const Adjacent* link = world.links->find(one, other);
  const NameId label = link != nullptr ? link->now : NameId::None;
  bool passes = (label != NameId::None) == (part.kind == PartKind::Link) &&
                (part.labels.empty() || std::ranges::count(part.labels, label) > 0);
  if (const std::optional<Variable> variable = part.constraint->labelVariable; variable && passes) {
    const Value text = Value::text(world.symbols.name(label));
    if (attempt.candidate.values[*variable]->isMissing()) return goOnWith(*variable, text, place, attempt);
    passes = *attempt.candidate.values[*variable] == text;
  }
  if (passes) return tryFrom(place + 1, attempt);

  const double metres = std::sqrt(squaredDistance(world.nodes.position(one), world.nodes.position(other)));
  const bool isMeasured = !scenario_.ranges.empty() && !std::isnan(metres);
  const double unmeasured = label != NameId::None ? kUnmeasuredGap : kMissingGap;
  refused(isMeasured ? gapToRanges(part, metres) : unmeasured, [&] {
    const std::string what =
        label == NameId::None ? "they have no link" : fmt::format("their link is `{}`", world.symbols.name(label));
    if (isMeasured) return fmt::format("{}, at {:.6g} m", what, metres);
    return scenario_.ranges.empty() ? what : what + ", since one has no position";
  });
}

double ConstraintTrial::gapToRanges(const Part& part, double metres) const {
  if (part.kind == PartKind::NoLink) return scenario_.ranges.back().metres - metres;
  const std::vector<std::string>& labels = part.constraint->labels;
  double gap = kUnmeasuredGap;
  double from = 0;
  for (const LinkRange& range : scenario_.ranges) {
    if (labels.empty() || std::ranges::count(labels, range.label) > 0) {
      gap = std::min(gap, std::max({from - metres, metres - range.metres, 0.0}));
    }
    from = range.metres;
  }
  return gap;
}

}  // namespace termos
