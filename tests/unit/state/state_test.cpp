#include "state/state.h"

#include <doctest/doctest.h>

#include <map>
#include <random>
#include <set>

namespace termos {
namespace {

constexpr NameId kNoLink = NameId::None;

struct World {
  Symbols symbols;
  State state{symbols};
  const Nodes& nodes = state.nodes();
  Time time = 0;

  NameId name(std::string_view text) { return symbols.internName(text); }
  NodeId id(int number) { return symbols.internNode(Value::integer(number)); }
  Node node(int number) { return nodes.find(id(number)); }

  Event at(int node, double x, double y = 0, double z = 0) {
    return {.kind = EventKind::Position, .node = id(node), .position = {x, y, z}};
  }
  Event has(int node, std::span<const Field> fields) {
    return {.kind = EventKind::Node, .node = id(node), .fields = fields};
  }
  Event leave(int node) { return {.kind = EventKind::Leave, .node = id(node)}; }
  Event link(int a, int b, std::string_view label = "link") {
    return {.kind = EventKind::Link, .node = id(a), .peer = id(b), .name = name(label)};
  }
  Event unlink(int a, int b) { return {.kind = EventKind::Unlink, .node = id(a), .peer = id(b)}; }

  /// Commits the last instant, and leaves this one open to be looked at.
  Delta apply(const std::vector<Event>& instant) {
    state.commit(time++);
    return state.apply(instant);
  }
};

NameId labelOf(const Links& links, Node a, Node b) {
  const Adjacent* link = links.find(a, b);
  return link != nullptr ? link->now : kNoLink;
}

/// Follows a set of links the slow way, and checks all that they tell against it.
class Model {
 public:
  using Labels = std::map<std::pair<Node, Node>, NameId>;  ///< The lower node first.

  void check(const Links& links, const World& world, const Labels& now) {
    std::map<Node, std::size_t> degrees;
    std::set<std::pair<Node, Node>> differing;
    for (const auto& [pair, label] : now) {
      ++degrees[pair.first];
      ++degrees[pair.second];
      known_[pair];
    }
    for (auto& [pair, old] : known_) {
      const NameId label = now.contains(pair) ? now.at(pair) : kNoLink;
      if (label == kNoLink && old.label == kNoLink) continue;
      for (const Adjacent* end : {links.find(pair.first, pair.second), links.find(pair.second, pair.first)}) {
        REQUIRE((end != nullptr && end->now == label && end->before == old.label));
        const LinkDates& dates = links.datesOf(*end);
        REQUIRE((old.label == kNoLink || (dates.linkedSince == old.linkedSince && dates.labelSince == old.labelSince)));
      }
      if (label == old.label) continue;
      differing.insert(pair);
      old = {label, old.label == kNoLink ? world.time : old.linkedSince, world.time};
    }
    for (const LinkChange& change : links.changes()) {
      if (change.before != change.now) REQUIRE(differing.erase(std::minmax(change.a, change.b)) == 1);
    }
    REQUIRE(differing.empty());
    for (std::size_t i = 0; i < world.nodes.count(); ++i) {
      const auto node = static_cast<Node>(i);
      const std::size_t gone = std::ranges::count(links.of(node), kNoLink, &Adjacent::now);
      REQUIRE((links.degree(node) == degrees[node] && links.of(node).size() - gone == degrees[node]));
    }
    linksSeen += now.size();
  }

  std::size_t linksSeen = 0;

