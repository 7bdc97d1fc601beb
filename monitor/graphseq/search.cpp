#include "graphseq/search.h"

#include <algorithm>
#include <cmath>

#include "plan/roles.h"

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

/// In place of what stateOf gives: no LinkTable has this bit.
constexpr unsigned kRuledOut = 4;

unsigned stateOf(NameId before, NameId now) {
  return static_cast<unsigned>(before != NameId::None) | static_cast<unsigned>(now != NameId::None) << 1U;
}

}  // namespace

/// One search in progress. `descend` takes a level's candidates from its source, and `tryNode` tests one and goes a
/// level deeper.
struct Searcher::Walk {
  Searcher& searcher;
  std::span<const Level> levels;
  Assignment& assignment;
  const Found* found;  ///< Null if solutions are only counted.
  std::size_t firstSeed = 0;
  std::size_t enough = SIZE_MAX;
  std::optional<std::size_t> pausedAt;
  const Atom* erring = nullptr;
  std::uint64_t count = 0;

  void run(const SearchPlan& plan) {
    if (!searcher.meets(plan.conditions, assignment, erring)) return;
    assignment.free &= ~plan.target;
    descend(levels.data());
  }

  bool isLast(const Level& level) const { return &level == &levels.back(); }

  bool isDistinct(const Level& level, Node node) const {
    for (const Role role : level.distinctFrom) {
      if (assignment.nodes[role] == node) return false;
    }
    return true;
  }

  void tryNode(const Level& level, Node node) {
    if (!isDistinct(level, node)) return;
    assignment.nodes[level.role] = node;
    proceed(level);
  }

  void proceed(const Level& level) {
    if (level.conditions.empty()) return descend(&level + 1);
    const Atom* const outer = erring;
    if (searcher.meets(level.conditions, assignment, erring)) descend(&level + 1);
    erring = outer;
  }

  /// At the first level, this is where a search pauses and goes on.
  template <typename Candidate, typename Try>
  void forEach(const Level& level, std::span<const Candidate> candidates, Try attempt) {
    const bool isFirst = &level == levels.data();
    for (std::size_t i = isFirst ? firstSeed : 0; i < candidates.size() && !searcher.gaveUp_; ++i) {
      if (isFirst && count >= enough) {
        pausedAt = i;
        return;
      }
      searcher.world_.checkAbandoned();
      attempt(candidates[i]);
    }
  }

  void tryEach(const Level& level, std::span<const Node> nodes) {
    forEach(level, nodes, [&](Node node) { tryNode(level, node); });
  }

  void tryChangedLinks(const Level& level) {
    forEach(level, searcher.world_.links->changes(), [&](const LinkChange& change) {
      if ((level.table >> stateOf(change.before, change.now) & 1U) == 0) return;
      if (!linkMeets(level.onLink, change.before, change.now)) return;
      for (const auto& [node, other] : {std::pair(change.a, change.b), std::pair(change.b, change.a)}) {
        if (!isDistinct(level, other)) continue;
        assignment.nodes[level.other] = other;
        tryNode(level, node);
      }
    });
  }

  /// Room for this many more candidates on the stack.
  Node* reserve(std::size_t more) {
    std::vector<Node>& stack = searcher.candidates_;
    if (stack.size() < searcher.candidatesTop_ + more) stack.resize(2 * (searcher.candidatesTop_ + more));
    return stack.data() + searcher.candidatesTop_;
  }

  /// Drops the candidates from `first` on for which the bound is certainly false. It has no branch on a comparison.
  void applyBound(const Bound& bound, std::size_t first) {
    const Value limit = searcher.evaluator_.evaluate(*bound.limit, {assignment});
    if (!limit.isNumber() || std::abs(limit.asReal()) >= kExactInDouble) return;
    const double sign = bound.isUpper ? 1 : -1;
    const double edge = bound.isStrict ? sign * limit.asReal() : std::nextafter(sign * limit.asReal(), HUGE_VAL);
    Node* const stack = searcher.candidates_.data();
    std::size_t kept = first;
    for (const Node node : std::span(stack + first, stack + searcher.candidatesTop_)) {
      const Value value = searcher.world_.nodes.attribute(node, bound.attribute);
      stack[kept] = node;
      kept += static_cast<std::size_t>(!value.isNumber() || sign * value.asReal() < edge);
    }
    searcher.candidatesTop_ = kept;
  }

