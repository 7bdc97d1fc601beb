#pragma once

#include <optional>

#include "evaluation/world.h"
#include "plan/atoms.h"
#include "plan/listener.h"
#include "state/state.h"

namespace termos {

/// Tells the state what one reader needs of it, since it keeps nothing else.
class Needs {
 public:
  /// Of the scenario's file.
  Needs(const Scenario& scenario, Symbols& symbols, State& state);

  void add(const Reads& reads);
  void add(const Atom& atom);
  /// The table, as Names gave it.
  void addTable(NameId table, bool ofLinks);

  /// Null if no link is read.
  Links* links();
  /// With those links. `paths` is set to follow them if paths are read.
  World world(const Links* links, Paths& paths, EngineGauge& gauge) const;

 private:
  Symbols& symbols_;
  State& state_;
  std::vector<LabelledRange> ranges_;
  LinkUse use_;
  bool readsPaths_ = false;
};

}  // namespace termos
