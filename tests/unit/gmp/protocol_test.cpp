// The protocol without ns-3, on a radio that can be made far worse than the protocol assumes.

#include <doctest/doctest.h>

#include <algorithm>
#include <deque>
#include <random>

#include "gmp/member.h"

namespace termos::gmp {
namespace {

using namespace std::chrono_literals;

class World {
 public:
  World(const std::vector<Point>& places, unsigned seed) : random_(seed) {
    for (const Point at : places) devices_.emplace_back(*this, static_cast<NodeId>(devices_.size()), at);
    for (Device& device : devices_) device.member.start();
  }

  void run(Time duration) {
    const Time end = now_ + duration;
    while (agenda_.begin()->first < end) {
      const auto next = agenda_.extract(agenda_.begin());
      now_ = next.key();
      next.mapped()();
    }
    now_ = end;
  }

  void setLoss(double probability) { loss_ = probability; }
  void move(NodeId node, Point to) { devices_[node].at = to; }
  double uniform(double limit) { return std::uniform_real_distribution(0.0, limit)(random_); }
  const std::vector<View>& viewsOf(NodeId node) const { return devices_[node].views; }
  const Members& groupOf(NodeId node) const { return viewsOf(node).back().members; }

  Places places() const {
    Places places;
    for (const Device& device : devices_) places[device.id] = device.at;
    return places;
  }

 private:
  struct Device final : Host {
    Device(World& world, NodeId id, Point at) : world(world), id(id), at(at), member(id, {}, *this) {}

    Point position() override { return at; }
    void after(Time delay, std::function<void()> action) override {
      world.agenda_.emplace(world.now_ + delay, std::move(action));
    }
    Time jitter(Time limit) override { return std::chrono::duration_cast<Time>(limit * world.uniform(1)); }
    void broadcast(const Hello& hello) override {
      for (Device& other : world.devices_) {
        if (reaches(other)) after(1ms, [&other, hello] { other.member.hear(hello); });
      }
    }
    void transmit(const Packet& packet, NodeId neighbour) override {
      Device& other = world.devices_[neighbour];
      if (reaches(other)) after(jitter(10ms), [&other, packet] { other.member.receive(packet); });
    }
    void sent(const Message&, NodeId, std::uint32_t) override {}
    void delivered(const Message&, NodeId, std::uint32_t) override {}
    void installed(const View& view) override { views.push_back(view); }

    bool reaches(const Device& other) {
      return &other != this && within(at, other.at, Settings().range) && world.uniform(1) >= world.loss_;
    }

    World& world;
    NodeId id;
    Point at;
    Member member;
    std::vector<View> views;
  };

  std::mt19937 random_;
  double loss_ = 0;
  Time now_{};
  std::multimap<Time, std::function<void()>> agenda_;
  std::deque<Device> devices_;
};

void checkHistory(NodeId node, const std::vector<View>& views) {
  for (std::size_t i = 1; i < views.size(); ++i) {
    const Members& before = views[i - 1].members;
    const Members& after = views[i].members;
    REQUIRE(after.contains(node));
    REQUIRE(views[i].id.number > views[i - 1].id.number);
    REQUIRE(std::ranges::includes(before, after) != std::ranges::includes(after, before));
  }
}

TEST_CASE("the safe distance leaves room for a report period and four delays at top speed") {
  CHECK(safeDistance({}) == 170);
  CHECK(safeDistance({.range = 100, .topSpeed = 5, .reportPeriod = 2s, .delayBound = 500ms}) == 60);
}

TEST_CASE("a route takes few hops, and one near the end of the range only if it must") {
  const Places places{{0, {0, 0}},     {1, {60, 0}},  {2, {120, 0}}, {3, {365, 0}},
                      {4, {245, 175}}, {5, {605, 0}}, {6, {856, 0}}};
  CHECK(findRoute(places, 0, 5, {}) == std::vector<NodeId>{0, 2, 4, 3, 5});
  CHECK(findRoute(places, 0, 6, {}).empty());
  CHECK(findRoute(places, 0, 9, {}).empty());
}

TEST_CASE("a chain of safe links is one group, which splits where it passes the safe distance") {
  World world({{0, 0}, {170, 0}, {340, 0}, {510, 0}}, 1);
  world.run(3s);
  for (NodeId node = 0; node < 4; ++node) CHECK(world.groupOf(node) == Members{0, 1, 2, 3});

  world.move(2, {341, 0});
  world.run(reactionTime({}));
  CHECK(world.groupOf(0) == Members{0, 1});
  CHECK(world.groupOf(1) == Members{0, 1});
  CHECK(world.groupOf(2) == Members{2, 3});
  CHECK(world.viewsOf(3).back().id.leader == 2);
}

TEST_CASE("both sides notice a node that vanishes unannounced") {
  World world({{0, 0}, {100, 0}, {200, 0}}, 1);
  world.run(3s);
  REQUIRE(world.groupOf(2) == Members{0, 1, 2});
  world.move(2, {9000, 0});
  world.run(8s);
  CHECK(world.groupOf(0) == Members{0, 1});
  CHECK(world.groupOf(2) == Members{2});
}

TEST_CASE("views stay lawful under heavy loss and sudden moves, and become right once these stop") {
  constexpr NodeId kNodes = 7;
  for (unsigned seed = 1; seed <= 12; ++seed) {
    CAPTURE(seed);
    World world(std::vector<Point>(kNodes), seed);
    world.setLoss(0.2 * (seed % 4));
    for (int step = 0; step < 40; ++step) {
      world.move(step % kNodes, {world.uniform(450), world.uniform(450)});
      world.run(700ms);
    }
    world.setLoss(0);
    world.run(15s);
    for (const Members& part : connectedParts(world.places(), safeDistance({}))) {
      for (const NodeId node : part) {
        checkHistory(node, world.viewsOf(node));
        CHECK(world.groupOf(node) == part);
      }
    }
  }
}

}  // namespace
}  // namespace termos::gmp
