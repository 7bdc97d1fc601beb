// The workloads that the peers can check too. Nodes wander on a torus with a mean degree of 10, a tick is a second,
// and 1 answer in 500 is lost or late.

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <numbers>
#include <utility>
#include <vector>

#include "workload.h"

namespace termos::bench {
namespace {

using Neighbours = std::vector<std::vector<int>>;
using std::numbers::pi;

class Torus {
 public:
  explicit Torus(const Request& request)
      : request_(request), side_(std::sqrt(request.nodes * pi / 10)), links_(request.nodes), trace_(request.forPeer) {
    for (int node = 0; node < request.nodes; ++node) {
      walkers_.push_back({dice_.uniform() * side_, dice_.uniform() * side_, dice_.uniform() * 2 * pi});
    }
  }

  void write() {
    const int requestsPerTick = request_.kind == "reply" ? request_.nodes / 5 : request_.nodes / 30;
    for (int quietTicks = 0; quietTicks < 5; ++tick_, quietTicks += trace_.count() >= request_.events ? 1 : 0) {
      toPeer("@{}", tick_);
      walk();
      for (int i = 0; request_.kind != "closing" && quietTicks == 0 && i < requestsPerTick; ++i) ask();
      for (const auto& [from, to, number] : due_[tick_]) {
        const char* name = request_.kind == "reply" ? "resp" : "fwd";
        trace_.answer(tick_, numbered(name, number), from, to, number);
        toPeer(" {}({},{},{})", name, from, to, number);
      }
      due_.erase(tick_);
      toPeer(";\n");
    }
    if (!request_.forPeer) fmt::print("{{\"t\":{},\"event\":\"tick\"}}\n", tick_ - 1);
  }

 private:
  /// Distances are in radio ranges.
  struct Walker {
    double x;
    double y;
    double heading;
  };
  struct Answer {
    int from;
    int to;
    std::int64_t number;
  };

  template <typename... Arguments>
  void toPeer(fmt::format_string<Arguments...> text, Arguments&&... arguments) const {
    if (request_.forPeer) fmt::print(text, std::forward<Arguments>(arguments)...);
  }

  std::string numbered(const char* name, std::int64_t number) const {
    return request_.names == 1 ? name : fmt::format("{}{}", name, number % request_.names);
  }

  bool inRange(const Walker& a, const Walker& b) const {
    const auto around = [&](double gap) { return std::min(std::abs(gap), side_ - std::abs(gap)); };
    return around(a.x - b.x) * around(a.x - b.x) + around(a.y - b.y) * around(a.y - b.y) <= 1;
  }

  Neighbours findNeighbours() const {
    const int cells = static_cast<int>(side_);
    const auto cell = [&](double at, int step) {
      return (std::min(cells - 1, static_cast<int>(at / side_ * cells)) + step + cells) % cells;
    };
    Neighbours grid(static_cast<std::size_t>(cells) * cells);
    for (int a = 0; a < request_.nodes; ++a) grid[cell(walkers_[a].x, 0) * cells + cell(walkers_[a].y, 0)].push_back(a);
    Neighbours links(request_.nodes);
    for (int a = 0; a < request_.nodes; ++a) {
      for (int near = 0; near < 9; ++near) {
        for (const int b : grid[cell(walkers_[a].x, near / 3 - 1) * cells + cell(walkers_[a].y, near % 3 - 1)]) {
          if (b != a && inRange(walkers_[a], walkers_[b])) links[a].push_back(b);
        }
      }
      std::ranges::sort(links[a]);
    }
    return links;
  }

  void walk() {
    constexpr double kSpeed = 0.01;
    for (Walker& walker : walkers_) {
      if (dice_.uniform() < 0.005) walker.heading = dice_.uniform() * 2 * pi;
      walker.x = std::fmod(walker.x + kSpeed * std::cos(walker.heading) + side_, side_);
      walker.y = std::fmod(walker.y + kSpeed * std::sin(walker.heading) + side_, side_);
    }
    const Neighbours before = std::exchange(links_, findNeighbours());
    for (int a = 0; a < request_.nodes; ++a) {
      std::vector<int> flipped;
      std::ranges::set_symmetric_difference(before[a], links_[a], std::back_inserter(flipped));
      for (const int b : flipped) {
        const bool up = std::ranges::binary_search(links_[a], b);
        toPeer(" link_{}({},{})", up ? "up" : "down", a, b);
        if (a < b) trace_.event(tick_, up ? "link" : "unlink", a, R"(,"peer":{})", b);
      }
    }
  }

  void ask() {
    const int x = dice_.below(request_.nodes);
    if (links_[x].empty()) return;
    const int y = links_[x][dice_.below(links_[x].size())];
    ++asked_;
    trace_.message(tick_, numbered("req", asked_), x, y, asked_);
    toPeer(" req({},{},{})", x, y, asked_);
    for (const int z : links_[y]) {
      if ((z == x) != (request_.kind == "reply")) continue;
      const double luck = dice_.uniform();
      if (luck >= 0.001) due_[tick_ + (luck < 0.002 ? 3 : dice_.below(3))].push_back({y, z, asked_});
    }
  }

  const Request& request_;
  double side_;
  Dice dice_;
  std::vector<Walker> walkers_;
  Neighbours links_;
  Trace trace_;
  std::map<int, std::vector<Answer>> due_;
  int tick_ = 0;
  std::int64_t asked_ = 0;
};

}  // namespace

bool writeTorus(const Request& request) {
  if (request.kind != "reply" && request.kind != "forward" && request.kind != "closing") return false;
  Torus(request).write();
  return true;
}

}  // namespace termos::bench
