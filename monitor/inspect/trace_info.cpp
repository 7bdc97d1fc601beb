#include "inspect/trace_info.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/error.h"
#include "inspect/line_scanner.h"
#include "inspect/survey.h"
#include "io/json_object.h"
#include "io/text.h"
#include "recording/reader.h"

namespace termos {
namespace {

void addRow(std::string& out, std::string_view heading, std::string_view text) {
  out += fmt::format("{:<12}{}\n", heading, printable(text));
}

/// The scenario files, and then the others that they use, each once.
std::vector<NamedText> recordedFiles(const RunSetup& setup) {
  std::vector<NamedText> files = setup.scenarios;
  for (const RecordedUse& use : setup.used) {
    if (std::ranges::count(files, use.file) == 0) files.push_back(use.file);
  }
  return files;
}

void addSetup(std::string& out, const RunSetup& setup) {
  if (!setup.command.empty()) addRow(out, "command", fmt::to_string(fmt::join(setup.command, " ")));
  for (const NamedText& file : recordedFiles(setup)) addRow(out, "scenarios", file.name);
  for (const NamedText& parameter : setup.parameters) addRow(out, "parameter", parameter.name + "=" + parameter.text);
  for (const NamedText& option : setup.options) {
    addRow(out, "option", "--" + option.name + (option.text.empty() ? "" : " " + option.text));
  }
}

void addResult(std::string& out, const std::optional<RunResult>& result) {
  if (!result) {
    addRow(out, "ending", "not recorded");
    return;
  }
  addRow(out, "ending", result->ending.cutOff ? "cut off" : "all sources ended");
  for (const remark::Worded& doubt : result->ending.doubts) addRow(out, "doubt", doubt.text);
  for (const remark::Worded& warning : result->ending.warnings) addRow(out, "warning", warning.text);
  if (result->exitStatus) addRow(out, "exit status", std::to_string(*result->exitStatus));
}

void addTexts(std::string& out, const RunSetup& setup) {
  for (const NamedText& file : recordedFiles(setup)) {
    out += fmt::format("\n# {}\n", printable(file.name));
    for (const auto characters : std::views::split(file.text, '\n')) {
      std::string line(characters.begin(), characters.end());
      std::ranges::replace(line, '\t', ' ');
      if (line.ends_with('\r')) line.pop_back();
      out += printable(line) + '\n';
    }
  }
}

void addContents(std::string& out, const Survey& survey) {
  constexpr std::size_t kListedNodes = 12;
  const std::vector<Value> nodes = survey.nodes();
  addRow(out, "events", fmt::format("{}, at {}", withCommas(survey.events), counted(nodes.size(), "node")));
  if (survey.first) {
    addRow(out, "time", fmt::format("{} s to {} s", formatSeconds(*survey.first), formatSeconds(survey.last)));
  }
  std::vector<std::string> ids;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (i + 1 < kListedNodes || i + 1 == nodes.size()) ids.push_back(shortened(asWord(formatNodeId(nodes[i])), 30));
    if (i + 1 == kListedNodes && i + 1 < nodes.size()) ids.emplace_back("…");
  }
  if (!ids.empty()) addRow(out, "nodes", fmt::to_string(fmt::join(ids, ", ")));
  for (const auto& [key, topic] : survey.topics) {
    if (key.first != Topic::Kind::Table) continue;
    const std::uint64_t changes = topic.events[indexOf(EventKind::Put)] + topic.events[indexOf(EventKind::Erase)];
    addRow(out, "table", fmt::format("{}, in {}", survey.symbols().name(key.second), counted(changes, "event")));
  }
}

std::string infoText(const InfoRequest& request, const Survey& survey, const RecordingReader* recording) {
  std::string out;
  if (recording != nullptr) {
    addRow(out, "written by", fmt::format("{}, format {}", recording->writer(), recording->formatVersion()));
  }
  for (const std::string& source : recording != nullptr ? recording->sources() : traceNames(request.traces)) {
    addRow(out, "source", source);
  }
  addContents(out, survey);
  if (recording != nullptr) {
    addSetup(out, recording->setup());
    addResult(out, recording->result());
  }
  out += describeTopics(survey);
  if (recording != nullptr && request.withScenarios) addTexts(out, recording->setup());
  return out;
}

std::string recordingJson(const RecordingReader& recording, bool withScenarios) {
  const RunSetup& setup = recording.setup();
  const auto namedJson = [](const NamedText& named) {
    return JsonObject().text("name", named.name).text("text", named.text).done();
  };
  const auto fileJson = [&](const NamedText& file) {
    return withScenarios ? namedJson(file) : JsonObject().text("name", file.name).done();
  };
  JsonObject json;
  json.text("written_by", recording.writer())
      .number("format", recording.formatVersion())
      .list("command", setup.command, jsonString)
      .list("scenarios", recordedFiles(setup), fileJson)
      .list("parameters", setup.parameters, namedJson)
      .list("options", setup.options, namedJson);
  const std::optional<RunResult>& result = recording.result();
  if (!result) return json.json("ending", "null").done();
  const auto textJson = [](const remark::Worded& remark) { return jsonString(remark.text); };
  JsonObject ending;
  ending.flag("cut_off", result->ending.cutOff)
      .list("doubts", result->ending.doubts, textJson)
      .list("warnings", result->ending.warnings, textJson)
      .json("exit_status", result->exitStatus ? std::to_string(*result->exitStatus) : "null");
  return json.json("ending", ending.done()).done();
}

std::string infoJson(const InfoRequest& request, const Survey& survey, const RecordingReader* recording) {
  JsonObject json;
  json.list("sources", recording != nullptr ? recording->sources() : traceNames(request.traces), jsonString);
  addSurveyJson(json, survey);
  return json.json("recording", recording != nullptr ? recordingJson(*recording, request.withScenarios) : "null")
             .done() +
         '\n';
}

}  // namespace

Ending flawsOfFiles(Ending ending) {
  const auto isOfTheRun = [](const InputRemark& remark) { return std::holds_alternative<remark::Worded>(remark); };
  std::erase_if(ending.doubts, isOfTheRun);
  std::erase_if(ending.warnings, isOfTheRun);
  return ending;
}

TraceInfo inspectTraces(const InfoRequest& request, const Interrupted& interrupted) {
  const TraceInput& traces = request.traces;
  Symbols symbols;
  const std::unique_ptr<EventSource> source =
      isPlainRecording(traces) && !request.untilFirstEnd
          ? std::make_unique<RecordingReader>(traces.paths.front(), symbols, traces.options.limits)
          : openTraces(traces, symbols, 2, request.untilFirstEnd);
  const auto* recording = dynamic_cast<const RecordingReader*>(source.get());
  if (request.withScenarios && recording == nullptr) {
    throw Error("--scenarios needs one recording, in a file and as it is: other traces hold no scenarios");
  }
  Survey survey(symbols);
  Ending flaws = flawsOfFiles(pump(*source, interrupted, [&](const Batch& batch) { survey.add(batch); }));
  // A run without events is no flaw of its recording.
  std::erase_if(flaws.doubts, [&](const InputRemark& doubt) {
    return recording != nullptr &&
           (std::holds_alternative<remark::NoEvents>(doubt) || std::holds_alternative<remark::CutOff>(doubt));
  });
  return {request.json ? infoJson(request, survey, recording) : infoText(request, survey, recording), flaws};
}

}  // namespace termos
