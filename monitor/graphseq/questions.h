#pragma once

// The searches that GraphSeq makes, planned the first time that each is needed.
//
// An instant can change several atoms of one assignment, and each is a seed. To find the assignment once, the search
// from a seed also asks that the atoms before it did not change.

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <tuple>
#include <vector>

#include "graphseq/search_plan.h"

namespace termos {

/// What can become of a match in one instant, given its stage and its free roles.
struct ChangeSearches {
  /// Outside a gap: its bound roles still meet their configuration.
  SearchPlan holds;
  /// When `holds` fails: the ways to move on. In a gap, for a match with no free role: the next configuration holds.
  SearchPlan moveOn;
  /// When `holds` is met, or in a gap: the fillings for which the configuration has just stopped holding.
  std::vector<SearchPlan> splitOff;
  /// Changes that touch none of its bound nodes can matter to it.
  bool roams = false;
  bool roamsOnLinks = false;
};

/// The search from a predicate's changed nodes, but from every node. It finds all assignments for which the first
/// configuration holds. When most nodes have changed, as in a step of a traffic simulation, it does once what each of
/// the searches from seeds would do again.
struct Census {
  const Atom* predicate;
  SearchPlan plan;
};

class Questions {
 public:
  explicit Questions(const SequencePlan& sequence);

  /// The assignments for which the first configuration has just begun to hold. Unless it is dated, they may come
  /// twice, and with others that merely still hold.
  const std::vector<SearchPlan>& beginnings() const { return beginnings_; }
  /// Any of them can stand in for all the beginnings.
  const std::vector<Census>& censuses() const { return censuses_; }

  const ChangeSearches& changes(std::size_t stage, RoleSet free, bool inGap);

  /// Nodes for the free roles `wanted`, and those tied to them, whose atoms hold and did not just change.
  const SearchPlan& completion(std::size_t stage, RoleSet free, RoleSet wanted, RoleSet given);

 private:
  Query queryAt(std::size_t stage, RoleSet free, RoleSet target) const;
  Query movingOn(std::size_t stage, RoleSet free, RoleSet target) const;
  void planBeginnings();
  ChangeSearches planChanges(std::size_t stage, RoleSet free) const;
  ChangeSearches planGap(std::size_t stage, RoleSet free) const;
  void addSplits(ChangeSearches& searches, std::size_t stage, RoleSet free, RoleSet target) const;

  struct Completion {
    std::size_t stage;
    RoleSet free;
    RoleSet wanted;
    RoleSet given;
    std::unique_ptr<SearchPlan> plan;
  };

  const SequencePlan& sequence_;
  RoleSet all_;
  std::vector<SearchPlan> beginnings_;
  std::vector<Census> censuses_;
  absl::flat_hash_map<std::tuple<std::size_t, RoleSet, bool>, std::unique_ptr<ChangeSearches>> changes_;
  std::vector<Completion> completions_;  ///< Seldom more than a few.
};

}  // namespace termos
