#include "session/recording_info.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "io/text.h"
#include "recording/reader.h"

namespace termos {
namespace {

struct Contents {
  std::uint64_t events = 0;
  std::size_t nodes = 0;
  std::optional<Time> first;
  Time last = 0;
  std::map<NameId, std::uint64_t> rowChanges;  ///< By table.

  void add(const Batch& batch) {
    if (!first && !batch.events.empty()) first = batch.events.front().time;
    last = batch.promise;
    events += batch.events.size();
    for (const Event& event : batch.events) {
      if (changesRow(event.kind)) ++rowChanges[event.name];
      // Nodes are numbered from 0 as they come.
      for (const NodeId node : {event.node, event.peer}) {
        if (node != NodeId::None) nodes = std::max(nodes, indexOf(node) + 1);
      }
    }
  }
};

void addRow(std::string& out, std::string_view heading, std::string_view text) {
  out += fmt::format("{:<12}{}\n", heading, printable(text));
}

/// The scenario files, and then the others that they use, each once.
std::vector<NamedText> filesOf(const RunSetup& setup) {
  std::vector<NamedText> files = setup.scenarios;
  for (const RecordedUse& use : setup.used) {
    if (std::ranges::count(files, use.file) == 0) files.push_back(use.file);
  }
  return files;
}

void addSetup(std::string& out, const RunSetup& setup) {
  if (!setup.command.empty()) addRow(out, "command", fmt::to_string(fmt::join(setup.command, " ")));
  for (const NamedText& file : filesOf(setup)) addRow(out, "scenarios", file.name);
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
  for (const NamedText& file : filesOf(setup)) {
    out += fmt::format("\n# {}\n", printable(file.name));
    for (const auto characters : std::views::split(file.text, '\n')) {
      std::string line(characters.begin(), characters.end());
      std::ranges::replace(line, '\t', ' ');
      if (line.ends_with('\r')) line.pop_back();
      out += printable(line) + '\n';
    }
  }
}

Ending flawsOf(const RecordingReader& recording) {
  Ending flaws = recording.ending();
  const auto isOfTheRun = [](const InputRemark& remark) { return std::holds_alternative<remark::Worded>(remark); };
  std::erase_if(flaws.doubts, isOfTheRun);
  std::erase_if(flaws.warnings, isOfTheRun);
  return flaws;
}

}  // namespace

RecordingInfo inspectRecording(const std::string& path, const StreamLimits& limits, bool withScenarios) {
  Symbols symbols;
  RecordingReader recording(path, symbols, limits);
  Contents contents;
  for (Batch batch; recording.next(batch);) contents.add(batch);

  std::string out;
  addRow(out, "written by", fmt::format("{}, format {}", recording.writer(), recording.formatVersion()));
  for (const std::string& source : recording.sources()) addRow(out, "source", source);
  addRow(out, "events", fmt::format("{}, at {}", withCommas(contents.events), counted(contents.nodes, "node")));
  if (contents.first) {
    addRow(out, "time", fmt::format("{} s to {} s", formatSeconds(*contents.first), formatSeconds(contents.last)));
  }
  for (const auto& [table, count] : contents.rowChanges) {
    addRow(out, "table", fmt::format("{}, in {}", symbols.name(table), counted(count, "event")));
  }
  addSetup(out, recording.setup());
  addResult(out, recording.result());
  if (withScenarios) addTexts(out, recording.setup());
  return {out, flawsOf(recording)};
}

}  // namespace termos
