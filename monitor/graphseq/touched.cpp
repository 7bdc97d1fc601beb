// Which stored matches an instant's changes can affect.
//
// Matches are listed under their nodes. A changed fact or predicate touches the matches at its node. A changed link
// touches a fully bound match only if that has both ends, and a match with free roles if it has either. A match "roams"
// if a change at none of its bound nodes can move one of its fillings on. It is touched by every such change.

#include <algorithm>

#include "graphseq/graphseq.h"

namespace termos {

void GraphSeq::touch(Match& match) {
  if (std::exchange(match.visit, visit_) != visit_) touched_.push_back(&match);
}

void GraphSeq::touch(std::span<const MatchesByNode::Entry> entries) {
  for (const MatchesByNode::Entry& entry : entries) touch(*entry.match);
}

void GraphSeq::touch(std::span<const MatchesByNode::Entry> entries, Node alsoHolding) {
  for (const MatchesByNode::Entry& entry : entries) {
    if (!entry.mayAlsoHave(MatchesByNode::bitsOf(alsoHolding))) continue;
    if (std::ranges::count(entry.match->assignment.roles(), alsoHolding) > 0) touch(*entry.match);
  }
}

void GraphSeq::touchAtLinks() {
  for (const LinkChange& change : world_.links->changes()) {
    if (change.before == change.now) continue;
    if (touchedNodes_[indexOf(change.a)] == visit_ && touchedNodes_[indexOf(change.b)] == visit_) continue;
    touch(store_.withFreeRoles().at(change.a));
    touch(store_.withFreeRoles().at(change.b));
    const auto atA = store_.bound().at(change.a);
    const auto atB = store_.bound().at(change.b);
    if (atA.size() < atB.size()) {
      touch(atA, change.b);
    } else {
      touch(atB, change.a);
    }
  }
}

std::optional<std::uint32_t> GraphSeq::keyOf(const Assignment& assignment) const {
  const std::optional<Variable> variable = sequence_.parts.keyVariable;
  if (!variable || assignment.values[*variable]->isMissing()) return std::nullopt;
  return MatchesByNode::keyOf(*assignment.values[*variable]);
}

void GraphSeq::touchAt(Node node, Node alsoHolding, std::optional<std::uint32_t> key) {
  const std::uint32_t wanted = alsoHolding != node ? MatchesByNode::bitsOf(alsoHolding) : 0;
  for (const MatchesByNode* lists : {&store_.bound(), &store_.withFreeRoles()}) {
    for (const MatchesByNode::Entry& entry : lists->at(node)) {
      if (entry.mayAlsoHave(wanted) && key.value_or(entry.key) == entry.key) touch(*entry.match);
    }
  }
}

// Only a match in a gap waits for something to become true. The others must hear only of what was.

void GraphSeq::touchAtRows(const Atom& atom) {
  const Formula& key = atom.terms.front().value;
  const bool byKey = key.kind == Expression::Kind::Variable && key.index == sequence_.parts.keyVariable;
  for (const RowChange& change : world_.tables->find(atom.table)->changes()) {
    if ((!change.existed && !hasGaps_) || !change.differsIn(atom.reads.rowFields)) continue;
    const Row& row = *change.row;
    if (key.kind == Expression::Kind::Constant && key.constant != *row.key) continue;
    const Node other = key.kind == Expression::Kind::RoleId ? world_.nodes.find(*row.key) : row.node;
    if (other != Node::None)
      touchAt(row.node, other, byKey ? std::optional(MatchesByNode::keyOf(*row.key)) : std::nullopt);
  }
}

void GraphSeq::touchAtOutdated(const Answers& answers) {
  const RoleSet roles = answers.atom().reads.roles;
  Assignment asked = root_.assignment;
  for (const auto& [question, held] : answers.outdated()) {
    if (!held && !hasGaps_) continue;
    answers.assign(question, asked);
    if (roles != 0) {
      touchAt(asked.nodes[std::countr_zero(roles)], asked.nodes[std::bit_width(roles) - 1], keyOf(asked));
      continue;
    }
    for (Match& match : store_.all()) {
      if (match.stored && keyOf(asked).value_or(match.key) == match.key) touch(match);
    }
  }
}

void GraphSeq::findTouched() {
  touched_.clear();
  ++visit_;
  if (store_.count() == 0) return;
  touchedNodes_.resize(world_.nodes.count());
  const auto touchAtAll = [&](std::span<const Node> nodes) {
    for (const Node node : nodes) {
      if (std::exchange(touchedNodes_[indexOf(node)], visit_) == visit_) continue;
      touch(store_.bound().at(node));
      touch(store_.withFreeRoles().at(node));
    }
  };
  bool factsChanged = false;
  for (const FactTable& fact : searcher_.facts()) {
    touchAtAll(fact.changed());
    factsChanged = factsChanged || !fact.changed().empty();
  }
  for (const Predicate& predicate : searcher_.predicates()) touchAtAll(predicate.affected());
  for (const Answers& answers : searcher_.answers()) touchAtOutdated(answers);
  for (const Atom& atom : sequence_.parts.atoms) {
    if (atom.kind == Atom::Kind::Row && !atom.hasComputedKey()) touchAtRows(atom);
  }
  if (drawsLinks_) touchAtLinks();
  if (factsChanged || (roamsOnLinks_ && !world_.links->changes().empty())) {
    for (Match* match : store_.roaming()) touch(*match);
  }
}

}  // namespace termos
