#include "automata/run.h"

#include <algorithm>

namespace termos {

Subject::Subject(std::size_t number, const Scenario& scenario, Symbols& symbols)
    : number(number), scenario(scenario), automaton(scenario, symbols) {
  for (const Stage& stage : scenario.sequence) {
    const Configuration& configuration = scenario.configurations[stage.configuration];
    configurations.push_back(configuration.name.empty()
                                 ? Quote{scenario.span.line, "every role is present"}
                                 : Quote{configuration.span.line, quote(scenario, configuration.span)});
  }
}

HeldStop::HeldStop(const Stop& original) : stop(original) {
  stop.falseCheck = nullptr;  // By the time it is explained, the attributes that it read may have changed.
  if (stop.error != nullptr) stop.error = &(error = *stop.error);
  if (stop.event != nullptr) stop.event = &*(event = KeptEvent(*stop.event));
}

bool Run::covers(const Assignment& assignment, Time since) const {
  if (since > start) return false;
  const auto agrees = [](Node node, Node gone) { return gone == Node::None || gone == node; };
  for (auto gone = departed.begin(); gone != departed.end(); gone += std::ssize(assignment.roles())) {
    if (std::equal(assignment.roles().begin(), assignment.roles().end(), gone, agrees)) return false;
  }
  return true;
}

RoleSet Run::rolesMissing(const Reads& reads, const Assignment& assignment) const {
  if (assignment.free == 0) return 0;
  RoleSet roles = reads.roles;
  for (const Variable variable : reads.variables) {
    if (variable < assignment.values.size() && assignment.values[variable]->isMissing()) {
      roles |= subject->graphSeq->sequence().parts.binders[variable];
    }
  }
  return roles & assignment.free;
}

}  // namespace termos
