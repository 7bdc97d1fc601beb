#pragma once

// The engine starts a run as soon as the event's own nodes fit, and leaves its other roles free. If no node can fill
// those, the language knows no such run, and it must not show in a funnel.

#include "automata/run_store.h"

namespace termos {

/// The run's match's assignment with the nodes of `assignment` written in, as GraphSeq wants a draft.
inline Assignment draftOf(const Run& run, const Assignment& assignment) {
  Assignment draft = run.match->assignment;
  draft.nodes = assignment.nodes;
  draft.free = assignment.free;
  return draft;
}

/// Whether nodes that the run stands for can now fill the roles that `assignment` leaves free, but for absent ones.
inline bool canBeFilled(const Run& run, const Assignment& assignment, RunStore& store) {
  GraphSeq& graphSeq = store.graphSeq();
  const RoleSet wanted = assignment.free & ~graphSeq.sequence().stages[run.match->stage].absent;
  if (wanted == 0) return true;
  Assignment draft = draftOf(run, assignment);
  return graphSeq.canComplete(*run.match, draft, wanted, run.match->assignment.free & ~assignment.free,
                              [&](const Assignment& filling, Time since) { return store.covers(run, filling, since); });
}

}  // namespace termos
