#pragma once

// Finds the runs whose `await` an instant may have made true, without evaluating it for each.
//
// Runs that wait at one step, for the same nodes and with the same values, get the same answer. They form a group,
// which is evaluated once, and only when something that it read has changed. If the condition begins with a threshold,
// as in `await a.pos > m.pos + 100`, runs with different values share a group too: they are kept in the order of their
// thresholds, and one reading of the state says which have been passed.

#include <absl/container/flat_hash_map.h>

#include <map>
#include <memory>
#include <vector>

#include "automata/run.h"
#include "evaluation/change_watch.h"

namespace termos {

class Awaits {
 public:
  /// The run waits at `step`, which is an `await`.
  void add(Run& run, const Step& step);
  void remove(Run& run);

  /// Between State::apply and State::commit. Replaces `runs` with those to look at, oldest first.
  void findDue(std::vector<Run*>& runs);

 private:
  struct Site;
  struct ByLevel {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
    static Value of(Value level) { return level; }
    static Value of(const OwnedValue& level) { return *level; }
    bool operator()(const auto& left, const auto& right) const { return of(left) < of(right); }
  };
  using Members = std::multimap<OwnedValue, Run*, ByLevel>;
  /// The nodes and values that the members share, each value with its kind.
  using Inputs = std::vector<OwnedValue>;

  struct Group {
    Site* site = nullptr;
    std::uint64_t number = 0;
    Inputs inputs;
    Members members;  ///< Their levels are missing unless the site is a gate.
  };
  /// An `await`, or the threshold that it begins with.
  struct Site {
    Subject& subject;
    const Step& step;
    const Gate* gate;
    ChangeWatch watch;
    absl::flat_hash_map<Inputs, std::unique_ptr<Group>, ValuesHash> groups;

    const Reads& reads() const { return gate != nullptr ? gate->reads : step.reads; }
    const Formula& formula() const { return gate != nullptr ? gate->state : step.formulas.front(); }
  };

  Site& siteOf(Subject& subject, const Step& step, const Gate* gate);
  static Inputs inputsOf(const Run& run, const Site& site);
  /// Evaluates the group's formula, and notes what that read.
  Value lookAt(Group& group);
  void collect(Group& group, std::vector<Run*>& runs);

  std::vector<std::unique_ptr<Site>> sites_;
  absl::flat_hash_map<std::uint64_t, Group*> groups_;  ///< By number.
  std::uint64_t groupsMade_ = 0;
  absl::flat_hash_map<const Run*, absl::InlinedVector<std::pair<Group*, Members::iterator>, 1>> places_;
};

}  // namespace termos
