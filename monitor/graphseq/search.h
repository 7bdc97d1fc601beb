#pragma once

#include <absl/functional/function_ref.h>

#include <vector>

#include "graphseq/facts.h"
#include "graphseq/search_plan.h"

namespace termos {

/// Runs search plans on the topology, by backtracking.
class Searcher {
 public:
  using Found = absl::FunctionRef<void()>;

  /// `links` may be null if the sequence says nothing of links.
  Searcher(const SequencePlan& sequence, const Symbols& symbols, const Nodes& nodes, const Links* links);

  /// Brings the facts up to date with the instant's changes to the nodes.
  void refresh();
  void commit(Time time);
  const std::vector<FactTable>& facts() const { return facts_; }

  /// Calls `found` with each solution in `assignment`, which is otherwise left in no particular state.
  /// `found` may start other searches.
  void search(const SearchPlan& plan, Assignment& assignment, Found found);
  std::uint64_t count(const SearchPlan& plan, Assignment& assignment);
  /// For a plan that binds no role.
  bool test(const SearchPlan& plan, Assignment& assignment) { return meets(plan.conditions, assignment); }
  /// Makes every search end soon, without all its solutions.
  void abandon() { abandoned_ = true; }

  /// Since when a dated atom has held, given that it did before the current instant.
  Time since(const Atom& atom, const Assignment& assignment) const;

 private:
  struct Walk;

  bool meets(const std::vector<Condition>& conditions, Assignment& assignment);
  bool meets(const Condition& condition, Assignment& assignment);
  bool meetsWithVariable(const Condition& condition, Assignment& assignment, Value before, Value now);
  Value labelValue(NameId label) const;

  const Symbols& symbols_;
  const Nodes& nodes_;
  const Links* links_;
  Evaluator evaluator_;
  std::vector<FactTable> facts_;
  std::vector<std::uint8_t> marks_;  ///< By node: its link to a level's third role, as a LinkTable's bit number.
  std::vector<Node> candidates_;     ///< A stack, for the levels and the searches in progress.
  std::size_t candidatesTop_ = 0;
  bool abandoned_ = false;
};

}  // namespace termos