  /// Tries the candidates from `first` to the top of the stack, and pops them.
  void tryStacked(const Level& level, std::size_t first) {
    for (const Bound& bound : level.bounds) {
      if (searcher.candidatesTop_ > first) applyBound(bound, first);
    }
    const std::size_t last = searcher.candidatesTop_;
    searcher.world_.checkAbandoned();
    if (found == nullptr && isLast(level) && erring == nullptr && level.conditions.empty() &&
        level.distinctFrom.empty()) {
      count += last - first;
    } else if (!searcher.gaveUp_) {
      for (std::size_t i = first; i < last; ++i) tryNode(level, searcher.candidates_[i]);
    }
    searcher.candidatesTop_ = first;
  }

  /// Pushes the peers whose links pass the level's tables. It has no branch on the data: half of them would be
  /// mispredicted. It sets a bit for each instead, 64 links at a time.
  template <typename ThirdState>
  void pushPeers(const Level& level, std::span<const Adjacent> links, ThirdState thirdState) {
    Node* top = reserve(links.size());
    const unsigned table = level.table;
    const unsigned thirdTable = level.thirdTable;
    for (std::size_t first = 0; first < links.size(); first += 64) {
      const std::span<const Adjacent> some = links.subspan(first, std::min<std::size_t>(64, links.size() - first));
      std::uint64_t passed = 0;
      for (std::size_t i = some.size(); i-- > 0;) {
        passed =
            2 * passed + (table >> stateOf(some[i].before, some[i].now) & thirdTable >> thirdState(some[i].peer) & 1U);
      }
      for (; passed != 0; passed &= passed - 1) {
        const Adjacent& link = some[std::countr_zero(passed)];
        if (level.onLink.empty() || linkMeets(level.onLink, link.before, link.now)) *top++ = link.peer;
      }
    }
    searcher.candidatesTop_ = static_cast<std::size_t>(top - searcher.candidates_.data());
  }

  /// The same, where the level also asks about each peer's link to `third`. Marking the third's peers first makes that
  /// one read for each, unless the third has so many links that searching its list is quicker.
  void pushPeersBeside(const Level& level, std::span<const Adjacent> links, Node third) {
    const std::span<const Adjacent> thirdLinks = searcher.world_.links->of(third);
    if (thirdLinks.size() > 8 * links.size()) {
      return pushPeers(level, links, [&](Node peer) -> unsigned {
        const Adjacent* link = searcher.world_.links->find(peer, third);
        return peer == third ? kRuledOut : link != nullptr ? stateOf(link->before, link->now) : 0;
      });
    }
    std::uint8_t* marks = searcher.marks_.data();
    for (const Adjacent& link : thirdLinks) marks[indexOf(link.peer)] = stateOf(link.before, link.now);
    marks[indexOf(third)] = kRuledOut;
    pushPeers(level, links, [marks](Node peer) { return marks[indexOf(peer)]; });
    for (const Adjacent& link : thirdLinks) marks[indexOf(link.peer)] = 0;
    marks[indexOf(third)] = 0;
  }

  void tryNeighbours(const Level& level) {
    const std::size_t first = searcher.candidatesTop_;
    const std::span<const Adjacent> links = searcher.world_.links->of(assignment.nodes[level.other]);
    if (level.third) {
      pushPeersBeside(level, links, assignment.nodes[*level.third]);
    } else if (level.sieve != nullptr) {
      const std::uint32_t* keys = searcher.facts_[level.sieve->fact].keys().data();
      const std::uint32_t wanted = FactTable::keyOf(*assignment.values[level.sieve->variable.value_or(0)]);
      pushPeers(level, links, [&](Node peer) { return keys[indexOf(peer)] == wanted ? 0U : kRuledOut; });
    } else {
      pushPeers(level, links, [](Node) { return 0U; });
    }
    tryStacked(level, first);
  }

  std::span<const Node> fewestMembers(const Level& level) const {
    const auto size = [&](std::uint32_t fact) { return searcher.facts_[fact].members().size(); };
    return searcher.facts_[std::ranges::min(level.facts, {}, size)].members();
  }

  void tryWithValue(const Level& level, FactId fact, Value value) {
    const std::span<const Node> members = fewestMembers(level);
    const std::span<const Node> equal = searcher.facts_[fact].membersWith(value);
    tryEach(level, equal.size() <= members.size() ? equal : members);
  }

