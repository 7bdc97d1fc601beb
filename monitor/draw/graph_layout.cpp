#include "draw/graph_layout.h"

#include <fmt/core.h>
#include <gvc.h>

#include <memory>
#include <mutex>

#include "core/error.h"

// Graphviz never frees some of its tables. The symbol exists only in a program with the leak checker.
extern "C" [[gnu::weak]] void __lsan_disable();  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] void __lsan_enable();   // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

namespace termos {
namespace {

constexpr double kPointsPerInch = 72;

/// Lets one thread at a time use Graphviz, which keeps its state in globals.
class GraphvizTurn {
 public:
  GraphvizTurn() {
    if (__lsan_disable != nullptr) __lsan_disable();
  }
  GraphvizTurn(const GraphvizTurn&) = delete;
  GraphvizTurn& operator=(const GraphvizTurn&) = delete;
  ~GraphvizTurn() {
    if (__lsan_enable != nullptr) __lsan_enable();
  }

 private:
  static inline std::mutex mutex;
  std::scoped_lock<std::mutex> lock_{mutex};
};

/// The graph in DOT, with sizes and no text, so that the layout does not depend on the fonts that are installed.
std::string describe(const GraphLayout& layout) {
  std::string dot = "digraph { nodesep=0.3 ranksep=0.3 node [shape=circle fixedsize=true label=\"\"]\n";
  for (std::size_t i = 0; i < layout.nodes.size(); ++i) {
    dot += fmt::format("{0} [width={1:.3f} height={1:.3f}]\n", i, 2 * layout.nodes[i].radius / kPointsPerInch);
  }
  for (std::size_t i = 0; i < layout.edges.size(); ++i) {
    const GraphLayout::Edge& edge = layout.edges[i];
    dot += fmt::format(
        R"({} -> {} [key=e{} label=<<table border="0" fixedsize="true" width="{:.0f}" height="{:.0f}"><tr><td></td></tr></table>>] )",
        edge.from, edge.to, i, edge.labelSize.x + 16, edge.labelSize.y + 12);
  }
  return dot + '}';
}

void readPlaces(Agraph_t* graph, GraphLayout& layout) {
  const boxf bounds = GD_bb(graph);
  layout.size = {bounds.UR.x - bounds.LL.x, bounds.UR.y - bounds.LL.y};
  const auto flipped = [&](pointf point) { return Point{point.x - bounds.LL.x, bounds.UR.y - point.y}; };
  const auto nodeAt = [&](std::size_t number) { return agnode(graph, std::to_string(number).data(), 0); };
  for (std::size_t i = 0; i < layout.nodes.size(); ++i) layout.nodes[i].centre = flipped(ND_coord(nodeAt(i)));
  for (std::size_t i = 0; i < layout.edges.size(); ++i) {
    GraphLayout::Edge& edge = layout.edges[i];
    Agedge_t* placed = agedge(graph, nodeAt(edge.from), nodeAt(edge.to), fmt::format("e{}", i).data(), 0);
    if (placed == nullptr || ED_spl(placed) == nullptr) throw Error("Graphviz could not route a transition");
    const bezier& curve = *ED_spl(placed)->list;
    for (const pointf point : std::span(curve.list, static_cast<std::size_t>(curve.size))) {
      edge.curve.push_back(flipped(point));
    }
    edge.tip = flipped(curve.ep);
    edge.labelCentre = flipped(ED_label(placed)->pos);
  }
}

}  // namespace

void layOut(GraphLayout& layout) {
  const GraphvizTurn turn;
  static GVC_t* const context = gvContext();
  const auto release = [](Agraph_t* graph) {
    gvFreeLayout(context, graph);
    agclose(graph);
  };
  const std::unique_ptr<Agraph_t, decltype(release)> graph(agmemread(describe(layout).c_str()));
  if (!graph || gvLayout(context, graph.get(), "dot") != 0) throw Error("Graphviz could not lay out the automaton");
  readPlaces(graph.get(), layout);
}

}  // namespace termos
