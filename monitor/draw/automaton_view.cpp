#include "draw/automaton_view.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "draw/graph_layout.h"
#include "draw/notations.h"
#include "io/json_object.h"
#include "language/walk.h"

namespace termos {
namespace {

constexpr std::size_t kLabelColumns = 34;
constexpr double kGraphMargin = 16;
constexpr double kRadius = 14;
constexpr double kRingGap = 3.5;

struct StateStyle {
  std::string_view key;
  std::string_view name;
  int rings;
};
constexpr std::array<StateStyle, 3> kStyles = {
    {{"trivial", "trivial accept", 2}, {"reject", "reject", 1}, {"stringent", "stringent accept", 3}}};

const StateStyle& styleOf(const AutomatonGraph::Node& node) { return kStyles[indexOf(node.state->kind)]; }

Lines notesOf(const std::vector<std::string>& notes) {
  Lines lines;
  for (const std::string& note : notes) {
    const bool joins = !lines.empty() && lines.back() == "assert" && note.starts_with("within ");
    const std::string text = joins ? "assert " + note : note;
    if (joins) lines.pop_back();
    std::ranges::move(wrapped(text, kLabelColumns), std::back_inserter(lines));
  }
  return lines;
}

std::string cutNotice(const AutomatonGraph& graph) {
  return graph.complete() ? ""
                          : fmt::format("Only {} states are shown; dashed ones lead to more.", graph.nodes().size());
}

Lines deadlinesIn(const AutomatonGraph& graph, const AutomatonState& state) {
  Lines deadlines;
  for (const Step* timer : state.timers) {
    if (timer->kind != Step::Kind::EnterWithin) continue;
    deadlines.push_back(quote(graph.scenario(), writtenAt(timer->statement->expressions.front())));
  }
  return deadlines;
}

std::set<std::string> forbiddenIn(const AutomatonState& state) {
  std::set<std::string> forbidden;
  for (const Listener* listener : state.listeners) {
    if (listener->forbids) forbidden.insert(listener->quote.text);
  }
  return forbidden;
}

std::string tipOf(const AutomatonGraph& graph, const AutomatonGraph::Node& node) {
  std::string tip(styleOf(node).name);
  for (const std::string& deadline : deadlinesIn(graph, *node.state)) tip += "; within " + deadline;
  for (const std::string& event : forbiddenIn(*node.state)) tip += "; stopped by " + event;
  return tip;
}

void drawRings(Svg& svg, Point centre, double radius, const StateStyle& style, Stroke stroke) {
  for (int ring = style.rings - 1; ring >= 0; --ring) {
    svg.circle(centre, radius + ring * kRingGap, ring == 0 ? Fill::Shade : Fill::Paper, stroke);
  }
}

/// Gives the legend's width.
double drawLegend(Svg& svg, double y) {
  double x = kGraphMargin;
  for (const StateStyle& style : kStyles) {
    const double radius = 4 + (style.rings - 1) * kRingGap;
    drawRings(svg, {x + radius, y}, 4, style, Stroke::Plain);
    svg.text({x + 2 * radius + 6, y}, style.name, Font::Muted, Anchor::Start);
    x += 2 * radius + 20 + widthOf(style.name);
  }
  return x;
}

/// The arrow into the initial state is one more edge, from one more node.
GraphLayout layoutOf(const AutomatonGraph& graph) {
  GraphLayout layout;
  for (const AutomatonGraph::Node& node : graph.nodes()) {
    layout.nodes.push_back({kRadius + (styleOf(node).rings - 1) * kRingGap});
  }
  for (const AutomatonGraph::Edge& edge : graph.edges()) {
    const Point label = sizeOf(wrapped(edge.label, kLabelColumns));
    const Point notes = sizeOf(notesOf(edge.then));
    layout.edges.push_back({edge.from, edge.to, {std::max(label.x, notes.x), label.y + notes.y}});
  }
  layout.edges.push_back({layout.nodes.size(), 0, sizeOf(notesOf(graph.opening()))});
  layout.nodes.push_back({3});
  layOut(layout);
  return layout;
}

void drawEdge(Svg& svg, const GraphLayout::Edge& placed, const Lines& label, const Lines& notes) {
  const Point at{placed.labelCentre.x - placed.labelSize.x / 2, placed.labelCentre.y};
  svg.label({at.x, at.y - sizeOf(notes).y / 2}, label, Anchor::Start);
  svg.text({at.x, at.y + sizeOf(label).y / 2}, notes, Font::Muted, Anchor::Start);
  svg.curve(placed.curve);
  svg.arrowHead(placed.curve.back(), placed.tip);
}

std::string_view kindOf(const Step& step) {
  constexpr std::array<std::string_view, 15> kWords = {"event", "change", "timer", "await",  "check",
                                                       "let",   "enter",  "enter", "enter",  "enter",
                                                       "enter", "guard",  "exit",  "repeat", "exit"};
  static_assert(kWords.size() == indexOf(Step::Kind::Accept) + 1);
  return kWords[indexOf(step.kind)];
}

}  // namespace

std::string automatonSvg(const AutomatonGraph& graph, const AutomatonGraph::Path* path) {
  const GraphLayout layout = layoutOf(graph);
  std::set<std::size_t> takenEdges;
  std::set<std::size_t> takenNodes;
  if (path != nullptr) {
    takenNodes.insert(0);
    for (const AutomatonGraph::Hop& hop : path->hops) {
      takenEdges.insert(hop.edge);
      takenNodes.insert(graph.edges()[hop.edge].to);
    }
  }
  Svg svg;
  svg.open(fmt::format(R"svg(transform="translate({0} {0})")svg", kGraphMargin));
  svg.circle(layout.nodes.back().centre, layout.nodes.back().radius, Fill::Ink);
  drawEdge(svg, layout.edges.back(), {}, notesOf(graph.opening()));
  for (std::size_t i = 0; i < graph.edges().size(); ++i) {
    svg.open(fmt::format(R"(class="transition{}" data-edge="{}")", takenEdges.contains(i) ? " taken" : "", i));
    drawEdge(svg, layout.edges[i], wrapped(graph.edges()[i].label, kLabelColumns), notesOf(graph.edges()[i].then));
    svg.close();
  }
  for (std::size_t i = 0; i < graph.nodes().size(); ++i) {
    const AutomatonGraph::Node& node = graph.nodes()[i];
    svg.open(fmt::format(R"(class="state {}{}{}")", styleOf(node).key, takenNodes.contains(i) ? " taken" : "",
                         path != nullptr && path->end == i ? " last" : ""),
             tipOf(graph, node));
    drawRings(svg, layout.nodes[i].centre, kRadius, styleOf(node), node.complete ? Stroke::Plain : Stroke::Dashed);
    svg.text(layout.nodes[i].centre, std::to_string(i));
    svg.close();
  }
  svg.close();
  const std::string notice = cutNotice(graph);
  const double legendY = layout.size.y + 2 * kGraphMargin + 12;
  const double width =
      std::max({drawLegend(svg, legendY), layout.size.x + 2 * kGraphMargin, widthOf(notice) + 2 * kGraphMargin});
  svg.text({kGraphMargin, legendY + 24}, notice, Font::Bold, Anchor::Start);
  return svg.finish({width, legendY + (notice.empty() ? 22 : 44)}, "Automaton of " + graph.scenario().name);
}

std::string automatonDot(const AutomatonGraph& graph) {
  std::string out = fmt::format("digraph {} {{\n  label={}\n  node [shape=circle]\n  start [shape=point]\n",
                                dotString({graph.scenario().name}), dotString({cutNotice(graph)}));
  for (std::size_t i = 0; i < graph.nodes().size(); ++i) {
    const AutomatonGraph::Node& node = graph.nodes()[i];
    out += fmt::format("  {} [peripheries={}{}]\n", i, styleOf(node).rings, node.complete ? "" : ", style=dashed");
  }
  out += fmt::format("  start -> 0 [label={}]\n", dotString(graph.opening()));
  for (const AutomatonGraph::Edge& edge : graph.edges()) {
    Lines label = edge.then;
    label.insert(label.begin(), edge.label);
    out += fmt::format("  {} -> {} [label={}]\n", edge.from, edge.to, dotString(label));
  }
  return out + "}\n";
}

std::string automatonJson(const AutomatonGraph& graph) {
  const auto stateJson = [&](const AutomatonGraph::Node& node) {
    return "\n" + JsonObject()
                      .number("id", &node - graph.nodes().data())
                      .text("kind", styleOf(node).key)
                      .flag("complete", node.complete)
                      .list("deadlines", deadlinesIn(graph, *node.state), jsonString)
                      .list("forbidden", forbiddenIn(*node.state), jsonString)
                      .done();
  };
  const auto transitionJson = [](const AutomatonGraph::Edge& edge) {
    return "\n" + JsonObject()
                      .number("from", edge.from)
                      .number("to", edge.to)
                      .text("kind", kindOf(*edge.step))
                      .number("line", edge.step->quote.line)
                      .text("label", edge.label)
                      .list("then", edge.then, jsonString)
                      .done();
  };
  JsonObject json;
  json.text("scenario", graph.scenario().name)
      .flag("complete", graph.complete())
      .number("initial", 0)
      .list("opening", graph.opening(), jsonString)
      .list("states", graph.nodes(), stateJson)
      .list("transitions", graph.edges(), transitionJson);
  return json.done() + "\n";
}

}  // namespace termos
