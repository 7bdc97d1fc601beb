#include "engine/needs.h"

#include <algorithm>

namespace termos {

Needs::Needs(const Scenario& scenario, Symbols& symbols, State& state) : symbols_(symbols), state_(state) {
  for (const LinkRange& range : scenario.ranges) ranges_.push_back({symbols.internName(range.label), range.metres});
}

void Needs::add(const Reads& reads) {
  for (const NameId attribute : reads.attributes) state_.nodes().keepAttribute(attribute);
  for (const NameId table : reads.tables) addTable(table, table == reads.linkTable);
  use_.anyLabel = use_.anyLabel || reads.links || reads.paths;
  readsPaths_ = readsPaths_ || reads.paths;
}

void Needs::add(const Atom& atom) {
  add(atom.reads);
  if (!atom.isPair()) return;
  std::ranges::copy(atom.labels, std::back_inserter(use_.labels));
  use_.anyLabel = use_.anyLabel || atom.labels.empty();
  use_.whichLabel = use_.whichLabel || atom.variable;
}

void Needs::addTable(NameId table, bool ofLinks) {
  state_.tables().keep(table);
  if (ofLinks) state_.mirror(state_.linksFor(ranges_), table);
}

Links* Needs::links() {
  return use_.labels.empty() && !use_.anyLabel && !use_.whichLabel ? nullptr : &state_.linksFor(ranges_, use_);
}

World Needs::world(const Links* links, Paths& paths, EngineGauge& gauge) const {
  if (readsPaths_) paths.follow(state_.nodes(), *links);
  return {symbols_, state_.nodes(), links, gauge, &state_.tables(), &paths};
}

}  // namespace termos
