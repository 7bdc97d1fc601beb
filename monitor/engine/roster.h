#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "automata/runs.h"

namespace termos {

/// Scenarios with the same configuration sequence, and the one GraphSeq that serves them.
struct Team {
  std::unique_ptr<SequencePlan> sequence;
  std::vector<Subject*> subjects;
  std::unique_ptr<GraphSeq> graphSeq;
};

/// The scenarios, compiled and wired to the state and the runs.
struct Roster {
  Roster(std::span<const Scenario> scenarios, Symbols& symbols, const EngineOptions& options, State& state, Runs& runs);

  std::deque<Subject> subjects;
  std::deque<Team> teams;
};

}  // namespace termos
