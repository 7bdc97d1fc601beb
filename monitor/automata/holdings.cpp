#include "automata/holdings.h"

namespace termos {

Holding* Holdings::find(const Subject& subject, const Match& match) const {
  Holding* holding = in(match);
  while (holding != nullptr && holding->subject != &subject) holding = holding->next;
  return holding;
}

bool Holdings::hasRoom(Subject& subject, Time now) const {
  if (subject.matchCount >= limit_) subject.stop({LimitReached::Kind::Matches, limit_, now});
  return !subject.isStopped();
}

Holding& Holdings::add(Subject& subject, Match& match) {
  if (byMatch_.size() <= match.number) byMatch_.resize(2 * std::size_t{match.number} + 1);
  Holding& holding = pool_.take();
  holding.subject = &subject;
  holding.match = &match;
  holding.looseCounts = 0;
  holding.next = std::exchange(byMatch_[match.number], &holding);
  ++subject.matchCount;
  graphSeq_.hold(match);
  return holding;
}

Holding* Holdings::take(Subject& subject, Match& match, Time now) {
  if (Holding* known = find(subject, match)) return subject.isStopped() ? nullptr : known;
  return hasRoom(subject, now) ? &add(subject, match) : nullptr;
}

Holding*& Holdings::latestAt(const Subject& subject, const Assignment& assignment) {
  std::vector<Holding*>& latest = shortcuts_[subject.place].latest;
  const std::size_t node = indexOf(assignment.nodes[std::countr_one(assignment.free)]);
  if (latest.size() <= node) latest.resize(node + 1);
  return latest[node];
}

Holding* Holdings::narrow(Subject& subject, const Match& match, const Assignment& assignment, Time since, Time now) {
  if (subject.isStopped()) return nullptr;
  const bool fromRoot = &match == graphSeq_.rootIfStarting();
  const bool named = fromRoot && graphSeq_.sequence().remembers;
  Holding** latest = fromRoot && !named ? &latestAt(subject, assignment) : nullptr;
  if (Holding* known = named ? findNamed(subject, assignment) : latest != nullptr ? *latest : nullptr) {
    const bool fits = known->subject == &subject && known->fromRoot && !known->match->inGap() &&
                      known->match->assignment.nodes == assignment.nodes;
    if (fits) return known;
  }
  if (!hasRoom(subject, now)) return nullptr;
  Holding& holding = add(subject, graphSeq_.narrow(match, assignment, since));
  holding.fromRoot = fromRoot;
  if (named) shortcuts_[subject.place].named.insert(&holding);
  if (latest != nullptr) *latest = &holding;
  return &holding;
}

Holding* Holdings::findNamed(const Subject& subject, const Assignment& assignment) const {
  const auto& named = shortcuts_[subject.place].named;
  const auto entry = named.find(assignment);
  return entry == named.end() ? nullptr : *entry;
}

void Holdings::leaveFirstWindow(Holding& holding) {
  if (std::exchange(holding.fromRoot, false) && graphSeq_.sequence().remembers) {
    shortcuts_[holding.subject->place].named.erase(&holding);
  }
}

void Holdings::drop(Holding& holding) {
  leaveFirstWindow(holding);
  Holding** link = &byMatch_[holding.match->number];
  while (*link != &holding) link = &(*link)->next;
  *link = holding.next;
  graphSeq_.release(*holding.match);
  --std::exchange(holding.subject, nullptr)->matchCount;
  ++holding.generation;
  pool_.giveBack(holding);
}

}  // namespace termos
