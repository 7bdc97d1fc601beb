#pragma once

#include <string>

#include "draw/automaton_graph.h"

namespace termos {

/// With a path, its states and transitions have the class "taken", and its last state "last". Each transition has
/// its number in `data-edge`.
std::string automatonSvg(const AutomatonGraph& graph, const AutomatonGraph::Path* path = nullptr);
std::string automatonDot(const AutomatonGraph& graph);
std::string automatonJson(const AutomatonGraph& graph);

}  // namespace termos
