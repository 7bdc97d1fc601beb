#pragma once

// Runs search plans on the state, by backtracking.
//
// An atom that cannot be evaluated keeps its configuration from holding, and the user should hear of that only if
// nothing else did. So the search goes on past such an atom as if it were true. If it then reaches a solution, it
// counts an error in place of that solution.

#include <absl/functional/function_ref.h>

#include <deque>
#include <vector>

#include "evaluation/error_count.h"
#include "graphseq/answers.h"
#include "graphseq/facts.h"
#include "graphseq/predicates.h"
#include "graphseq/rows.h"

namespace termos {

class Searcher {
 public:
  using Found = absl::FunctionRef<void()>;

  Searcher(const SequencePlan& sequence, const World& world);

  /// Brings the facts and predicates up to date with the instant's changes.
  void refresh(Time now);
  void commit(Time time);
  /// For searches in instants that change nothing.
  void setTime(Time now) { now_ = now; }
  const std::vector<FactTable>& facts() const { return facts_; }
  const std::deque<Predicate>& predicates() const { return predicates_; }
  const Predicate& predicateOf(const Atom& atom) const { return *predicateOf_[atom.id]; }
  const std::deque<Answers>& answers() const { return answers_; }
  std::span<const ErrorCount> errors() const { return errors_; }

  /// Calls `found` with each solution in `assignment`, which is otherwise left in no particular state.
  /// `found` may start other searches.
  void search(const SearchPlan& plan, Assignment& assignment, Found found) {
    searchFrom(0, SIZE_MAX, plan, assignment, found);
  }
  /// The same, but it begins at the first level's candidate number `seed`. Once it has `enough` solutions it pauses,
  /// and gives the number to go on from. Empty if it came to the end.
  std::optional<std::size_t> searchFrom(std::size_t seed, std::size_t enough, const SearchPlan& plan,
                                        Assignment& assignment, Found found);
  std::uint64_t count(const SearchPlan& plan, Assignment& assignment);
  /// For a plan that binds no role.
  bool test(const SearchPlan& plan, Assignment& assignment);
  /// Whether `accepts` is true of some solution. The search ends there.
  bool findsAny(const SearchPlan& plan, Assignment& assignment, absl::FunctionRef<bool()> accepts) {
    const bool hadGivenUp = gaveUp_;
    bool found = false;
    search(plan, assignment, [&] { gaveUp_ = found = found || accepts(); });
    gaveUp_ = hadGivenUp;
    return found;
  }
  /// Makes every search end soon, without all its solutions.
  void giveUp() { gaveUp_ = true; }

  /// Since when a dated atom has held, given that it did before the current instant.
  Time since(const Atom& atom, const Assignment& assignment) const;

 private:
  struct Walk;

  /// `erring` is the first in the text of the atoms that were passed over for an error.
  bool meets(const std::vector<Condition>& conditions, Assignment& assignment, const Atom*& erring);
  /// Empty for an error.
  std::optional<bool> meets(const Condition& condition, Assignment& assignment);
  static bool meetsWithVariable(const Condition& condition, Assignment& assignment, Value before, Value now);
  Value labelValue(NameId label) const;
  void countError(const Atom& atom, const Assignment& assignment);

  World world_;
  RoleSet freeAtFirst_;
  Evaluator evaluator_;
  std::vector<FactTable> facts_;
  std::deque<Predicate> predicates_;
  std::vector<Predicate*> predicateOf_;  ///< By atom.
  std::deque<Answers> answers_;
  std::vector<Answers*> answersOf_;  ///< By atom.
  RowFinder rows_;
  std::vector<ErrorCount> errors_;  ///< By atom.
  Time now_ = 0;
  std::vector<std::uint8_t> marks_;  ///< By node: its link to a level's third role, as a LinkTable's bit number.
  std::vector<Node> candidates_;     ///< A stack, for the levels and the searches in progress.
  std::size_t candidatesTop_ = 0;
  bool gaveUp_ = false;
};

}  // namespace termos
