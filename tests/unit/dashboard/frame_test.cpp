#include "dashboard/frame.h"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

namespace termos {
namespace {

/// Nodes numbered from 0, along the x axis.
struct Road {
  void place(double x) {
    const NodeId node = symbols.internNode(Value::integer(static_cast<std::int64_t>(state.nodes().count())));
    state.apply(std::array{Event{.kind = EventKind::Position, .node = node, .position = {x, 0, 0}}});
  }
  nlohmann::json frame(const FrameOptions& options) const {
    return nlohmann::json::parse(frameJson(0, state, symbols, options));
  }

  Symbols symbols;
  FullState state;
};

TEST_CASE_FIXTURE(Road, "a frame packs each pair into the first ring that fits") {
  for (const double x : {0, 10, 100, 1000}) place(x);
  // The pair 0-1 is number 1; 0-2 and 1-2 are 2 and 6; 0-3, 1-3 and 2-3 are 3, 7 and 11.
  CHECK(frame({10, std::array{10.0, 100.0, 899.0, 900.0}})["rings"] == nlohmann::json::parse(R"([
      {"all": true, "pairs": "C"}, {"all": true, "pairs": "EC"}, {"all": true, "pairs": ""},
      {"all": true, "pairs": "iC"}])"));
}

TEST_CASE_FIXTURE(Road, "a range with too many pairs does not cost the shorter ones theirs") {
  for (int node = 0; node < 1200; ++node) place(node);
  const nlohmann::json crowded = frame({2000, std::array{1.0, 2.0, 3.0, 4.0, 2000.0}})["rings"];
  const nlohmann::json alone = frame({2000, std::array{1.0, 2.0, 3.0, 4.0}})["rings"];
  for (std::size_t ring = 0; ring < 4; ++ring) CHECK((alone[ring]["all"] == true && crowded[ring] == alone[ring]));
  CHECK(crowded[4]["all"] == false);
  CHECK(crowded[4]["pairs"] != "");
}

TEST_CASE_FIXTURE(Road, "pairs pack tightly in whatever order their nodes came") {
  for (int node = 0; node < 1000; ++node) place(node * 377 % 1000);
  constexpr std::size_t kPairs = 20 * 1000 - 210;
  CHECK(frame({1000, std::array{20.0}})["rings"][0]["pairs"].get<std::string>().size() < kPairs / 2);
}

TEST_CASE_FIXTURE(Road, "of too many nodes, a frame keeps the focus, its links and the nearest") {
  for (const double x : {0, 50, 60, 61, 70, 900}) place(x);
  state.apply(std::array{Event{1, EventKind::Link, NodeId{2}, NodeId{5}, symbols.internName("wire")},
                         Event{1, EventKind::Link, NodeId{0}, NodeId{3}, symbols.internName("wire")},
                         Event{1, EventKind::Leave, NodeId{1}}});
  CHECK(frame({3, std::array{1.0}, std::array{NodeId{2}, NodeId{1}}}) == nlohmann::json::parse(R"({
      "t": "0", "present": 5, "allLinks": true, "nodes": [["2", 60, 0, 0], ["5", 900, 0, 0], ["3", 61, 0, 0]],
      "links": [[0, 1, "wire"]], "rings": [{"all": true, "pairs": "E"}]})"));
}

}  // namespace
}  // namespace termos
