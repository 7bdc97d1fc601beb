#include "inspect/cut_file.h"

#include <filesystem>
#include <utility>

#include "core/error.h"
#include "io/draft.h"
#include "io/input.h"
#include "io/json_object.h"
#include "traces/json_line.h"
#include "traces/json_lines.h"
#include "traces/line_source.h"

namespace termos {
namespace {

constexpr std::string_view kNoteKey = ",\"cut_with\":";
constexpr std::string_view kParameterPrefix = "set ";

std::string jsonOfNote(const CutNote& note) {
  JsonObject fields;
  fields.text("scenario", note.scenario);
  for (const auto& [name, text] : note.parameters) fields.text(std::string(kParameterPrefix) + name, text);
  for (const auto& [name, text] : note.options) fields.text(name, text);
  return fields.done();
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
  bool noteIsDue = !note.flags().empty();
  for (Batch batch; cut.next(batch);) {
    events += batch.events.size();
    if (!batch.events.empty() && std::exchange(noteIsDue, false)) {
      std::string& out = draft.file().buffer();
      appendJsonEvent(out, batch.events.front(), cut.symbols());
      out.insert(out.size() - 1, std::string(kNoteKey) + jsonOfNote(note)) += '\n';
      batch.events.erase(batch.events.begin());
    }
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
  const std::size_t key = line.rfind(kNoteKey);
  if (!line.starts_with('{') || key == line.npos) return std::nullopt;
  // Under the key "fields", the parser of trace lines reads the note's members.
  const std::string object = "{\"fields\":" + std::string(line.substr(key + kNoteKey.size()));
  const std::string padded = object + std::string(Input::kPadding, ' ');
  JsonLineParser parser;
  std::vector<JsonLine::Member> members;
  try {
    members = parser.parse(std::string_view(padded).substr(0, object.size())).fields.members;
  } catch (const Error&) {
    return std::nullopt;  // It is another program's key, or the trace's reader will name the flaw.
  }
  CutNote note;
  for (const auto& [name, value] : members) {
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
