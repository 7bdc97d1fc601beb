# Faults planted in copies of the engine's sources, to show that the comparison with the reference has teeth.
# Each has a name, a CTest label, a file, and a text in it with its replacement. Neither text may hold a semicolon.
include(patched_engine.cmake)

fault(timers_fire_before_events faults engine/engine.cpp
  "keepPromise(time - 1)" "keepPromise(time)")
fault(gap_excludes_its_last_instant faults graphseq/graphseq.cpp
  "gaps_.push({last," "gaps_.push({last - 1,")
fault(lost_link_is_not_dated faults graphseq/search.cpp
  "world_.links->lostAt(node, assignment.nodes[atom.other])" "kBeforeAll")

fault(range_excludes_its_edge long state/rings.cpp
  "squaredDistance <= end" "squaredDistance < end")
fault(new_cell_is_not_searched long state/proximity.cpp
  "grid_.place(node, nodes.position(node)))" "grid_.place(node, nodes.position(node)) && std::isnan(before_[indexOf(node)].x))")
fault(shorter_range_is_left_out long state/state.cpp
  "if (i > 0) needed" "if (false) needed")
fault(new_label_keeps_old_date long state/links.cpp
  "if (before != now) pair" "if (before == NameId::None) pair")
fault(leave_keeps_attributes long state/nodes.cpp
  "column[indexOf(node)] = {}" "(void)column")
fault(several_labels_are_dated long plan/atoms.cpp
  "atom.labels.size() <= 1" "true")
fault(different_gaps_share_a_search long plan/sequence.cpp
  "stage.gap.value_or(-1)" "0")
fault(absent_node_may_leave_late long graphseq/free_roles.cpp
  "since <= match.opened" "true")
fault(where_misses_link_changes long evaluation/change_watch.cpp
  "if (reads_.links)" "if (false)")
fault(where_misses_other_nodes long evaluation/change_watch.cpp
  "for (const Node node : changed_) callUp(cell::ofNode(node))" "")
fault(free_roles_miss_far_changes long graphseq/touched.cpp
  "if (factsChanged || " "if (false || ")
fault(once_per_excludes_its_last_instant long automata/once_per.cpp
  "> *rule_.period" ">= *rule_.period")
fault(split_run_stays_in_its_whole long automata/router.cpp
  "&& mayComeAgain)" "&& false)")
fault(index_hides_an_error long automata/run_index.cpp
  "else if (!filter.simple)" "else if (false)")
fault(await_misses_link_changes long automata/awaits.cpp
  "site.reads().stateOf | site.reads().linksOf" "site.reads().stateOf")
fault(second_taker_wins long automata/decision.cpp
  "? Decision::Kind::Ambiguous" "? Decision::Kind::Take")
fault(mod_takes_sign_of_dividend long core/operations.cpp
  "result = left % right" "return Value::integer(left % right)")
fault(stops_before_its_limit long automata/run_store.cpp
  "subject.runCount >= limit_" "subject.runCount + 2 >= limit_")
fault(limit_counts_other_scenarios long automata/run_store.cpp
  "subject.runCount >= limit_" "pool_.inUse() >= limit_")
fault(inexact_count_is_too_high long engine/shard.cpp
  "tally.runs > 0 ? 1 : 0" "tally.exact ? 0 : tally.runs")
fault(once_per_holds_back_a_late_node long automata/once_per.cpp
  "own != nullptr && (!inRoot || assignment.free == 0)" "own != nullptr")
fault(once_per_forgets_a_broadcast long automata/once_per.cpp
  "addStartsOf(find(holdings_.findNamed(subject_, coarser), values))" "")
fault(forbidden_event_counts_after_the_exit long automata/forbidden_log.cpp
  "&& *first < stay.until" "")
fault(threshold_excludes_its_level long automata/awaits.cpp
  "return std::pair(members.begin(), above)" "return std::pair(members.begin(), equal)")
fault(distance_look_up_falls_short long graphseq/predicates.cpp
  "(1 + 1e-9) + 1e-9" "(1 - 1e-9)")
fault(join_misses_its_first_node long graphseq/facts.cpp
  "std::span<const Node>() : entry->second" "std::span<const Node>() : std::span(entry->second).subspan(1)")
