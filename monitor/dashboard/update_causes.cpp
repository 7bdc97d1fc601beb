#include "dashboard/update_causes.h"

#include <algorithm>

namespace termos {

UpdateCauses::UpdateCauses(const Witness& witness, const Symbols& symbols) {
  const auto note = [&](const KeptEvent& kept) {
    if (!kept || isStepEvent(kept->kind)) return;
    const Event& event = *kept;
    const Value key = event.kind == EventKind::RowUpdate ? event.id : Value();
    updates_.push_back({event.time, symbols.node(event.node), symbols.name(event.name), key});
  };
  for (const Witness::TakenStep& step : witness.taken) note(step.event);
  note(witness.event);
}

bool UpdateCauses::includes(const Event& change, const Symbols& symbols) const {
  return std::ranges::any_of(std::ranges::equal_range(updates_, change.time, {}, &Update::time),
                             [&](const Update& update) { return update.followsFrom(change, symbols); });
}

bool UpdateCauses::Update::followsFrom(const Event& change, const Symbols& symbols) const {
  const Value at = symbols.node(change.node);
  if (change.kind == EventKind::Link || change.kind == EventKind::Unlink) {
    const Value peer = symbols.node(change.peer);
    return name == kLinkTable && ((at == node && peer == key) || (peer == node && at == key));
  }
  if (at != node) return false;
  if (changesRow(change.kind)) return symbols.name(change.name) == name && change.id == key;
  if (!key.isMissing()) return false;
  const bool ofPlace = name == "position" || name == "x" || name == "y" || name == "z";
  return (ofPlace && change.kind == EventKind::Position) ||
         std::ranges::any_of(change.fields, [&](const Field& field) { return symbols.name(field.name) == name; });
}

}  // namespace termos
