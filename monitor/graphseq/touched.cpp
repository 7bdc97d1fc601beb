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
    if ((entry.nodeBits & MatchesByNode::bitOf(alsoHolding)) == 0) continue;
    if (std::ranges::count(entry.match->assignment.roles(), alsoHolding) > 0) touch(*entry.match);
  }
}

void GraphSeq::touchAtLinks() {
  for (const LinkChange& change : world_.links->changes()) {
    if (change.before == change.now) continue;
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

void GraphSeq::findTouched() {
  touched_.clear();
  ++visit_;
  if (store_.count() == 0) return;
  const auto touchAt = [&](std::span<const Node> nodes) {
    for (const Node node : nodes) {
      touch(store_.bound().at(node));
      touch(store_.withFreeRoles().at(node));
    }
  };
  bool factsChanged = false;
  for (const FactTable& fact : searcher_.facts()) {
    touchAt(fact.changed());
    factsChanged = factsChanged || !fact.changed().empty();
  }
  for (const Predicate& predicate : searcher_.predicates()) touchAt(predicate.affected());
  if (drawsLinks_) touchAtLinks();
  if (factsChanged || (roamsOnLinks_ && !world_.links->changes().empty())) {
    for (Match* match : store_.roaming()) touch(*match);
  }
}

}  // namespace termos
