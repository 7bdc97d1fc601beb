#pragma once

// `once per` remembers, for each match, the values with which runs have started.
//
// A start that leaves roles free is a start in every filling that exists at the time: those whose window has opened.
// So one key stands for them all, as a range of opening times. When the same values come again, a run is due only in
// the fillings outside the ranges that are still remembered, such as those with a node that has arrived since. Each
// such gap gets one run, and becomes a range itself.
//
// A start that binds more roles, as a send with a peer does, also looks at the ranges of the keys that bind fewer. The
// reverse cannot be said in ranges: a start that meets such a key with its values binds the same roles, in every way.

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "automata/holdings.h"

namespace termos {

class StartHistory {
 public:
  /// The values of the rule's variables. Those of the configurations are left out: a match has only one each.
  using Values = absl::InlinedVector<OwnedValue, 2>;
  using Gaps = absl::InlinedVector<Openings, 1>;

  StartHistory(Subject& subject, const OncePer& rule, GraphSeq& graphSeq, Holdings& holdings, std::size_t limit);

  Values valuesIn(const Scope& scope) const;
  /// Call this before the questions below, for each event that may start a run.
  void forgetExpired(Time now);

  /// For a start in the root: the free roles of `assignment` that must be bound before it can be judged.
  RoleSet rolesToBind(const Assignment& assignment, const Values& values) const;
  /// The fillings of `assignment` in which no run with these values is remembered. `holding` is its own, if it has one.
  Gaps gapsIn(Holding* holding, const Assignment& assignment, bool inRoot, const Values& values, Time now) const;
  /// At the limit it stops the scenario.
  void remember(Holding& holding, Values values, const Gaps& gaps, Time now);

  /// The caller drops the holding if that is left empty.
  void forgetAllIn(Holding& holding);
  void forgetAll();

 private:
  struct Wanted {
    const Holding* holding;
    const Values& values;
  };
  struct SameKey {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
    static Wanted of(const StartKey* key) { return {key->holding, key->values}; }
    static Wanted of(const Wanted& wanted) { return wanted; }
    std::size_t operator()(const auto& key) const {
      return hashOf(std::bit_cast<std::uintptr_t>(of(key).holding), of(key).values);
    }
    bool operator()(const auto& left, const auto& right) const {
      return of(left).holding == of(right).holding && of(left).values == of(right).values;
    }
  };

  static std::uint64_t hashOf(std::uint64_t seed, const Values& values);
  /// A hash that keys share if they have these values, leave the roles `free` free, and may have fillings in common
  /// with `assignment`. A collision only makes a start bind more roles than it had to.
  std::uint64_t familyOf(RoleSet free, const Assignment& assignment, const Values& values) const;
  StartKey* find(const Holding* holding, const Values& values) const;
  bool hasExpired(Time start, Time now) const;
  void forget(StartKey& key);
  void forgetOldest();

  Subject& subject_;
  const OncePer& rule_;
  GraphSeq& graphSeq_;
  Holdings& holdings_;
  std::size_t limit_;
  bool leavesRolesFree_;
  std::optional<Role> startRole_;  ///< If every starting event is at this one.

  Pool<StartKey> pool_;
  ListOf<StartKey, &StartKey::byAge> keys_;  ///< The one with the oldest latest start first.
  absl::flat_hash_set<StartKey*, SameKey, SameKey> index_;
  std::size_t startCount_ = 0;
  std::vector<RoleSet> shapes_;  ///< Each set of roles that a key has left free.
  absl::flat_hash_map<std::uint64_t, std::size_t> familySizes_;
};

}  // namespace termos
