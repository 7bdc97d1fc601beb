#include "dashboard/analysis.h"

#include <fmt/format.h>

#include <algorithm>

#include "draw/automaton_view.h"
#include "draw/run_chart.h"
#include "io/json_object.h"
#include "io/process.h"
#include "io/text.h"
#include "report/alert.h"
#include "report/result_lines.h"

namespace termos {
namespace {

std::string commandToCut(std::span<const std::string> opening, const Verdict& verdict, const Scenario& scenario,
                         const Symbols& symbols) {
  if (opening.empty()) return {};
  std::vector<std::string> words(opening.begin(), opening.end());
  words.insert(words.end(), {"--only", scenario.name, "--verdict", std::string(spelling(verdict.outcome)),
                             "--start=" + formatSeconds(verdict.start), "--at=" + formatSeconds(verdict.time)});
  for (std::size_t role = 0; role < verdict.roles.size(); ++role) {
    if (verdict.roles[role] == NodeId::None) continue;
    words.insert(words.end(), {"--role", scenario.roles[role] + '=' + formatNodeId(symbols.node(verdict.roles[role]))});
  }
  words.insert(words.end(), {"-o", "case.jsonl"});
  return shellCommand(words);
}

std::string quoteJson(const Quote& quote) {
  return JsonObject().number("line", quote.line).text("text", quote.text).done();
}

std::string valueJson(const NamedValue& named) {
  return JsonObject().text("name", named.name).text("value", formatValue(*named.value)).done();
}

std::string pathJson(const Witness::Path& path) {
  return JsonObject().text("name", path.text).text("value", describePath(path)).done();
}

std::string windowJson(const Witness::Window& window) {
  return JsonObject().text("config", window.configuration).time("from", window.from).time("to", window.to).done();
}

std::string rowJson(const Excerpt::Row& row) {
  return JsonObject()
      .time("t", row.time)
      .json("event", row.event)
      .place("taken", row.taken)
      .flag("culprit", row.culprit)
      .done();
}

std::string hopJson(const AutomatonGraph& graph, const AutomatonGraph::Hop& hop) {
  const AutomatonGraph::Edge& edge = graph.edges()[hop.edge];
  return JsonObject()
      .number("edge", hop.edge)
      .number("from", edge.from)
      .number("to", edge.to)
      .time("t", hop.time)
      .text("label", edge.label)
      .number("line", edge.step->quote.line)
      .flag("hasEvent", edge.step->kind == Step::Kind::Event)
      .place("taken", hop.taken)
      .done();
}

std::string lineOf(const KeptVerdict& kept, std::span<const Scenario> scenarios, const Symbols& symbols) {
  ResultLines lines(scenarios, symbols);
  if (!kept.endedSource.empty()) lines.markEarlyEnd(kept.endedSource);
  std::string line;
  lines.append(line, kept.verdict);
  line.pop_back();
  return line;
}

}  // namespace

std::string entryJson(const KeptVerdict& kept, const Symbols& symbols) {
  const Verdict& verdict = kept.verdict;
  const auto nodeJson = [&](NodeId node) {
    return node == NodeId::None ? "null" : jsonString(formatNodeId(symbols.node(node)));
  };
  return JsonObject()
      .number("id", kept.id)
      .number("incident", kept.incident)
      .number("scenario", verdict.scenario)
      .text("outcome", spelling(verdict.outcome))
      .text("reason", spelling(verdict.reason))
      .time("start", verdict.start)
      .time("t", verdict.time)
      .list("nodes", verdict.roles, nodeJson)
      .done();
}

std::string analysisJson(const KeptVerdict& kept, const Excerpt& excerpt, std::span<const Scenario> scenarios,
                         const Symbols& symbols, std::span<const std::string> cutCommand) {
  const Verdict& verdict = kept.verdict;
  const Witness& witness = verdict.witness.value();
  const Scenario& scenario = scenarios[verdict.scenario];
  AutomatonGraph graph(scenario);
  const AutomatonGraph::Path path = graph.follow(verdict);
  return JsonObject()
      .json("entry", entryJson(kept, symbols))
      .text("line", lineOf(kept, scenarios, symbols))
      .text("endedSource", kept.endedSource)
      .text("automaton", automatonSvg(graph, &path))
      .text("sequence", sequenceSvg(chartOf(verdict, symbols, graph, path)))
      .list("path", path.hops, [&](const AutomatonGraph::Hop& hop) { return hopJson(graph, hop); })
      .list("windows", witness.windows, windowJson)
      .list("values", witness.values, valueJson)
      .list("parts", witness.parts, valueJson)
      .list("state", stateBesidePaths(witness), valueJson)
      .list("paths", witness.paths, pathJson)
      .list("awaited", witness.awaited, quoteJson)
      .json("cause", witness.cause ? quoteJson(*witness.cause) : "null")
      .text("detail", witness.detail)
      .time("from", excerpt.from)
      .list("rows", excerpt.rows, rowJson)
      .number("leftOut", excerpt.leftOut)
      .text("trouble", excerpt.trouble)
      .json("frame", excerpt.frame)
      .list("roleStates", excerpt.roleStates, std::identity())
      .text("cut", commandToCut(cutCommand, verdict, scenario, symbols))
      .done();
}

}  // namespace termos
