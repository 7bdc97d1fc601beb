#include "draw/spatial_view.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "draw/notations.h"
#include "draw/sequence_chart.h"
#include "language/walk.h"

namespace termos {
namespace {

constexpr std::size_t kNoteColumns = 36;
constexpr double kPadding = 16;
constexpr double kHeading = 28;

struct Panel {
  struct Node {
    Lines lines;  ///< The role, then what is asked of it.
    bool absent = false;
  };
  struct Edge {
    bool linked = true;
    Lines labels;
  };
  /// A row of `from` that names `to`.
  struct Arrow {
    Role from = 0;
    Role to = 0;
    Lines label;
  };

  std::string title;
  std::string change;  ///< The `change` that leads to this panel.
  std::vector<Node> nodes;
  std::map<std::pair<Role, Role>, Edge> edges;
  std::vector<Arrow> arrows;
  Lines conditions;

  /// A picture has one line for a pair, which carries the labels of its link and of its arrows.
  std::map<std::pair<Role, Role>, Lines> labelsByPair() const {
    std::map<std::pair<Role, Role>, Lines> labels;
    for (const auto& [pair, edge] : edges) labels[pair] = edge.labels;
    for (const Arrow& arrow : arrows) {
      Lines& lines = labels[std::minmax(arrow.from, arrow.to)];
      lines.insert(lines.end(), arrow.label.begin(), arrow.label.end());
    }
    return labels;
  }
};

void append(Lines& lines, std::string_view text) {
  for (std::string& line : wrapped(text, kNoteColumns)) lines.push_back(std::move(line));
}

/// It points at the role that a field names, as a next hop does, or else at its key. With neither it is a note.
void addRow(Panel& panel, const Scenario& scenario, const Constraint& row) {
  const auto namesOther = [&](const Pattern& pattern) {
    return pattern.value.kind == Expression::Kind::RoleId && pattern.value.index != row.role;
  };
  const auto field = std::ranges::find_if(row.fields, namesOther);
  const Pattern& target = field != row.fields.end() ? *field : row.key;
  const std::string text = row.key.name + patternsText(scenario, &row.key, row.fields);
  if (namesOther(target)) {
    panel.arrows.push_back(
        {row.role, target.value.index, wrapped(scenario.roles[row.role] + "." + text, kNoteColumns)});
  } else {
    append(panel.nodes[row.role].lines, text);
  }
}

void addConstraint(Panel& panel, const Scenario& scenario, const Constraint& constraint) {
  const auto edge = [&]() -> Panel::Edge& { return panel.edges[std::minmax(constraint.role, constraint.other)]; };
  switch (constraint.kind) {
    case Constraint::Kind::Link:
      append(edge().labels, constraint.labelVariable ? '$' + scenario.variables[*constraint.labelVariable]
                                                     : fmt::to_string(fmt::join(constraint.labels, " | ")));
      break;
    case Constraint::Kind::NoLink:
      edge() = {false, {"no link"}};
      break;
    case Constraint::Kind::Attribute:
      append(panel.nodes[constraint.role].lines,
             constraint.pattern.name + " = " + quote(scenario, writtenAt(constraint.pattern.value)));
      break;
    case Constraint::Kind::Absent:
      panel.nodes[constraint.role] = {{scenario.roles[constraint.role], "absent"}, true};
      break;
    case Constraint::Kind::Where:
      append(panel.conditions, "where " + quote(scenario, writtenAt(constraint.condition)));
      break;
    case Constraint::Kind::Row:
      addRow(panel, scenario, constraint);
      break;
  }
}

std::vector<Panel> panelsOf(const Scenario& scenario) {
  std::vector<Panel> panels;
  for (const Stage& stage : scenario.sequence) {
    const Configuration& configuration = scenario.configurations[stage.configuration];
    Panel& panel = panels.emplace_back();
    panel.title = configuration.name.empty() ? "any configuration" : configuration.name;
    panel.change = stage.gap ? "gap " + formatDuration(*stage.gap) : "change";
    for (const std::string& role : scenario.roles) panel.nodes.push_back({{role}});
    for (const Constraint& constraint : configuration.constraints) addConstraint(panel, scenario, constraint);
  }
  return panels;
}

std::string legendOf(const Scenario& scenario) {
  Lines ranges;
  for (const LinkRange& range : scenario.ranges) ranges.push_back(fmt::format("{} ≤ {} m", range.label, range.metres));
  return fmt::to_string(fmt::join(ranges, ", "));
}

void enlarge(Point& size, Point other) { size = {std::max(size.x, other.x), std::max(size.y, other.y)}; }

/// One arrangement for all panels, so that a role keeps its place: on an ellipse, the first at the upper left.
struct Arrangement {
  Point nodeSize;
  Point panelSize;
  double conditionsHeight = 0;
  std::vector<Point> centres;

