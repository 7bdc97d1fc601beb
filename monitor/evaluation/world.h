#pragma once

#include <exception>

#include "core/engine_options.h"
#include "evaluation/paths.h"
#include "state/tables.h"

namespace termos {

/// Unwinds the engine from wherever it is, when its gauge says to abandon the work.
struct Abandoned : std::exception {};

/// What a scenario can read: the names, the nodes and the links.
struct World {
  const Symbols& symbols;
  const Nodes& nodes;
  const Links* links;  ///< As the scenario's file defines them. May be null if none are read.
  EngineGauge& gauge;
  const Tables* tables = nullptr;
  Paths* paths = nullptr;  ///< Over those links.

  /// Every loop whose length a scenario or the input decides calls this.
  void checkAbandoned() const {
    if (gauge.abandon.load(std::memory_order_relaxed)) [[unlikely]]
      throw Abandoned();
  }
};

}  // namespace termos
