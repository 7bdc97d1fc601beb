#pragma once

// Section 4 of the language: search every snapshot for the first configuration, and follow each find forwards.

#include <optional>
#include <vector>

#include "checker/evaluate.h"
#include "checker/snapshots.h"

namespace termos::reference {

struct Match {
  Cast cast;
  Values values;
  std::vector<Nanoseconds> times;  ///< When each window opens.
  std::optional<Nanoseconds> end;
  bool bridgesGap = false;
};

struct Stage {
  const syntax::Configuration* configuration = nullptr;
  Nanoseconds gap = 0;
};

std::vector<Stage> sequenceOf(const syntax::Scenario& scenario, const Declarations& declared);

std::vector<Match> findMatches(const syntax::Scenario& scenario, const Declarations& declared,
                               const std::vector<Snapshot>& snapshots);

/// Whether some configuration connects all the roles by links.
bool isConnected(const syntax::Scenario& scenario);

}  // namespace termos::reference