  explicit Arrangement(const std::vector<Panel>& panels) {
    Point label{30, kLineHeight};
    Point text;
    for (const Panel& panel : panels) {
      for (const Panel::Node& node : panel.nodes) enlarge(nodeSize, sizeOf(node.lines));
      for (const auto& [pair, lines] : panel.labelsByPair()) enlarge(label, sizeOf(lines));
      enlarge(text, sizeOf(panel.conditions));
      enlarge(text, {widthOf(panel.title), 0});
    }
    nodeSize = {nodeSize.x + 24, nodeSize.y + 16};
    conditionsHeight = text.y;
    const Point ring = placeOnRing(panels.front().nodes.size(), {nodeSize.x + label.x + 44, nodeSize.y + label.y + 64});
    panelSize = {std::max(ring.x + nodeSize.x, text.x) + 2 * kPadding,
                 kHeading + ring.y + nodeSize.y + 2 * kPadding + (text.y > 0 ? text.y + 8 : 0)};
    for (Point& centre : centres) {
      centre = {centre.x + (panelSize.x - ring.x) / 2, centre.y + kHeading + kPadding + nodeSize.y / 2};
    }
  }

  /// Gives the size of the ring, whose upper left corner is at 0, 0.
  Point placeOnRing(std::size_t count, Point spacing) {
    const double half = std::numbers::pi / static_cast<double>(count);
    const double radius = count < 2 ? 0 : 0.5 / std::sin(half);
    Point reach;
    for (std::size_t role = 0; role < count; ++role) {
      const double angle = (2 * static_cast<double>(role) - 1) * half;
      centres.push_back({radius * spacing.x * std::sin(angle), -radius * spacing.y * std::cos(angle)});
      enlarge(reach, {-centres.back().x, -centres.back().y});
    }
    Point size;
    for (Point& centre : centres) enlarge(size, centre = {centre.x + reach.x, centre.y + reach.y});
    return size;
  }
};

/// Where the line from outside to the centre of a box of this size meets its border.
Point borderOf(Point centre, Point size, Point outside) {
  const Point way{outside.x - centre.x, outside.y - centre.y};
  const double share = 0.5 / std::max(std::abs(way.x) / size.x, std::abs(way.y) / size.y);
  return {centre.x + share * way.x, centre.y + share * way.y};
}

void drawPanel(Svg& svg, const Panel& panel, const Arrangement& arrangement) {
  const Point size = arrangement.panelSize;
  const std::vector<Point>& centres = arrangement.centres;
  svg.box({0, 0, size.x, size.y}, Fill::None, Stroke::Faint, 6);
  svg.text({kPadding, kHeading / 2 + 4}, panel.title, Font::Bold, Anchor::Start);
  const std::map<std::pair<Role, Role>, Lines> labels = panel.labelsByPair();
  const auto strokeOf = [&](std::pair<Role, Role> pair) {
    const auto edge = panel.edges.find(pair);
    if (edge == panel.edges.end()) return Stroke::Dashed;
    return edge->second.linked ? Stroke::Plain : Stroke::Lifeline;
  };
  for (const auto& [pair, lines] : labels) svg.line(centres[pair.first], centres[pair.second], strokeOf(pair));
  for (const auto& [pair, lines] : labels) {
    const auto [from, to] = std::pair(centres[pair.first], centres[pair.second]);
    // Chords cross near their middles.
    const Role apart = pair.second - pair.first;
    const double share = apart == 1 || apart + 1 == centres.size() ? 0.5 : 0.33;
    const Point at{std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
    const bool crossed = strokeOf(pair) == Stroke::Lifeline;
    svg.label({at.x, crossed ? at.y - (sizeOf(lines).y + kLineHeight) / 2 : at.y}, lines);
    if (crossed) svg.cross(at);
  }
  for (const Panel::Arrow& arrow : panel.arrows) {
    svg.arrowHead(centres[arrow.from], borderOf(centres[arrow.to], arrangement.nodeSize, centres[arrow.from]));
  }
  for (std::size_t role = 0; role < centres.size(); ++role) {
    const auto& [lines, absent] = panel.nodes[role];
    const Point centre = centres[role];
    svg.box(Box::around(centre, arrangement.nodeSize), absent ? Fill::Paper : Fill::Accent,
            absent ? Stroke::Dashed : Stroke::Plain);
    svg.text({centre.x, centre.y - (sizeOf(lines).y - kLineHeight) / 2}, lines.front(), Font::Bold);
    svg.text({centre.x, centre.y + kLineHeight / 2}, Lines(lines.begin() + 1, lines.end()), Font::Muted);
  }
  svg.text({kPadding, size.y - 12 - arrangement.conditionsHeight / 2}, panel.conditions, Font::Plain, Anchor::Start);
}

}  // namespace

std::string spatialSvg(const Scenario& scenario) {
  constexpr double kWidestRow = 1200;
  const std::vector<Panel> panels = panelsOf(scenario);
  const Arrangement arrangement(panels);
  const Point size = arrangement.panelSize;
  Point gap{0, 48};
  for (const Panel& panel : panels) enlarge(gap, {widthOf(panel.change) + 24, 0});
  const bool inRow = (size.x + gap.x) * static_cast<double>(panels.size()) <= kWidestRow;

  Svg svg;
  Point corner{kPadding, kPadding};
  for (const Panel& panel : panels) {
    if (&panel != panels.data()) {
      (inRow ? corner.x : corner.y) += inRow ? size.x + gap.x : size.y + gap.y;
      const Point tip = inRow ? Point{corner.x - 6, corner.y + size.y / 2} : Point{corner.x + size.x / 2, corner.y - 6};
      const Point tail = inRow ? Point{tip.x - gap.x + 12, tip.y} : Point{tip.x, tip.y - gap.y + 12};
      svg.line(tail, tip);
      svg.arrowHead(tail, tip);
      svg.text({tail.x + (inRow ? 4 : 10), tail.y + (inRow ? -14 : 14)}, panel.change, Font::Muted, Anchor::Start);
    }
    svg.open(fmt::format(R"svg(transform="translate({:.1f} {:.1f})")svg", corner.x, corner.y));
    drawPanel(svg, panel, arrangement);
    svg.close();
  }
  const std::string legend = legendOf(scenario);
  const double bottom = corner.y + size.y + kPadding;
  svg.text({kPadding, bottom}, legend, Font::Muted, Anchor::Start);
  return svg.finish(
      {std::max(corner.x + size.x, kPadding + widthOf(legend)) + kPadding, bottom + (legend.empty() ? 0 : kLineHeight)},
      "Spatial view of " + scenario.name);
}

std::string spatialDot(const Scenario& scenario) {
  std::string out = fmt::format("graph {} {{\n  label={}\n  node [shape=box]\n", dotString({scenario.name}),
                                dotString({legendOf(scenario)}));
  int stage = 0;
  for (const Panel& panel : panelsOf(scenario)) {
    Lines heading = panel.conditions;
    heading.insert(heading.begin(), fmt::format("{}. {}", ++stage, panel.title));
    if (stage > 1) heading.front() += fmt::format(" ({})", panel.change);
    out += fmt::format("  subgraph cluster_{} {{\n    label={}\n", stage, dotString(heading));
    for (std::size_t role = 0; role < panel.nodes.size(); ++role) {
      out += fmt::format("    c{}r{} [label={}{}]\n", stage, role, dotString(panel.nodes[role].lines),
                         panel.nodes[role].absent ? ", style=dashed" : "");
    }
    for (const auto& [pair, edge] : panel.edges) {
      out += fmt::format("    c{0}r{1} -- c{0}r{2} [label={3}{4}]\n", stage, pair.first, pair.second,
                         dotString(edge.labels), edge.linked ? "" : ", style=dotted");
    }
    for (const Panel::Arrow& arrow : panel.arrows) {
      out += fmt::format("    c{0}r{1} -- c{0}r{2} [label={3}, dir=forward, style=dashed]\n", stage, arrow.from,
                         arrow.to, dotString(arrow.label));
    }
    out += "  }\n";
  }
  return out + "}\n";
}

std::string spatialPlantUml(const Scenario& scenario) {
  const auto joined = [](const Lines& lines) { return plantUmlText(fmt::to_string(fmt::join(lines, " "))); };
  std::string out = fmt::format("@startuml\ntitle {}\n", plantUmlText(scenario.name));
  int stage = 0;
  for (const Panel& panel : panelsOf(scenario)) {
    ++stage;
    out += fmt::format("package \"{0}. {1}{2}\" as c{0} {{\n", stage, plantUmlText(panel.title),
                       stage > 1 ? " (" + panel.change + ")" : "");
    for (std::size_t role = 0; role < panel.nodes.size(); ++role) {
      const Lines& lines = panel.nodes[role].lines;
      out += fmt::format("  object \"{}\" as c{}r{}\n", plantUmlText(lines.front()), stage, role);
      for (const std::string& line : std::span(lines).subspan(1)) {
        out += fmt::format("  c{}r{} : {}\n", stage, role, plantUmlText(line));
      }
    }
    for (const auto& [pair, edge] : panel.edges) {
      out += fmt::format("  c{0}r{1} {2} c{0}r{3}{4}\n", stage, pair.first, edge.linked ? "--" : "..", pair.second,
                         edge.labels.empty() ? "" : " : " + joined(edge.labels));
    }
    for (const Panel::Arrow& arrow : panel.arrows) {
      out += fmt::format("  c{0}r{1} ..> c{0}r{2} : {3}\n", stage, arrow.from, arrow.to, joined(arrow.label));
    }
    if (!panel.conditions.empty()) out += fmt::format("  note \"{}\" as c{}where\n", joined(panel.conditions), stage);
    out += "}\n";
  }
  if (!scenario.ranges.empty()) out += fmt::format("caption {}\n", plantUmlText(legendOf(scenario)));
  return out + "@enduml\n";
}

}  // namespace termos