  void tryNear(const Level& level) {
    Predicate& predicate = *searcher.predicateOf_[level.atom->id];
    if (!predicate.isNearerThan(fewestMembers(level).size())) return tryEach(level, fewestMembers(level));
    const std::span<const Grid::Near> near = predicate.near(assignment.nodes[level.lookup->other]);
    const std::size_t first = searcher.candidatesTop_;
    std::ranges::transform(near, reserve(near.size()), &Grid::Near::node);
    searcher.candidatesTop_ += near.size();
    tryStacked(level, first);
  }

  void tryLookedUp(const Level& level) {
    const Lookup& lookup = *level.lookup;
    if (lookup.kind == Lookup::Kind::Near) return tryNear(level);
    const Value probe = searcher.evaluator_.evaluate(lookup.probe, {assignment});
    if (probe.isMissing()) {
      // No node can fit, but the error must be counted if one would otherwise.
      if (!searcher.evaluator_.roleLacksAttribute()) tryEach(level, fewestMembers(level));
    } else if (lookup.kind == Lookup::Kind::SameValue) {
      tryWithValue(level, lookup.fact, probe);
    } else if (const Node node = searcher.world_.nodes.find(probe); node != Node::None) {
      tryNode(level, node);
    }
  }

  void tryRow(const Level& level, const Row* row) {
    if (row != nullptr && searcher.rows_.fits(*row, level.row, level.bound, assignment)) proceed(level);
  }

  void tryChangedRows(const Level& level) {
    forEach(level, searcher.world_.tables->find(level.atom->table)->changes(), [&](const RowChange& change) {
      if (change.differsIn(level.atom->reads.rowFields)) tryRow(level, change.row);
    });
  }

  void tryOutdated(const Level& level) {
    const Answers& answers = *searcher.answersOf_[level.atom->id];
    forEach(level, answers.outdated(), [&](const Outdated& outdated) {
      answers.assign(outdated.question, assignment);
      proceed(level);
    });
  }

  void descend(const Level* next) {
    if (next == levels.data() + levels.size()) {
      if (erring != nullptr) return searcher.countError(*erring, assignment);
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
      case Source::SameVariable:
        return tryWithValue(level, level.atom->fact, *assignment.values[level.atom->variable.value_or(0)]);
      case Source::LookedUp:
        return tryLookedUp(level);
      case Source::ChangedFact:
        return tryEach(level, searcher.facts_[level.facts.front()].changed());
      case Source::ChangedLinks:
        return tryChangedLinks(level);
      case Source::AffectedNodes:
        return tryEach(level, searcher.predicateOf_[level.atom->id]->affected());
      case Source::Outdated:
        return tryOutdated(level);
      case Source::ChangedRows:
        return tryChangedRows(level);
      case Source::OneRow:
        return tryRow(level, searcher.rows_.only(*level.atom, assignment, searcher.evaluator_));
      case Source::Rows:
        return forEach(level, searcher.rows_.candidates(level, assignment),
                       [&](const Row* row) { tryRow(level, row); });
    }
  }
};

Searcher::Searcher(const SequencePlan& sequence, const World& world)
    : world_(world),
      freeAtFirst_(sequence.stages.front().free),
      evaluator_(world),
      predicateOf_(sequence.parts.atoms.size()),
      answersOf_(sequence.parts.atoms.size()),
      rows_(world),
      errors_(sequence.parts.atoms.size()) {
  for (const FactPlan& fact : sequence.parts.facts) facts_.emplace_back(fact, sequence.roleCount, world);
  RoleSet everAbsent = 0;
  for (const StagePlan& stage : sequence.stages) everAbsent |= stage.absent;
  for (const Atom& atom : sequence.parts.atoms) {
    if (atom.isRemembered()) answersOf_[atom.id] = &answers_.emplace_back(atom, world);
    if (atom.kind != Atom::Kind::Predicate || atom.isRemembered()) continue;
    predicateOf_[atom.id] = &predicates_.emplace_back(atom, sequence.roleCount, contains(everAbsent, atom.role), world);
  }
}

void Searcher::refresh(Time now) {
  now_ = now;
  marks_.resize(world_.nodes.count());
  for (const bool guarded : {false, true}) {
    for (FactTable& fact : facts_) {
      if (fact.plan().guards.empty() != guarded) fact.refresh(evaluator_, facts_);
    }
  }
  for (Predicate& predicate : predicates_) predicate.refresh(evaluator_);
  for (Answers& answers : answers_) answers.refresh(evaluator_);
  rows_.refresh();
}

void Searcher::commit(Time time) {
  for (FactTable& fact : facts_) fact.commit(time);
}

