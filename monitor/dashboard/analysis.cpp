#include "dashboard/analysis.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "draw/automaton_view.h"
#include "draw/run_chart.h"
#include "io/json_object.h"
#include "io/process.h"
#include "io/text.h"
#include "language/walk.h"
#include "report/alert.h"
#include "report/awaited.h"
#include "report/result_lines.h"
#include "report/waivers.h"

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
  const auto nodeJson = [](const OwnedValue& node) { return jsonString(formatNodeId(*node)); };
  return JsonObject()
      .text("name", path.text)
      .text("value", describePath(path))
      .list("nodes", path.nodes, nodeJson)
      .done();
}

std::vector<std::string> awaitedJson(const Scenario& scenario, const std::vector<Quote>& awaited) {
  std::vector<std::string> steps;
  for (const Joint& joint : jointsOf(scenario, awaited)) {
    const Quote& step = awaited[steps.size()];
    steps.push_back(JsonObject()
                        .number("line", step.line)
                        .text("text", step.text)
                        .text("word", joint.word)
                        .text("opens", joint.opens)
                        .text("closes", joint.closes)
                        .done());
  }
  return steps;
}

/// The fields of events that the run's checks and guards compared on its way, with the values that they last had. A
/// witness has them only for a check that was false, and a negative scenario fails by checks that are true.
std::vector<NamedValue> comparedFields(const Witness& witness, const AutomatonGraph& graph,
                                       const AutomatonGraph::Path& path, const Symbols& symbols) {
  std::map<Label, const Event*> events;
  std::vector<NamedValue> compared;
  const auto note = [&](const Expression& part) {
    if (part.kind != Expression::Kind::Field || !events.contains(part.index)) return;
    const std::string name = graph.scenario().labels[part.index] + '.' + part.name;
    std::erase_if(compared, [&](const NamedValue& named) { return named.name == name; });
    if (std::ranges::count(witness.parts, name, &NamedValue::name) > 0) return;
    for (const Field& field : events[part.index]->fields) {
      if (symbols.name(field.name) == part.name) compared.push_back({name, OwnedValue(field.value)});
    }
  };
  for (const AutomatonGraph::Hop& hop : path.hops) {
    const Step& step = *graph.edges()[hop.edge].step;
    for (const Expression& expression : step.statement->expressions) forEachPart(expression, note);
    if (step.kind != Step::Kind::Event || !hop.taken) continue;
    const Listener& listener = graph.steps().listeners[step.listeners.front()];
    if (listener.label) events[*listener.label] = &*witness.taken[*hop.taken].event;
    // Elsewhere a `where` only picks the events that the rule is about.
    if (graph.scenario().kind == ScenarioKind::Negative && !step.statement->events.empty() &&
        step.statement->events.front().where) {
      forEachPart(*step.statement->events.front().where, note);
    }
  }
  return compared;
}

/// Tells a verdict from the others that its scenario has at that time. Unlike its id, it is the same whichever other
/// scenarios are checked and whichever samples are kept.
std::string fingerprintOf(const Verdict& verdict, const Symbols& symbols) {
  std::uint64_t hash = mixHash(mixHash(indexOf(verdict.outcome), indexOf(verdict.reason)), verdict.start);
  const auto add = [&](Value value) { hash = mixHash(hash, value.hash()); };
  for (const NodeId node : verdict.roles) add(node == NodeId::None ? Value() : symbols.node(node));
  for (const NamedValue& named : verdict.witness.value().values) add(*named.value);
  for (const Witness::TakenStep& step : verdict.witness.value().taken) {
    hash = mixHash(hash, step.time);
    if (!step.event) continue;
    if (isStepEvent(step.event->kind)) add(step.event->id);
    for (const Field& field : step.event->fields) add(field.value);
  }
  return fmt::format("{:08x}", static_cast<std::uint32_t>(hash));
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
      .number("gap", row.gap)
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
      .flag("isTimer", edge.step->kind == Step::Kind::Expire)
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
      .text("fingerprint", fingerprintOf(verdict, symbols))
      .json("waived", verdict.waived ? jsonString(*verdict.waived) : "null")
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
      .list("compared", comparedFields(witness, graph, path, symbols), valueJson)
      .list("state", stateBesidePaths(witness), valueJson)
      .list("paths", witness.paths, pathJson)
      .list("awaited", awaitedJson(scenario, witness.awaited), std::identity())
      .flag("nodeLeft", endedByLeaving(verdict))
      .json("cause", witness.cause ? quoteJson(*witness.cause) : "null")
      .text("detail", witness.detail)
      .time("from", excerpt.from)
      .list("rows", excerpt.rows, rowJson)
      .number("leftOut", excerpt.leftOut)
      .text("trouble", excerpt.trouble)
      .json("frame", excerpt.frame)
      .list("roleStates", excerpt.roleStates, std::identity())
      .text("waiver", verdict.outcome == Outcome::Fail && !verdict.waived ? waiverFor(verdict, scenario, symbols) : "")
      .text("cut", commandToCut(cutCommand, verdict, scenario, symbols))
      .done();
}

}  // namespace termos
