#include "graphseq/search.h"

#include <algorithm>

namespace termos {
namespace {

using Source = Level::Source;

/// Whether a condition is met, given whether its atom held before and holds now.
bool isMet(const Condition& condition, bool before, bool now) {
  const auto wanted = static_cast<unsigned>(condition.when);
  const unsigned held = static_cast<unsigned>(before) | static_cast<unsigned>(now) << 1U;
  return ((held & wanted) == wanted) != condition.negated;
}

bool fits(const Atom& atom, NameId label) {
  if (!atom.labels.empty()) return std::ranges::find(atom.labels, label) != atom.labels.end();
  return (label == NameId::None) == (atom.kind == Atom::Kind::NoLink);
}

bool linkMeets(const std::vector<Condition>& conditions, NameId before, NameId now) {
  return std::ranges::all_of(conditions, [&](const Condition& condition) {
    return isMet(condition, fits(*condition.atom, before), fits(*condition.atom, now));
  });
}

}  // namespace

struct Searcher::Walk {
  Searcher& searcher;
  const Level* end;
  Assignment& assignment;
  Found found;

  bool isDistinct(const Level& level, Node node) const {
    return std::ranges::none_of(level.distinctFrom, [&](Role role) { return assignment.nodes[role] == node; });
  }

  void tryNode(const Level& level, Node node) {
    if (!isDistinct(level, node)) return;
    assignment.nodes[level.role] = node;
    if (searcher.meets(level.conditions, assignment)) descend(&level + 1);
  }

  void tryEach(const Level& level, std::span<const Node> nodes) {
    for (const Node node : nodes) {
      if (searcher.abandoned_) return;
      tryNode(level, node);
    }
  }

  void tryChangedLinks(const Level& level) {
    for (const LinkChange& change : searcher.links_->changes()) {
      if (searcher.abandoned_) return;
      if (!linkMeets(level.onLink, change.before, change.now)) continue;
      for (const auto& [node, other] : {std::pair(change.a, change.b), std::pair(change.b, change.a)}) {
        if (!isDistinct(level, other)) continue;
        assignment.nodes[level.other] = other;
        tryNode(level, node);
      }
    }
  }

  /// A node may come twice.
  void tryChangedNodes(const Level& level) {
    tryEach(level, searcher.nodes_.changed());
    if (!level.linkEnds) return;
    for (const LinkChange& change : searcher.links_->changes()) {
      tryNode(level, change.a);
      tryNode(level, change.b);
    }
  }

  std::span<const Node> fewestMembers(const Level& level) const {
    const auto size = [&](std::uint32_t fact) { return searcher.facts_[fact].members().size(); };
    return searcher.facts_[std::ranges::min(level.facts, {}, size)].members();
  }

  void descend(const Level* next) {
    if (next == end) return found();
    const Level& level = *next;
    switch (level.source) {
      case Source::Given:
        return tryNode(level, assignment.nodes[level.role]);
      case Source::Neighbours:
        for (const Adjacent& link : searcher.links_->of(assignment.nodes[level.other])) {
          if (linkMeets(level.onLink, link.before, link.now)) tryNode(level, link.peer);
        }
        return;
      case Source::Members:
        return tryEach(level, fewestMembers(level));
      case Source::ChangedFact:
        return tryEach(level, searcher.facts_[level.facts.front()].changed());
      case Source::ChangedLinks:
        return tryChangedLinks(level);
      case Source::ChangedNodes:
        return tryChangedNodes(level);
    }
  }
};

Searcher::Searcher(const SequencePlan& sequence, const Symbols& symbols, const Nodes& nodes, const Links* links)
    : symbols_(symbols), nodes_(nodes), links_(links), evaluator_(symbols, nodes, links) {
  for (const FactPlan& fact : sequence.parts.facts) facts_.emplace_back(fact, sequence.roleCount);
}

void Searcher::refresh() {
  for (FactTable& fact : facts_) fact.refresh(nodes_, evaluator_);
}

void Searcher::commit(Time time) {
  for (FactTable& fact : facts_) fact.commit(time);
}

void Searcher::search(const SearchPlan& plan, Assignment& assignment, Found found) {
  if (!meets(plan.conditions, assignment)) return;
  assignment.free &= ~plan.target;
  Walk{*this, plan.levels.data() + plan.levels.size(), assignment, found}.descend(plan.levels.data());
}

bool Searcher::meets(const std::vector<Condition>& conditions, Assignment& assignment) {
  return std::ranges::all_of(conditions, [&](const Condition& condition) { return meets(condition, assignment); });
}

bool Searcher::meets(const Condition& condition, Assignment& assignment) {
  const Atom& atom = *condition.atom;
  if (atom.isPair()) {
    const Adjacent* link = links_->find(assignment.nodes[atom.role], assignment.nodes[atom.other]);
    const NameId before = link != nullptr ? link->before : NameId::None;
    const NameId now = link != nullptr ? link->now : NameId::None;
    if (atom.variable) return meetsWithVariable(condition, assignment, labelValue(before), labelValue(now));
    return isMet(condition, fits(atom, before), fits(atom, now));
  }
  if (atom.kind == Atom::Kind::Predicate) return evaluator_.test(atom.formula, {assignment}) == true;
  const FactTable::Entry& fact = facts_[atom.fact].of(assignment.nodes[atom.role]);
  if (atom.variable) return meetsWithVariable(condition, assignment, *fact.before, *fact.now);
  const bool absent = atom.kind == Atom::Kind::Absent;
  return isMet(condition, fact.before->isMissing() == absent, fact.now->isMissing() == absent);
}

bool Searcher::meetsWithVariable(const Condition& condition, Assignment& assignment, Value before, Value now) {
  OwnedValue& value = assignment.values[condition.atom->variable.value_or(0)];
  if (condition.binds) {
    value = OwnedValue(condition.when == When::Before ? before : now);
    if (value->isMissing()) return false;
  }
  return isMet(condition, before == *value, now == *value);
}

Value Searcher::labelValue(NameId label) const {
  return label == NameId::None ? Value() : Value::text(symbols_.name(label));
}

Time Searcher::since(const Atom& atom, const Assignment& assignment) const {
  const Node node = assignment.nodes[atom.role];
  if (!atom.isPair()) return facts_[atom.fact].of(node).since;
  if (atom.kind == Atom::Kind::NoLink) return links_->lostAt(node, assignment.nodes[atom.other]);
  const Adjacent* link = links_->find(node, assignment.nodes[atom.other]);
  return atom.labels.empty() && !atom.variable ? link->linkedSince : link->labelSince;
}

}  // namespace termos
