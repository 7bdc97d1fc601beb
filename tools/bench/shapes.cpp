// Workloads on which a careless monitor takes time quadratic in the number of nodes. Every 500th answer is lost.

#include <cmath>
#include <numbers>
#include <vector>

#include "workload.h"

namespace termos::bench {
namespace {

using std::numbers::pi;

bool isLost(std::int64_t number) { return number % 500 == 0; }

void writeEndToEnd(const Request& request) {
  Dice dice;
  Trace trace;
  for (int node = 0; node < request.nodes; ++node) trace.event(0, "node", node, "");
  std::vector<std::pair<int, std::int64_t>> underway;
  std::int64_t number = 0;
  for (int second = 1; trace.count() < request.events; ++second) {
    for (const auto& [to, sent] : underway)
      trace.event(second, "action", to, R"(,"name":"deliver","fields":{{"n":{}}})", sent);
    underway.clear();
    for (int i = 0; i < request.nodes / 5; ++i) {
      const int to = dice.below(request.nodes);
      trace.event(second, "action", dice.below(request.nodes), R"(,"name":"submit","fields":{{"to":{},"n":{}}})", to,
                  ++number);
      if (!isLost(number)) underway.emplace_back(to, number);
    }
  }
}

void writeHub(const Request& request) {
  constexpr std::int64_t kOpen = 100'000;
  Trace trace;
  const auto client = [&](std::int64_t number) { return 1 + static_cast<int>(number % (request.nodes - 1)); };
  for (std::int64_t number = 0; trace.count() < request.events; ++number) {
    const double time = static_cast<double>(number) / 1000;
    trace.message(time, "req", client(number), 0, number);
    if (number >= kOpen && !isLost(number)) trace.answer(time, "resp", 0, client(number - kOpen), number - kOpen);
  }
}

/// Nodes that drive in pairs, 50 m apart, with about 10 others within 100 m. A cluster keeps its nodes within 100 m.
/// For `approach`, each pair parts for one second in ten.
class Field {
 public:
  Field(const Request& request, int clustered) : request_(request) {
    for (int pair = 0; pair < request.nodes / 2; ++pair) {
      const double side = 2 * pair < clustered ? 50 : 100 * std::sqrt(request.nodes * pi / 10);
      pairs_.push_back({side, dice_.uniform() * side, dice_.uniform() * side, dice_.uniform() * 2 * pi});
    }
  }

  /// With `oneByOne`, each position has an instant of its own.
  void write(bool oneByOne) {
    for (int second = 0; trace_.count() < request_.events; ++second) {
      for (int node = 0; node < 2 * std::ssize(pairs_); ++node) {
        place(node, oneByOne ? second + static_cast<double>(node) / (2.0 * request_.nodes) : second);
      }
      for (int i = 0; i < request_.nodes / 10; ++i) {
        const int from = dice_.below(2 * pairs_.size());
        trace_.message(second + 0.5, "req", from, from ^ 1, ++number_);
        if (!isLost(number_)) trace_.answer(second + 0.5, "resp", from ^ 1, from, number_);
      }
    }
  }

 private:
  struct Pair {
    double side;
    double x;
    double y;
    double heading;
  };

  void place(int node, double time) {
    constexpr double kSpeed = 5;
    const Pair& pair = pairs_[node / 2];
    const bool parted = request_.kind == "approach" && (static_cast<int>(time) + node / 2) % 10 == 0;
    const auto bounce = [&](double at) { return std::abs(std::remainder(at, 2 * pair.side)); };
    trace_.event(time, "position", node, R"(,"x":{:.2f},"y":{:.2f})",
                 bounce(pair.x + kSpeed * time * std::cos(pair.heading)) + (parted ? 150 : 50) * (node % 2),
                 bounce(pair.y + kSpeed * time * std::sin(pair.heading)));
  }

  const Request& request_;
  Dice dice_;
  Trace trace_;
  std::vector<Pair> pairs_;
  std::int64_t number_ = 0;
};

}  // namespace

bool writeShape(const Request& request) {
  if (request.kind == "end_to_end") {
    writeEndToEnd(request);
  } else if (request.kind == "hub") {
    writeHub(request);
  } else if (request.kind == "approach" || request.kind == "cluster" || request.kind == "trickle") {
    Field(request, request.kind == "cluster" ? 200 : 0).write(request.kind == "trickle");
  } else {
    return false;
  }
  return true;
}

}  // namespace termos::bench
