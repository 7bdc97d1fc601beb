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

unsigned stateOf(NameId before, NameId now) {
  return static_cast<unsigned>(before != NameId::None) | static_cast<unsigned>(now != NameId::None) << 1U;
}

}  // namespace

struct Searcher::Walk {
  Searcher& searcher;
  const Level* end;
  Assignment& assignment;
  const Found* found;  ///< Null if solutions are only counted.
  std::uint64_t count = 0;

  bool isDistinct(const Level& level, Node node) const {
    for (const Role role : level.distinctFrom) {
      if (assignment.nodes[role] == node) return false;
    }
    return true;
  }

  void tryNode(const Level& level, Node node) {
    if (!isDistinct(level, node)) return;
    assignment.nodes[level.role] = node;
    if (!level.conditions.empty() && !searcher.meets(level.conditions, assignment)) return;
    descend(&level + 1);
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
      if ((level.table >> stateOf(change.before, change.now) & 1U) == 0) continue;
      if (!linkMeets(level.onLink, change.before, change.now)) continue;
      for (const auto& [node, other] : {std::pair(change.a, change.b), std::pair(change.b, change.a)}) {
        if (!isDistinct(level, other)) continue;
        assignment.nodes[level.other] = other;
        tryNode(level, node);
      }
    }
  }

  /// Pushes the peers whose links pass the level's tables. It has no branch on the data: half of them would be
  /// mispredicted.
  template <typename ThirdState>
  void pushPeers(const Level& level, std::span<const Adjacent> links, ThirdState thirdState) {
    std::vector<Node>& stack = searcher.candidates_;
    if (stack.size() < searcher.candidatesTop_ + links.size())
      stack.resize(2 * (searcher.candidatesTop_ + links.size()));
    Node* top = stack.data() + searcher.candidatesTop_;
    const unsigned table = level.table;
    const unsigned thirdTable = level.thirdTable;
    for (const Adjacent& link : links) {
      *top = link.peer;
      const bool labelled = level.onLink.empty() || linkMeets(level.onLink, link.before, link.now);
      top += table >> stateOf(link.before, link.now) & thirdTable >> thirdState(link.peer) &
             static_cast<unsigned>(labelled);
    }
    searcher.candidatesTop_ = static_cast<std::size_t>(top - stack.data());
  }

  void pushPeersBeside(const Level& level, std::span<const Adjacent> links, Node third) {
    constexpr std::uint8_t kItself = 4;  // No table has this bit.
    const std::span<const Adjacent> thirdLinks = searcher.links_->of(third);
    if (thirdLinks.size() > 8 * links.size()) {
      return pushPeers(level, links, [&](Node peer) -> unsigned {
        const Adjacent* link = searcher.links_->find(peer, third);
        return peer == third ? kItself : link != nullptr ? stateOf(link->before, link->now) : 0;
      });
    }
    std::uint8_t* marks = searcher.marks_.data();
    for (const Adjacent& link : thirdLinks) marks[indexOf(link.peer)] = stateOf(link.before, link.now);
    marks[indexOf(third)] = kItself;
    pushPeers(level, links, [marks](Node peer) { return marks[indexOf(peer)]; });
    for (const Adjacent& link : thirdLinks) marks[indexOf(link.peer)] = 0;
    marks[indexOf(third)] = 0;
  }

  void tryNeighbours(const Level& level) {
    const std::size_t first = searcher.candidatesTop_;
    const std::span<const Adjacent> links = searcher.links_->of(assignment.nodes[level.other]);
    if (level.third) {
      pushPeersBeside(level, links, assignment.nodes[*level.third]);
    } else {
      pushPeers(level, links, [](Node) { return 0U; });
    }
    const std::size_t last = searcher.candidatesTop_;
    if (found == nullptr && &level + 1 == end && level.conditions.empty() && level.distinctFrom.empty()) {
      count += last - first;
    } else {
      for (std::size_t i = first; i < last; ++i) tryNode(level, searcher.candidates_[i]);
    }
    searcher.candidatesTop_ = first;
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
    if (next == end) {
      ++count;
      if (found != nullptr) (*found)();
      return;
    }
    const Level& level = *next;
    switch (level.source) {
      case Source::Given:
        return tryNode(level, assignment.nodes[level.role]);
      case Source::Neighbours:
        return tryNeighbours(level);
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
  if (nodes_.changed().empty()) return;
  marks_.resize(nodes_.count());
  for (FactTable& fact : facts_) fact.refresh(nodes_, evaluator_);
}

void Searcher::commit(Time time) {
  for (FactTable& fact : facts_) fact.commit(time);
}

void Searcher::search(const SearchPlan& plan, Assignment& assignment, Found found) {
  if (!meets(plan.conditions, assignment)) return;
  assignment.free &= ~plan.target;
  Walk{*this, plan.levels.data() + plan.levels.size(), assignment, &found}.descend(plan.levels.data());
}

std::uint64_t Searcher::count(const SearchPlan& plan, Assignment& assignment) {
  Walk walk{*this, plan.levels.data() + plan.levels.size(), assignment, nullptr};
  if (meets(plan.conditions, assignment)) walk.descend(plan.levels.data());
  return walk.count;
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
