// A long live run in which nothing recurs: not a node, a message id or a text.

#include <doctest/doctest.h>
#include <termos/client.h>

#include <cstdint>
#include <string>

#include "support/process.h"

namespace termos::testing {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kScenarios = R"(link radio <= 25
scenario reply {
  roles a, b
  config Linked { a -- b }
  a -> b : req(topic = $topic)
  assert within 2s unless change { b -> a : resp(topic = $topic) }
}
scenario greeting {
  roles a, b
  config Far { a -/- b }
  config Near { a -- b }
  change Near
  assert within 1s unless change { either { a -> any : req } or { wait 500ms } }
}
scenario asked_before_parting {
  roles a, b
  config Near { a(plate = $plate)  a -- b }
  config Far { a -/- b }
  a -> any : req
  within 2s { change Far }
  assert true
}
scenario named_by_a_field {
  roles a, b
  a -> any : req(to = b, topic = $topic)
  assert within 2s { b -> any : resp(topic = $topic) }
}
scenario once {
  roles a
  once per $topic for 3s
  any -> a : req(topic = $topic)
  assert { without any -> a : req(topic = $topic) { wait 1s } }
})";

constexpr std::int64_t kNodes = 200;

/// A column of nodes, 10 m apart. In each step one joins at the head and one leaves at the tail, all of them sway, and
/// each asks the one ahead, which answers all but one request in 100,000.
class Convoy {
 public:
  explicit Convoy(const std::string& endpoint) : monitor_({.name = "convoy", .endpoint = endpoint}) {}

  void step() {
    const auto now = 100ms * tail;
    if (tail > 0) monitor_.leave(now, idOf(tail - 1));
    for (std::int64_t n = tail; n < tail + kNodes; ++n) {
      const auto sway = static_cast<double>((n * 7 + tail / 3) % 9);
      monitor_.position(now, idOf(n), {static_cast<double>(10 * n) + sway, 0}, {{"plate", "plate of " + idOf(n)}});
    }
    for (std::int64_t n = tail + 1; n + 1 < tail + kNodes; ++n) {
      const std::string topic = "a topic that is never raised again, " + std::to_string(++requests_);
      exchange(now + 1ms, "req", idOf(n), idOf(n + 1), topic);
      if (requests_ % 100'000 != 0) exchange(now + 1ms, "resp", idOf(n + 1), idOf(n), topic);
    }
    events += kNodes + 1;
    ++tail;
  }
  void end() { monitor_.end(); }

  std::int64_t tail = 0;
  std::int64_t events = 0;

 private:
  static std::string idOf(std::int64_t number) { return "car" + std::to_string(number); }

  void exchange(client::Time time, const char* name, const std::string& from, const std::string& to,
                const std::string& topic) {
    const std::string id = "message " + std::to_string(events += 2);
    monitor_.send(time, from, name, id, to, {{"topic", topic}, {"to", to}});
    monitor_.receive(time, to, name, id, from, {{"topic", topic}, {"to", to}});
  }

  Client monitor_;
  std::int64_t requests_ = 0;
};

std::int64_t peakBytesOf(const Process& process) {
  const std::string status = readFile("/proc/" + std::to_string(process.id()) + "/status");
  return 1024 * std::stoll(status.substr(status.find("VmHWM:") + 6));
}

void soak(std::int64_t events) {
  constexpr std::int64_t kBytesPerNodeId =
      5 * 300;                                 // For each of the five sequences, with room for arrays that double.
  constexpr std::int64_t kBuffers = 24 << 20;  // Queues fill further whenever a thread is held up.
  const TemporaryFolder folder;
  const std::string endpoint = "ipc://" + folder / "socket";
  Process monitor({program(), "watch", folder.write("soak.termos", kScenarios), "--listen", endpoint, "--record",
                   folder / "soak.mcap", "--summary", "-", "--quiet"});
  Convoy convoy(endpoint);
  while (convoy.events < events / 10) convoy.step();
  const std::int64_t early = peakBytesOf(monitor);
  const std::int64_t earlyIds = convoy.tail;
  while (convoy.events < events) convoy.step();
  const std::int64_t late = peakBytesOf(monitor);
  convoy.end();

  const std::int64_t newIds = convoy.tail - earlyIds;
  MESSAGE((early >> 20), " MB after a tenth, ", (late >> 20), " MB after ", newIds, " more node ids");
  CHECK(late - early < newIds * kBytesPerNodeId + kBuffers);
  const Finished finished = monitor.wait();
  CHECK_MESSAGE(finished.status == 1, finished.err);
  CHECK(query(finished.out, ".events") == std::to_string(convoy.events - 1));
  CHECK(query(finished.out, "[.scenarios[] | .pass > 1000 and .error == 0 and .stopped == null] | all") == "true");
  CHECK(query(finished.out, ".doubts") == "[]");
}

TEST_CASE("memory stays flat over 4 M events") { soak(4'000'000); }
TEST_CASE("memory stays flat over 100 M events" * doctest::test_suite("long")) { soak(100'000'000); }

}  // namespace
}  // namespace termos::testing
