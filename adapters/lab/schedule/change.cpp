#include "lab/schedule/change.h"

#include <algorithm>

#include "io/json.h"

namespace termos::lab {

void addChanges(std::span<const Event> events, const Symbols& symbols, Time origin, std::vector<Change>& changes) {
  const auto idOf = [&](NodeId node) { return node == NodeId::None ? "" : formatNodeId(symbols.node(node)); };
  for (const Event& event : events) {
    const bool isFault = event.kind == EventKind::Action && symbols.name(event.name) == kFaultAction;
    if (event.kind > EventKind::Unlink && !isFault) continue;
    Change& change = changes.emplace_back(
        Change{std::max(event.time, origin) - origin, event.kind, idOf(event.node), idOf(event.peer)});
    for (const Field& field : event.fields) change.fields.emplace(symbols.name(field.name), field.value);
    if (event.kind == EventKind::Position) change.position = event.position;
  }
}

std::string jsonLine(const Change& change) {
  Symbols symbols;
  std::vector<Field> fields;
  for (const auto& [name, value] : change.fields) fields.push_back({symbols.internName(name), *value});
  Event event{.time = change.time, .kind = change.kind, .fields = fields};
  if (change.kind != EventKind::Tick) event.node = symbols.internNode(Value::text(change.node));
  if (!change.peer.empty()) event.peer = symbols.internNode(Value::text(change.peer));
  event.name = symbols.internName(change.kind == EventKind::Link ? "link" : kFaultAction);
  if (change.kind == EventKind::Position) event.position = change.position;
  std::string line;
  appendJsonEvent(line, event, symbols);
  return line + '\n';
}

}  // namespace termos::lab
