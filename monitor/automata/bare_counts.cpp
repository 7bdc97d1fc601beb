#include "automata/bare_counts.h"

namespace termos {
namespace {

/// The count that stands for all the fillings of the holding's match, if it has one.
Run* wholeCountIn(Holding* holding) {
  if (holding == nullptr || holding->bareCounts.empty()) return nullptr;
  return holding->bareCounts.front().departed.empty() ? &holding->bareCounts.front() : nullptr;
}

}  // namespace

bool BareCounts::add(Run& run) {
  Holding& holding = *run.holding;
  const Match& match = *run.match;
  const GraphSeq& graphSeq = store_.graphSeq();
  // A node in a free role counts only the runs that started after it came. An absent one was absent all along.
  const bool startMatters = (match.assignment.free & ~graphSeq.sequence().stages[match.stage].absent) != 0;
  if (Run* count = startMatters || !run.departed.empty() ? nullptr : wholeCountIn(&holding)) {
    ++count->bareCount;
    store_.destroy(run);
    return false;
  }
  run.bareCount = 1;
  holding.bareCounts.splice(holding.bareCounts.begin(), holding.runs, holding.runs.iterator_to(run));
  store_.index().remove(run);
  if (match.assignment.free == 0 || (startMatters && graphSeq.isWorthFilling(match, ++holding.looseCounts))) {
    holding.looseCounts = 0;
    unmerged_.emplace_back(&holding, holding.generation);
  }
  return true;
}

void BareCounts::mergeListed() {
  for (const auto& [holding, generation] : unmerged_) {
    if (holding->generation != generation || holding->bareCounts.empty() || holding->match->inGap()) continue;
    if (holding->match->assignment.free == 0) {
      joinTwin(*holding);
    } else {
      fillRoles(*holding);
    }
  }
  unmerged_.clear();
}

/// A count in another match with this assignment and the stage of `like`. The two complete together or not at all.
Run* BareCounts::findTwinCount(const Holding& like, const Assignment& assignment) {
  const auto countIn = [&](const Match& match) { return wholeCountIn(store_.holdings().find(*like.subject, match)); };
  const Match* twin = store_.graphSeq().findTwin(*like.match, assignment,
                                                 [&](const Match& other) { return countIn(other) != nullptr; });
  return twin != nullptr ? countIn(*twin) : nullptr;
}

void BareCounts::joinTwin(Holding& holding) {
  Run* count = findTwinCount(holding, holding.match->assignment);
  if (count == nullptr) return;
  while (!holding.bareCounts.empty()) {
    count->bareCount += holding.bareCounts.front().bareCount;
    store_.destroy(holding.bareCounts.front());
  }
}

void BareCounts::fillRoles(Holding& holding) {
  Assignment draft = holding.match->assignment;
  store_.graphSeq().complete(*holding.match, draft, draft.free, 0, [&](const Assignment& assignment, Time since) {
    const Run* example = nullptr;
    std::uint64_t total = 0;
    for (const Run& run : holding.bareCounts) {
      if (!store_.covers(run, assignment, since)) continue;
      example = &run;
      total += run.bareCount;
    }
    if (example == nullptr) return;
    if (Run* count = findTwinCount(holding, assignment)) {
      count->bareCount += total;
    } else if (Run* copy = store_.splitOff(*example, assignment, since)) {
      copy->bareCount = total;
    }
  });
  while (!holding.bareCounts.empty()) store_.destroy(holding.bareCounts.front());
}

}  // namespace termos
