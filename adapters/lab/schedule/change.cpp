#include "lab/schedule/change.h"

#include "io/json.h"

namespace termos::lab {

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