std::optional<std::size_t> Searcher::searchFrom(std::size_t seed, std::size_t enough, const SearchPlan& plan,
                                                Assignment& assignment, Found found) {
  Walk walk{*this, plan.levels, assignment, &found, seed, enough};
  walk.run(plan);
  return walk.pausedAt;
}

std::uint64_t Searcher::count(const SearchPlan& plan, Assignment& assignment) {
  Walk walk{*this, plan.levels, assignment, nullptr};
  walk.run(plan);
  return walk.count;
}

bool Searcher::test(const SearchPlan& plan, Assignment& assignment) {
  const Atom* erring = nullptr;
  if (!meets(plan.conditions, assignment, erring)) return false;
  if (erring != nullptr) countError(*erring, assignment);
  return erring == nullptr;
}

void Searcher::countError(const Atom& atom, const Assignment& assignment) {
  errors_[atom.id].add(world_.nodes.id(assignment.nodes[atom.role]), now_, [&] {
    evaluator_.test(atom.formula, {assignment});
    return evaluator_.error();
  });
}

bool Searcher::meets(const std::vector<Condition>& conditions, Assignment& assignment, const Atom*& erring) {
  for (const Condition& condition : conditions) {
    const std::optional<bool> met = meets(condition, assignment);
    if (met == false) return false;
    if (!met && (erring == nullptr || condition.atom->id < erring->id)) erring = condition.atom;
  }
  return true;
}

inline std::optional<bool> Searcher::meets(const Condition& condition, Assignment& assignment) {
  const Atom& atom = *condition.atom;
  if (atom.isPair()) {
    const Adjacent* link = world_.links->find(assignment.nodes[atom.role], assignment.nodes[atom.other]);
    const NameId before = link != nullptr ? link->before : NameId::None;
    const NameId now = link != nullptr ? link->now : NameId::None;
    if (atom.variable) return meetsWithVariable(condition, assignment, labelValue(before), labelValue(now));
    return isMet(condition, fits(atom, before), fits(atom, now));
  }
  if (atom.kind == Atom::Kind::Predicate) {
    Answers* answers = answersOf_[atom.id];
    return answers != nullptr ? answers->test(assignment, evaluator_)
                              : predicateOf_[atom.id]->test(assignment, evaluator_);
  }
  if (atom.kind == Atom::Kind::Row) {
    const Row* row = rows_.only(atom, assignment, evaluator_);
    return row != nullptr && rows_.fits(*row, condition, atom.roles, assignment);
  }
  const FactTable::Entry& fact = facts_[atom.fact].of(assignment.nodes[atom.role]);
  if (atom.variable) {
    // A role that was left free is filled for a window that opened earlier, with the value as it came.
    const bool isLate = condition.when == When::Both && !fact.changed && contains(freeAtFirst_, atom.role);
    return meetsWithVariable(condition, assignment, *fact.before, isLate ? *fact.before : *fact.now);
  }
  if (fact.errsNow) [[unlikely]] {
    // An erring fact is false, so it meets a condition that wants it false. Where it is wanted true, and would be but
    // for the error, the search goes on to see whether the error is to be counted.
    if (condition.negated) return true;
    const bool wouldBeMet = isMet(condition, !fact.before->isMissing() || fact.erredBefore, true);
    if (condition.when != When::Before && wouldBeMet) return std::nullopt;
  }
  const bool absent = atom.kind == Atom::Kind::Absent;
  return isMet(condition, fact.before->isMissing() == absent, fact.now->isMissing() == absent);
}

bool Searcher::meetsWithVariable(const Condition& condition, Assignment& assignment, Value before, Value now) {
  OwnedValue& value = assignment.values[condition.atom->variable.value_or(0)];
  if (condition.binds) {
    value.assign(condition.when == When::Before ? before : now);
    if (value->isMissing()) return false;
  }
  return isMet(condition, condition.when != When::Now && before == *value,
               condition.when != When::Before && now == *value);
}

Value Searcher::labelValue(NameId label) const {
  return label == NameId::None ? Value() : Value::text(world_.symbols.name(label));
}

Time Searcher::since(const Atom& atom, const Assignment& assignment) const {
  const Node node = assignment.nodes[atom.role];
  if (!atom.isPair()) return facts_[atom.fact].of(node).since;
  if (atom.kind == Atom::Kind::NoLink) return world_.links->lostAt(node, assignment.nodes[atom.other]);
  const LinkDates& dates = world_.links->datesOf(*world_.links->find(node, assignment.nodes[atom.other]));
  return atom.labels.empty() && !atom.variable ? dates.linkedSince : dates.labelSince;
}

}  // namespace termos
