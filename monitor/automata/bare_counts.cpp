#include "automata/bare_counts.h"

#include <algorithm>

namespace termos {
namespace {

Run* asBareCount(Tenant* tenant) {
  auto* run = tenant != nullptr && tenant->kind == Tenant::Kind::Run ? static_cast<Run*>(tenant) : nullptr;
  return run != nullptr && run->bareCount > 0 ? run : nullptr;
}

/// Bare counts are added at the front.
Run* findCount(const Match& match, const Subject& subject) {
  for (Run* run = asBareCount(match.firstTenant); run != nullptr; run = asBareCount(run->next)) {
    if (run->subject == &subject) return run->departed.empty() ? run : nullptr;
  }
  return nullptr;
}

/// A count in another match that will share the fate of one with this assignment and the stage of `like`.
Run* findTwinCount(const Match& like, const Assignment& assignment, const Subject& subject) {
  const Match* twin = subject.graphSeq->findTwin(
      like, assignment, [&](const Match& other) { return findCount(other, subject) != nullptr; });
  return twin != nullptr ? findCount(*twin, subject) : nullptr;
}

void moveToFront(Run& run) {
  run.match->remove(run);
  run.match->prepend(run);
}

}  // namespace

bool BareCounts::add(Run& run) {
  Match& match = *run.match;
  const GraphSeq& graphSeq = *run.subject->graphSeq;
  // A node in a free role counts only the runs that started after it came. An absent one was absent all along.
  const bool startMatters = (match.assignment.free & ~graphSeq.sequence().stages[match.stage].absent) != 0;
  Run* count = startMatters || !run.departed.empty() ? nullptr : findCount(match, *run.subject);
  if (count != nullptr) {
    ++count->bareCount;
    store_.destroy(run);
    return false;
  }
  run.bareCount = 1;
  moveToFront(run);
  store_.index().remove(run);
  if (match.assignment.free == 0 || (startMatters && graphSeq.isWorthFilling(match, ++match.looseCounts))) {
    match.looseCounts = 0;
    unmerged_.emplace_back(&match, match.generation);
  }
  return true;
}

void BareCounts::mergeListed() {
  for (const auto& [match, generation] : unmerged_) {
    if (match->generation != generation || match->inGap()) continue;
    if (match->assignment.free == 0) {
      joinTwin(*match);
    } else {
      fillRoles(*match);
    }
  }
  unmerged_.clear();
}

void BareCounts::joinTwin(Match& match) {
  for (Run* next = asBareCount(match.firstTenant); next != nullptr;) {
    Run& run = *std::exchange(next, asBareCount(next->next));
    if (Run* count = findTwinCount(match, match.assignment, *run.subject)) {
      count->bareCount += run.bareCount;
      store_.destroy(run);
    }
  }
}

void BareCounts::fillRoles(Match& match) {
  while (const Run* first = asBareCount(match.firstTenant)) fillRoles(match, *first->subject);
}

void BareCounts::fillRoles(Match& match, Subject& subject) {
  loose_.clear();
  for (Run* run = asBareCount(match.firstTenant); run != nullptr; run = asBareCount(run->next)) {
    if (run->subject == &subject) loose_.push_back(run);
  }
  Assignment draft = match.assignment;
  subject.graphSeq->complete(match, draft, draft.free, 0, [&](const Assignment& assignment, Time since) {
    const Run* example = nullptr;
    std::uint64_t total = 0;
    for (const Run* run : loose_) {
      if (!run->covers(assignment, since)) continue;
      example = run;
      total += run->bareCount;
    }
    if (example == nullptr || subject.isStopped()) return;
    if (Run* count = findTwinCount(match, assignment, subject)) {
      count->bareCount += total;
    } else if (Match* part = subject.graphSeq->narrow(match, assignment, since)) {
      if (Run* copy = store_.copy(*example, *part)) copy->bareCount = total;
    }
  });
  for (Run* run : loose_) store_.destroy(*run);
}

}  // namespace termos
