#pragma once

#include "automata/run.h"

namespace termos {

/// Explains how a run ended. Its match is complete, and `assignment` fills whatever roles that leaves free.
/// `opened` is when its first window opened.
Witness buildWitness(const Run& run, const Stop& stop, const Assignment& assignment, Time opened);

/// The configurations' variables, by name.
std::vector<NamedValue> nameValues(const Scenario& scenario, const Assignment& assignment);

}  // namespace termos
