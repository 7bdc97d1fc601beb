#include "reading.h"

#include <fmt/core.h>

#include "core/error.h"
#include "io/json.h"
#include "report/wording.h"
#include "traces/open_trace.h"

namespace termos::testing {
namespace {

std::string spell(Value value) {
  if (value.kind() == Value::Kind::Text) return std::string(value.asText());
  if (value.kind() == Value::Kind::Real) return fmt::format("{:g}", value.asReal());
  std::string json;
  appendJsonValue(json, value);
  return json;
}

std::string spell(const Event& event, const Symbols& symbols) {
  std::string line;
  appendSeconds(line, event.time);
  line += fmt::format(" {}", spelling(event.kind));
  if (event.node != NodeId::None) line += " " + spell(symbols.node(event.node));
  if (event.kind == EventKind::Position) {
    const auto [x, y, z] = event.position;
    line += z == 0 ? fmt::format(" {:g} {:g}", x, y) : fmt::format(" {:g} {:g} {:g}", x, y, z);
  }
  if (isStepEvent(event.kind)) line += fmt::format(" {}", symbols.name(event.name));
  if (isStepEvent(event.kind) && !event.id.isMissing()) line += " id=" + spell(event.id);
  if (event.peer != NodeId::None) line += " peer=" + spell(symbols.node(event.peer));
  for (const Field& field : event.fields) line += fmt::format(" {}={}", symbols.name(field.name), spell(field.value));
  return line + "\n";
}

}  // namespace

Reading readTrace(std::string_view contents, const TraceOptions& options) {
  const TemporaryFolder folder;
  Reading reading;
  const auto remark = [&](std::string_view kind, std::string_view text) {
    if (text.starts_with(folder.path().string())) text.remove_prefix(folder.path().string().size() + 1);
    reading.remarks += fmt::format("{}: {}\n", kind, text);
  };
  try {
    Symbols symbols;
    const std::unique_ptr<EventSource> source = openTrace(folder.write("trace", contents), symbols, options);
    for (Batch batch; source->next(batch);) {
      for (const Event& event : batch.events) {
        reading.events += spell(event, symbols);
        if (event.kind == EventKind::Position) reading.positions.push_back(event.position);
      }
    }
    const Ending ending = source->ending();
    for (const InputRemark& warning : ending.warnings) remark("warning", worded(warning).text);
    for (const InputRemark& doubt : ending.doubts) remark("doubt", worded(doubt).text);
    reading.cutOff = ending.cutOff;
  } catch (const Error& error) {
    remark("error", error.what());
  }
  return reading;
}

std::string spelt(std::string_view contents, const TraceOptions& options) {
  const Reading reading = readTrace(contents, options);
  return reading.events + reading.remarks;
}

std::string linesWith(std::string_view text, std::string_view part) {
  std::string found;
  for (const std::string& line : splitLines(text)) {
    if (contains(line, part)) found += line + "\n";
  }
  return found;
}

}  // namespace termos::testing
