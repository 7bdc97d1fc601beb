#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plan/atoms.h"

namespace termos {

struct StagePlan {
  std::vector<const Atom*> atoms;
  std::vector<RoleSet> groups;  ///< By role: the roles that links tie it to here.
  RoleSet absent = 0;
  /// The roles that a match need not have bound here: nothing about them has changed since the first configuration,
  /// and the dates of their atoms tell later whether a node fitted all along.
  RoleSet free = 0;
  /// Of the `change` that leads out of this stage.
  std::optional<Duration> gap;
  /// A role that may stay free in that gap, because no node can fill it before gaining a link: the new station of a
  /// hand-over. At most one.
  RoleSet freeInGap = 0;

  /// `roles`, and all that links tie them to.
  RoleSet tiedTo(RoleSet roles) const;
};

/// What GraphSeq needs to know of a scenario. Scenarios with the same `identity` share one GraphSeq.
struct SequencePlan {
  Atoms parts;
  std::vector<StagePlan> stages;
  std::size_t roleCount = 0;
  std::size_t startStage = 0;  ///< The window in which runs start.
  bool startedByEvents = false;
  bool listsMatches = false;
  /// The scenario has `once per`. That remembers for each match, so a stored match in which runs start may leave only
  /// absent roles free.
  bool remembers = false;
  /// Windows of the first configuration are not stored, but found when an event or a change calls for them.
  bool onDemand = false;
  bool firstIsDated = true;  ///< Every atom of the first configuration is dated.
  bool connected = false;    ///< Some configuration ties all roles together.
  std::string identity;

  // It cannot be copied, since the stages point into `parts`.
  SequencePlan(const Scenario& scenario, Symbols& symbols, bool listMatches);
  SequencePlan(const SequencePlan&) = delete;
  SequencePlan& operator=(const SequencePlan&) = delete;

  /// Whether dates of `a -/- b` are needed and, if so, for how long after one of the two has left.
  std::optional<Duration> lossesNeededFor() const;
  std::size_t lastStage() const { return stages.size() - 1; }
};

}  // namespace termos
