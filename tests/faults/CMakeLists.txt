# Faults planted in copies of the engine's sources, to show that the comparison with the reference has teeth.
# Each has a name, a CTest label, a file, and a text in it with its replacement. Neither text may hold a semicolon.
include(patched_engine.cmake)

fault(timers_fire_before_events faults engine/engine.cpp
  "fireTimersThrough(time - 1)" "fireTimersThrough(time)")
fault(gap_excludes_its_last_instant faults graphseq/graphseq.cpp
  "gaps_.top().last < now" "gaps_.top().last <= now")
fault(lost_link_is_not_dated faults graphseq/search.cpp
  "links_->lostAt(node, assignment.nodes[atom.other])" "kBeforeAll")

fault(range_excludes_its_edge long state/rings.cpp
  "squaredDistance > reach.square" "squaredDistance >= reach.square")
fault(shorter_range_is_left_out long state/state.cpp
  "if (i > 0) needed" "if (false) needed")
fault(new_label_keeps_old_date long state/links.cpp
  "pick(link.before != link.now" "pick(link.before == NameId::None")
fault(leave_keeps_attributes long state/nodes.cpp
  "column[indexOf(node)] = {}" "(void)column")
fault(several_labels_are_dated long plan/atoms.cpp
  "atom.labels.size() <= 1" "true")
fault(different_gaps_share_a_search long plan/sequence.cpp
  "stage.gap.value_or(-1)" "0")
fault(absent_node_may_leave_late long graphseq/free_roles.cpp
  "since <= match.opened" "true")
fault(where_misses_link_changes long graphseq/touched.cpp
  "if (predicateReads_.links)" "if (false)")
fault(where_misses_other_nodes long graphseq/touched.cpp
  "if (predicateReads_.otherNodes)" "if (false)")
fault(free_roles_miss_far_changes long graphseq/touched.cpp
  "if (factsChanged || " "if (false || ")
fault(once_per_excludes_its_last_instant long automata/once_per.cpp
  "> *rule_.period" ">= *rule_.period")
fault(split_run_stays_in_its_whole long automata/router.cpp
  "&& mayComeAgain)" "&& false)")
fault(index_hides_an_error long automata/run_index.cpp
  "else if (!filter.simple)" "else if (false)")
fault(await_misses_link_changes long automata/run_index.cpp
  "step.reads.stateOf | step.reads.linksOf" "step.reads.stateOf")
fault(second_taker_wins long automata/decision.cpp
  "? Decision::Kind::Ambiguous" "? Decision::Kind::Take")
fault(mod_takes_sign_of_dividend long core/operations.cpp
  "result = left % right" "return Value::integer(left % right)")

# Housekeeping that only a large input would set off, done at every chance.
harmless(forgetting_lost_links_at_once long state/links.cpp
  "losses_.size() < 2 * lossesKept_ + kWorthAPass" "false")
harmless(filling_roles_of_counts_at_once long graphseq/free_roles.cpp
  "runs < kWorthASearch) return false" "runs > 0) return true")
harmless(making_hubs_of_few_links long state/links.cpp
  "kHubDegree = 256" "kHubDegree = 3")
harmless(measuring_apart_from_every_reader long state/rings.cpp
  "complete != clients.end()" "false")
harmless(anticipating_always long engine/engine.cpp
  "if (runs_.areMany())" "")
harmless(forgetting_states_at_once long engine/engine.cpp
  "subject.automaton.stateCount() > care.stateBudget" "true")
