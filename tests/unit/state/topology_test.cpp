#include "state/topology.h"

#include <doctest/doctest.h>

#include <random>

namespace termos {

TEST_CASE("links from the spatial index are those of comparing all pairs") {
  Symbols symbols;
  Topology topology(symbols);
  const NameId close = symbols.internName("close");
  const NameId radio = symbols.internName("radio");
  const Links& links = topology.linksFor({{close, 3}, {radio, 5}});
  const Nodes& nodes = topology.nodes();
  std::mt19937 dice(1);
  // Whole metres put many pairs exactly at a range, and many nodes on the edge of a cell.
  const auto coordinate = [&](int span) {
    const int whole = static_cast<int>(dice() % span) - span / 2;
    return static_cast<double>(whole);
  };

  int linked = 0;
  for (Time time = 0; time < 200; ++time) {
    std::vector<Event> instant;
    for (unsigned count = dice() % 12; count > 0; --count) {
      const NodeId node = symbols.internNode(Value::integer(static_cast<int>(dice() % 30)));
      instant.push_back({.time = time,
                         .kind = dice() % 8 == 0 ? EventKind::Leave : EventKind::Position,
                         .node = node,
                         .position = {coordinate(24), coordinate(24), coordinate(3)}});
    }
    if (topology.apply(instant)) topology.commit(time);
    for (std::size_t i = 0; i < nodes.count(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const auto a = static_cast<Node>(i);
        const auto b = static_cast<Node>(j);
        const double squared = squaredDistance(nodes.position(a), nodes.position(b));
        const Adjacent* link = links.find(a, b);
        REQUIRE((link != nullptr ? link->now : NameId::None) == (squared <= 9    ? close
                                                                 : squared <= 25 ? radio
                                                                                 : NameId::None));
        linked += link != nullptr ? 1 : 0;
      }
    }
  }
  CHECK(linked > 1000);
}

TEST_CASE("lost links are remembered only while both nodes stay") {
  Symbols symbols;
  Topology topology(symbols);
  Links& links = topology.linksFor({});
  links.rememberLosses(0);
  Time time = 0;
  const auto happen = [&](EventKind kind, int node, int peer) {
    const std::vector<Event> instant = {{.time = ++time,
                                         .kind = kind,
                                         .node = symbols.internNode(Value::integer(node)),
                                         .peer = symbols.internNode(Value::integer(peer)),
                                         .name = symbols.internName("link")}};
    if (topology.apply(instant)) topology.commit(time);
  };
  happen(EventKind::Link, 0, 1);
  happen(EventKind::Unlink, 0, 1);
  for (int visitor = 2; visitor < 10'000; ++visitor) {
    happen(EventKind::Link, visitor, 0);
    happen(EventKind::Leave, visitor, 0);
  }
  CHECK(links.lostAt(Node{0}, Node{1}) == 2);
  CHECK(links.lostAt(Node{0}, Node{2}) == kBeforeAll);
}

}  // namespace termos
