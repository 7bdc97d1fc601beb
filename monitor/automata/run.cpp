#include "automata/run.h"

namespace termos {

HeldStop::HeldStop(const Stop& original) : stop(original) {
  stop.falseCheck = nullptr;  // By the time it is explained, the attributes that it read may have changed.
  if (stop.error != nullptr) stop.error = &(error = *stop.error);
  if (stop.event != nullptr) stop.event = &*(event = KeptEvent(*stop.event));
}

RoleSet rolesMissing(const Reads& reads, const Assignment& assignment, const SequencePlan& sequence) {
  if (assignment.free == 0) return 0;
  RoleSet roles = reads.roles;
  for (const Variable variable : reads.variables) {
    if (variable < assignment.values.size() && assignment.values[variable]->isMissing()) {
      roles |= sequence.parts.binders[variable];
    }
  }
  return roles & assignment.free;
}

}  // namespace termos
