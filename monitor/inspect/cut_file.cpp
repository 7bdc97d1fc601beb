#include "inspect/cut_file.h"

#include <filesystem>

#include "io/draft.h"
#include "io/input.h"
#include "io/json_object.h"
#include "traces/json_line.h"
#include "traces/json_lines.h"
#include "traces/line_source.h"

namespace termos {
namespace {

constexpr std::string_view kNoteName = "termos cut";
constexpr std::string_view kParameterPrefix = "set ";

std::string lineOfNote(const CutNote& note, Time time) {
  JsonObject fields;
  fields.text("scenario", note.scenario);
  for (const auto& [name, text] : note.parameters) fields.text(std::string(kParameterPrefix) + name, text);
  for (const auto& [name, text] : note.options) fields.text(name, text);
  JsonObject line;
  line.json("t", formatSeconds(time)).text("event", "tick").text("name", kNoteName).json("fields", fields.done());
  return line.done() + '\n';
}

}  // namespace

std::vector<NamedText> CutNote::flags() const {
  std::vector<NamedText> all;
  for (const auto& [name, text] : parameters) all.push_back({"--set", name + '=' + text});
  for (const auto& [name, text] : options) all.push_back({"--" + name, text});
  return all;
}

std::uint64_t writeCut(Cut cut, const CutNote& note, const std::string& path) {
  Draft draft(path);
  JsonLinesWriter writer(draft.file(), cut.symbols());
  std::uint64_t events = 0;
  for (Batch batch; cut.next(batch); events += batch.events.size()) {
    const bool opens = events == 0 && !batch.events.empty();
    if (opens && !note.flags().empty()) draft.file().buffer() += lineOfNote(note, batch.events.front().time);
    writer.write(batch);
  }
  writer.finish();
  draft.keep();
  return events;
}

std::optional<CutNote> readCutNote(const std::string& path) {
  std::error_code ignored;
  if (path == "-" || !std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  Input input(path);
  while (input.bytes().empty() && input.read(Input::kPatience) != Input::Arrival::End) {
  }
  const std::string_view line = trimmed(input.bytes().substr(0, input.bytes().find(lineEndOf(input.bytes()))));
  if (!line.starts_with('{') || !line.ends_with('}') || line.find(jsonString(kNoteName)) == line.npos)
    return std::nullopt;
  JsonLineParser parser;
  const JsonLine& parsed = parser.parse(line);
  if (parsed.entries.event.value != Value::text("tick")) return std::nullopt;
  CutNote note;
  for (const auto& [name, value] : parsed.fields.members) {
    std::string text = formatNodeId(value);
    if (name == "scenario") {
      note.scenario = std::move(text);
    } else if (name.starts_with(kParameterPrefix)) {
      note.parameters.push_back({std::string(name.substr(kParameterPrefix.size())), std::move(text)});
    } else {
      note.options.push_back({std::string(name), std::move(text)});
    }
  }
  return note;
}

}  // namespace termos
