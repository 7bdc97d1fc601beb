#pragma once

#include "core/symbols.h"
#include "draw/automaton_graph.h"
#include "draw/sequence_chart.h"

namespace termos {

/// What happened in a run that has a witness, with the steps that never came, or the one that stopped it, marked.
SequenceChart chartOf(const Verdict& verdict, const Symbols& symbols, const AutomatonGraph& graph,
                      const AutomatonGraph::Path& path);

}  // namespace termos