 private:
  struct Known {
    NameId label = kNoLink;
    Time linkedSince = 0;
    Time labelSince = 0;
  };
  std::map<std::pair<Node, Node>, Known> known_;
};

Model::Labels byComparingAllPairs(const Nodes& nodes, const std::vector<LabelledRange>& ranges) {
  Model::Labels labels;
  for (std::size_t i = 0; i < nodes.count(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const std::pair pair(static_cast<Node>(j), static_cast<Node>(i));
      const double squared = squaredDistance(nodes.position(pair.first), nodes.position(pair.second));
      for (const auto& [label, metres] : ranges) {
        if (squared <= metres * metres) labels.emplace(pair, label);
      }
    }
  }
  return labels;
}

}  // namespace

TEST_CASE("each list of ranges gets the links, changes and dates that comparing all pairs gives") {
  World world;
  const NameId a = world.name("a");
  const NameId b = world.name("b");
  std::vector<std::vector<LabelledRange>> files = {{{a, 3}, {b, 5}}};
  SUBCASE("alone") {}
  SUBCASE("beside a part of it") { files.push_back({{b, 3}}); }
  SUBCASE("among ranges that no file has all of") {
    files.insert(files.end(), {{{a, 0}, {b, 13}}, {{b, 4}, {a, 5}, {world.name("c"), 7}}, {{a, 10}}, {{a, 1e-200}}});
  }
  std::vector<const Links*> links;
  for (const auto& ranges : files) links.push_back(&world.state.linksFor(ranges));
  std::vector<Model> models(files.size());
  std::mt19937 dice(1);
  // Whole metres put many pairs exactly at a range, and many nodes on the edge of a cell.
  const auto coordinate = [&](int span) {
    const int whole = static_cast<int>(dice() % span) - span / 2;
    return static_cast<double>(whole);
  };

  for (int round = 0; round < 200; ++round) {
    std::vector<Event> instant;
    for (unsigned count = dice() % 12; count > 0; --count) {
      const int node = static_cast<int>(dice() % 30);
      instant.push_back(dice() % 8 == 0 ? world.leave(node)
                                        : world.at(node, coordinate(24), coordinate(24), coordinate(3)));
    }
    const Delta delta = world.apply(instant);
    for (std::size_t file = 0; file < files.size(); ++file) {
      models[file].check(*links[file], world, byComparingAllPairs(world.nodes, files[file]));
      REQUIRE(std::ranges::count(delta.links, links[file]) == (links[file]->changes().empty() ? 0 : 1));
    }
  }
  CHECK(models.front().linksSeen > 1000);
}

TEST_CASE("a dense crowd that creeps, jumps and stands gets the links that comparing all pairs gives") {
  constexpr int kNodes = 150;
  World world;
  const std::vector<LabelledRange> ranges = {{world.name("a"), 2}, {world.name("b"), 9}};
  const Links& links = world.state.linksFor(ranges);
  Model model;
  std::mt19937 dice(3);
  std::vector<std::array<int, 2>> places(kNodes);
  for (int round = 0; round < 8; ++round) {
    std::vector<Event> instant;
    for (int node = 0; node < kNodes; ++node) {
      const int reach = std::array{0, 1, 1, 12}[dice() % 4];
      for (int& axis : places[node]) axis += static_cast<int>(dice() % (2 * reach + 1)) - reach;
      instant.push_back(world.at(node, places[node][0], places[node][1]));
    }
    world.apply(instant);
    model.check(links, world, byComparingAllPairs(world.nodes, ranges));
  }
  CHECK(model.linksSeen > 10'000);
}

TEST_CASE("only the ranges that bear on a reader's questions are computed") {
  World world;
  const std::vector<LabelledRange> ranges = {
      {world.name("a"), 1}, {world.name("b"), 2}, {world.name("c"), 3}, {world.name("d"), 4}};
  const auto labelsAtEachMetre = [&](const LinkUse& use) {
    const Links& links = world.state.linksFor(ranges, use);
    std::string labels;
    for (int metres = 1; metres <= 5; ++metres) {
      world.apply({world.at(0, 0), world.at(1, metres)});
      const NameId label = labelOf(links, world.node(0), world.node(1));
      labels += label == kNoLink ? "-" : world.symbols.name(label);
    }
    return labels;
  };
  SUBCASE("the shortest") { CHECK(labelsAtEachMetre({.labels = {world.name("a")}}) == "a----"); }
  SUBCASE("a label needs the range below it") { CHECK(labelsAtEachMetre({.labels = {world.name("c")}}) == "bbc--"); }
  SUBCASE("any link needs only the longest") { CHECK(labelsAtEachMetre({.anyLabel = true}) == "dddd-"); }
  SUBCASE("a label variable needs all") { CHECK(labelsAtEachMetre({.whichLabel = true}) == "abcd-"); }
  SUBCASE("no question") { CHECK(labelsAtEachMetre({}) == "-----"); }
  SUBCASE("readers with the same longest range share their links") {
    const Links& first = world.state.linksFor(ranges, {.labels = {world.name("a")}, .anyLabel = true});
    CHECK(&first == &world.state.linksFor(ranges, {.anyLabel = true}));
    CHECK(labelsAtEachMetre({.labels = {world.name("d")}}) == "accd-");
  }
}

TEST_CASE("links within a distance agree with the rounded root") {
  World world;
  // The root of 3 is rounded down, and its square is less than 3.
  const double diagonal = std::sqrt(3.0);
  const Links& upTo = world.state.linksWithin(diagonal);
  const Links& below = world.state.linksWithin(std::nextafter(diagonal, 0.0));
  const Links& touching = world.state.linksWithin(0);
  const Links& none = world.state.linksWithin(-1);
  const Links& all = world.state.linksWithin(1e300);
  world.apply({world.at(0, 0), world.at(1, 1, 1, 1), world.at(2, 0), world.at(3, 1e100), world.at(4, 1e200)});
  CHECK(upTo.degree(world.node(1)) == 2);
  CHECK(below.degree(world.node(1)) == 0);
  CHECK(touching.degree(world.node(0)) == 1);
  CHECK(none.degree(world.node(0)) == 0);
  CHECK(all.degree(world.node(0)) == 3);  // The distance to the last overflows, which is an evaluation error.
}

TEST_CASE("a hub keeps its links while it grows, shrinks and leaves") {
  constexpr int kLeaves = 700;
  World world;
  const Links& links = world.state.linksFor({});
  std::vector<Event> everyone;
  for (int node = 0; node <= kLeaves; ++node) everyone.push_back(world.has(node, {}));
  world.apply(everyone);
  Model model;
  Model::Labels labels;
  std::mt19937 dice(2);
  std::size_t most = 0;
  for (int round = 0; round < 60; ++round) {
    const unsigned linksInTen = round % 30 < 10 ? 9 : 0;
    std::vector<Event> instant;
    for (int count = 0; count < 150; ++count) {
      const int leaf = 1 + static_cast<int>(dice() % kLeaves);
      const bool linked = dice() % 10 < linksInTen;
      instant.push_back(linked ? world.link(leaf, 0, dice() % 2 == 0 ? "a" : "b") : world.unlink(0, leaf));
      labels.erase({world.node(0), world.node(leaf)});
      if (linked) labels[{world.node(0), world.node(leaf)}] = instant.back().name;
    }
    if (round == 37) {
      instant.push_back(world.leave(0));
      labels.clear();
    }
    world.apply(instant);
    model.check(links, world, labels);
    most = std::max(most, labels.size());
  }
  CHECK(most > 500);
}

TEST_CASE("a delta says what about a node changed") {
  World world;
  const Nodes::AttributeMask speed = world.state.nodes().keepAttribute(world.name("speed"));
  const Nodes::AttributeMask lane = world.state.nodes().keepAttribute(world.name("lane"));
  CHECK((speed != 0 && lane != 0 && speed != lane));
  CHECK(world.state.nodes().keepAttribute(world.name("x")) == 0);
  std::vector<Field> fields = {{world.name("speed"), Value::integer(1)},
                               {world.name("lane"), Value::text("left")},
                               {world.name("unread"), Value::integer(1)}};
  world.apply({world.has(0, fields)});
  const Node node = world.node(0);
  CHECK(world.nodes.changedAttributes(node) == UINT64_MAX);
  CHECK(!world.nodes.left(node));

  fields[2].value = Value::integer(2);
  CHECK(world.apply({world.has(0, fields)}).empty());
  CHECK(world.nodes.attribute(node, world.name("unread")).isMissing());

  fields[1].value = Value::text("right");
  CHECK(world.apply({world.has(0, fields), world.has(0, fields)}).nodes.size() == 1);
  CHECK(world.nodes.changedAttributes(node) == lane);
  CHECK(!world.nodes.moved(node));

  world.apply({world.at(0, 5)});
  CHECK(world.nodes.changedAttributes(node) == 0);
  CHECK(world.nodes.moved(node));

  world.apply({world.leave(0), world.has(0, {}), world.leave(0), world.has(0, {})});
  CHECK((world.nodes.isPresent(node) && world.nodes.left(node) && world.nodes.moved(node)));
  CHECK(world.nodes.departed().size() == 1);
  CHECK(world.nodes.changedAttributes(node) == UINT64_MAX);
  CHECK(world.nodes.attribute(node, world.name("speed")).isMissing());

  world.apply({});
  CHECK(!world.nodes.left(node));
}

TEST_CASE("attributes from the 64th on share the last bit") {
  World world;
  for (int column = 0; column < 70; ++column) world.state.nodes().keepAttribute(world.name(std::to_string(column)));
  world.apply({world.has(0, {})});
  const std::vector<Field> fields = {{world.name("69"), Value::integer(1)}};
  world.apply({world.has(0, fields)});
  CHECK(world.nodes.changedAttributes(world.node(0)) == world.nodes.bitOf(world.name("63")));
  CHECK(world.nodes.bitOf(world.name("62")) != world.nodes.bitOf(world.name("63")));
}

TEST_CASE("an action makes a node present only if it never was") {
  World world;
  const auto act = [&](int node) { return Event{.kind = EventKind::Action, .node = world.id(node)}; };
  world.apply({act(0), world.leave(0), act(1), world.at(1, 0), world.leave(1)});
  CHECK(world.nodes.isPresent(world.node(0)));
  CHECK(!world.nodes.isPresent(world.node(1)));
  CHECK(world.apply({act(1)}).empty());
}

TEST_CASE("lost links are remembered only while both nodes stay") {
  World world;
  Links& links = world.state.linksFor({});
  links.rememberLosses(0);
  world.apply({world.link(0, 1)});
  world.apply({world.unlink(0, 1)});
  for (int visitor = 2; visitor < 10'000; ++visitor) {
    world.apply({world.link(visitor, 0)});
    world.apply({world.leave(visitor)});
  }
  CHECK(links.lostAt(Node{0}, Node{1}) == 2);
  CHECK(links.lostAt(Node{0}, Node{2}) == kBeforeAll);
}

}  // namespace termos
