#pragma once

#include "automata/run.h"

namespace termos {

/// Explains how a run ended. Its match is complete, and `assignment` fills whatever roles that leaves free.
/// `opened` is when its first window opened.
Witness buildWitness(const Run& run, const Stop& stop, const Assignment& assignment, Time opened);

/// The configurations' variables, by name.
std::vector<NamedValue> nameValues(const Scenario& scenario, const Assignment& assignment);
/// Those, and the run's own variables that are bound.
std::vector<NamedValue> boundValues(const Run& run, const Assignment& assignment);

/// The steps that the run was waiting at when it stopped. None if an expression stopped it.
std::vector<Quote> awaitedAt(const Run& run, const Stop& stop);

}  // namespace termos