fault(far_nodes_need_no_position long plan/atoms.cpp
  "for (const Role role : {far->a, far->b})" "for (const Role role : {far->a})")
fault(sieve_hides_an_error long automata/run_index.cpp
  "if (passes == false) return" "if (passes != true) return")
fault(shortcut_swaps_its_operands long evaluation/shortcut.cpp
  "registers[at->left] < registers[at->right]" "registers[at->right] < registers[at->left]")
fault(shortcut_hides_an_error long evaluation/shortcut.cpp
  "if (!(std::abs(result) < kExactInDouble)) return std::nullopt" "")
fault(bound_excludes_its_limit long graphseq/search.cpp
  "bound.isStrict ?" "true ?")
fault(young_window_opens_again long graphseq/young_windows.cpp
  "lasts(draft_, opened_)" "(void)lasts")
fault(hoisting_ignores_an_outer_member long plan/formula.cpp
  "{slots++, needed}" "{slots++, 0}")

state_fault(write_takes_effect_late long engine/file_rules.cpp
  "std::move(*write), event.time + 1" "std::move(*write), event.time + 2")
state_fault(replaced_write_still_ends long engine/written_state.cpp
  "|| place->second.latest != ending.serial" "")
state_fault(write_outlives_its_node long engine/written_state.cpp
  "if (ending.stay != ledgers_[indexOf(write.node)].stay)" "if (false)")
state_fault(rewritten_row_is_an_update long engine/updates.cpp
  "|| !change.differs()" "")
state_fault(updates_ignore_their_keys_order long engine/updates.cpp
  "Value::text(symbols_.name(event.name)), event.id)" "Value::text(symbols_.name(event.name)))")
state_fault(leave_keeps_rows long state/tables.cpp
  "if (!table.mirrorsLinks)" "if (false)")
state_fault(where_misses_a_changed_field long evaluation/change_watch.cpp
  "!change.differsIn(reads_.rowFields)" "change.existed == change.row->exists")
state_fault(where_misses_a_new_key long evaluation/change_watch.cpp
  "if (change.existed != change.row->exists)" "if (false)")
state_fault(loop_is_seen_only_where_it_closes long graphseq/loops.cpp
  "outdateAround(*vertex, false, outdated)" "(void)vertex")
state_fault(shared_part_never_changes long graphseq/answers.cpp
  "|| partChanged" "")
state_fault(loop_never_breaks long graphseq/loops.cpp
  "vertex->graph->onLoops > 0" "false")
state_fault(components_never_part long evaluation/components.cpp
  "if (!isLost(change)) continue" "continue")
state_fault(shortcut_keeps_old_hops long evaluation/paths.cpp
  "- near > 1" "- near > 2")
state_fault(zone_excludes_its_edge long evaluation/network_reads.cpp
  "side == 0 &&" "false &&")

# Housekeeping that only a large input would set off, done at every chance.
harmless(forgetting_lost_links_at_once long state/links.cpp
  "losses_.size() < 2 * lossesKept_ + kWorthAPass" "false")
harmless(filling_roles_of_counts_at_once long graphseq/free_roles.cpp
  "kept < kWorthASearch) return false" "kept > 0) return true")
harmless(making_hubs_of_few_links long state/links.cpp
  "kHubDegree = 128" "kHubDegree = 3")
harmless(forgetting_states_at_once long engine/shard.cpp
  "subject.automaton.stateCount() > member.stateBudget" "true")
harmless(sweeping_timers_at_once long automata/timers.cpp
  "sweepAt_ = 2 * count_ + kWorthASweep" "sweepAt_ = 0")
harmless(pruning_forbidden_events_at_once long automata/forbidden_log.cpp
  "pruneAt_ = 2 * size_ + runs.size() + kWorthAPass" "pruneAt_ = 0")
harmless(giving_changes_one_by_one long graphseq/graphseq.cpp
  "kPortion = 64" "kPortion = 1")
harmless(purging_answers_at_once long graphseq/remembered.cpp
  "kept > 2 * before + kWorthAPurge" "kept > before")
harmless(binding_roles_of_few_ranges long automata/once_per.cpp
  "std::max(kFewRanges, nodes)" "1")
harmless(tidying_notes_at_once long evaluation/change_watch.cpp
  "notes_.size() > sweepAt_" "true")
