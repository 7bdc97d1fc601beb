// The `routing` pack: each rule on small made-up networks that keep it and break it, then on real protocols.

#include <algorithm>
#include <map>

#include "pack_checks.h"

namespace termos::testing {
namespace {

using Rules = std::set<std::string>;

/// Builds a trace. At first a, b, c and d stand in a line, with the right routes.
class Line {
 public:
  Line() {
    const std::string names = "abcd";
    for (std::size_t from = 0; from < names.size(); ++from) {
      if (from > 0) link(names.substr(from - 1, 1), names.substr(from, 1));
      for (std::size_t to = 0; to < names.size(); ++to) {
        if (to != from)
          route(names.substr(from, 1), names.substr(to, 1), names.substr(to > from ? from + 1 : from - 1, 1));
      }
    }
  }

  Line& at(double time) {
    now_ = time;
    return *this;
  }
  Line& link(const Json& a, const Json& b) { return add({{"event", "link"}, {"node", a}, {"peer", b}}); }
  Line& unlink(const Json& a, const Json& b) { return add({{"event", "unlink"}, {"node", a}, {"peer", b}}); }
  Line& route(const Json& node, const Json& to, const Json& next, const Json& seq = {}) {
    return add(
        {{"event", "put"}, {"node", node}, {"name", "route"}, {"key", to}, {"fields", {{"next", next}, {"seq", seq}}}});
  }
  Line& erase(const Json& node, const Json& to) {
    return add({{"event", "erase"}, {"node", node}, {"name", "route"}, {"key", to}});
  }
  /// Of `count` packets, the first `lost` don't arrive.
  Line& flow(const Json& from, const Json& to, int count, int lost) {
    for (int uid = 0; uid < count; ++uid) {
      const Json fields{{"src", from}, {"dst", to}, {"uid", uid}};
      add({{"event", "action"}, {"node", from}, {"name", "offer"}, {"fields", fields}});
      if (uid >= lost) add({{"event", "action"}, {"node", to}, {"name", "deliver"}, {"fields", fields}});
    }
    return *this;
  }
  Line& add(Json event) {
    event["t"] = now_;
    events.push_back(std::move(event));
    return *this;
  }

  Events events;

 private:
  double now_ = 0;
};

/// The rules that have a failure by t = 100.
Rules broken(Events events, const Words& options = {}) {
  events.push_back({{"t", 100}, {"event", "tick"}});
  const Json tallies = replay(Words{"routing"} + options, events);
  Rules rules;
  for (const auto& [name, tally] : tallies.items()) {
    CHECK(tally["error"] == 0);
    if (tally["fail"] > 0) rules.insert(name);
  }
  return rules;
}

Rules broken(const Line& line, const Words& options = {}) { return broken(line.events, options); }

int statusOf(const Line& line) {
  std::string lines;
  for (const Json& event : line.events) lines.append(event.dump()).append("\n");
  const TemporaryFolder folder;
  return runTermos({"replay", "routing", "--trace", folder.write("trace.jsonl", lines + R"({"t":100,"event":"tick"})")})
      .status;
}

const Words kReactive{"--set", "PROACTIVE=false"};

TEST_CASE("routing: a loop may last less than 2 s") {
  CHECK(broken(Line().at(5).route("b", "d", "a").at(6.9).route("b", "d", "c")).empty());
  CHECK(broken(Line().at(5).route("b", "d", "a").at(7.1).route("b", "d", "c")) == Rules{"no_loop"});
  CHECK(broken(Line().route("a", "10.0.0.0/8", "b").route("b", "10.0.0.0/8", "a")) == Rules{"no_loop"});
}

TEST_CASE("routing: a black hole may last less than 20 s") {
  CHECK(broken(Line().at(5).erase("c", "d").at(24).route("c", "d", "d")).empty());
  const Line hole = Line().at(5).erase("c", "d").at(26).route("c", "d", "d");
  CHECK(broken(hole) == Rules{"no_black_hole", "connected_pairs_routed"});
  CHECK(broken(hole, kReactive) == Rules{"no_black_hole"});
  CHECK(broken(hole, kReactive + Words{"--set", "MAX_BLACK_HOLE_TIME=30s"}).empty());
}

TEST_CASE("routing: a route over a dead link must go within 20 s") {
  const auto withdrawnAt = [](double time, const Json& cut) {
    Line line = Line().at(5).add(cut).at(time);
    for (const char* node : {"a", "b", "c"}) line.erase(node, "d").erase("d", node);
    return line;
  };
  for (const Json& cut :
       {Json{{"event", "unlink"}, {"node", "c"}, {"peer", "d"}}, Json{{"event", "leave"}, {"node", "d"}}}) {
    CHECK(broken(withdrawnAt(24, cut)).empty());
    CHECK(broken(withdrawnAt(26, cut)) == Rules{"no_dead_link"});
  }
  CHECK(broken(Line().route("a", "d", "c"), kReactive) == Rules{"no_dead_link"});
}

TEST_CASE("routing: connected routers must find each other within 20 s, unless the protocol is reactive") {
  CHECK(broken(Line().at(5).erase("a", "d").at(24).route("a", "d", "b")).empty());
  const Line unrouted = Line().at(5).erase("a", "b").erase("a", "c").erase("a", "d");
  CHECK(broken(unrouted) == Rules{"connected_pairs_routed"});
  CHECK(broken(unrouted, kReactive).empty());
  const Json silentRouter{{"event", "node"}, {"node", "e"}, {"attrs", {{"router", true}}}};
  CHECK(broken(Line().link("d", "e").add(silentRouter)) == Rules{"connected_pairs_routed"});
}

TEST_CASE("routing: paths must be short once the network is still") {
  const Line shortcut = Line().at(5).link("a", "d");
  CHECK(broken(shortcut) == Rules{"paths_short"});
  CHECK(broken(shortcut, kReactive).empty());
  CHECK(broken(shortcut, {"--set", "STRETCH=3"}).empty());
  CHECK(broken(Line(shortcut).at(24).route("a", "d", "d").route("d", "a", "a")).empty());
  Line restless = shortcut;
  for (int time = 15; time < 100; time += 15) restless.at(time).link("b", time);
  CHECK(broken(restless).empty());
}

TEST_CASE("routing: a sequence number may rise, stay or wrap, but not fall, even across an erased row") {
  const auto numbered = [](std::uint32_t seq) { return Line().at(1).route("a", "d", "b", seq).at(2); };
  const Rules fell{"sequence_numbers_never_fall"};
  CHECK(broken(numbered(6).route("a", "d", "b", 8).at(3).erase("a", "d").at(4).route("a", "d", "b", 8)).empty());
  CHECK(broken(numbered(4294967294).route("a", "d", "b", 0)).empty());
  CHECK(broken(numbered(65534).route("a", "d", "b", 0), {"--set", "SEQ_MODULUS=65536"}).empty());
  CHECK(broken(numbered(6).route("a", "d", "b", 4)) == fell);
  CHECK(broken(numbered(6).route("a", "d", "b").at(3).route("a", "d", "b", 4)) == fell);
  const Line relearnt = numbered(6).erase("a", "d").at(18).route("a", "d", "b", 4);
  CHECK(broken(relearnt) == fell);
  CHECK(broken(relearnt, {"--set", "SEQ_MEMORY=15s"}).empty());
}

TEST_CASE("routing: each flow may lose a tenth of its packets") {
  CHECK(statusOf(Line().flow("a", "d", 10, 1)) == 0);
  CHECK(statusOf(Line().flow("a", "d", 10, 2)) == 1);
  CHECK(statusOf(Line().flow("a", "d", 10, 2).flow("b", "d", 50, 0)) == 1);  // though b's packets have the same uids
}

TEST_CASE("routing: what a source leaves out raises no alarm") {
  const Events events = Line().flow("a", "d", 10, 0).events;
  for (const char* field : {"next", "seq", "src", "dst", "uid"})
    CHECK_MESSAGE(broken(lacking(events, {field})).empty(), field);
  for (const char* kind : {"link", "put"}) {
    Events rest = events;
    std::erase_if(rest, [&](const Json& event) { return event["event"] == kind; });
    CHECK_MESSAGE(broken(rest).empty(), kind);
  }
  CHECK(broken(Line().route("a", "d", "fe80::1")).empty());
  CHECK(broken(Line().route("a", "a", "a")).empty());
  CHECK(broken(Line().route("a", "10.0.0.0/8", "b")).empty());
  CHECK(broken(Line().erase("b", "d").route("b", "0.0.0.0/0", "c")).empty());
}

TEST_CASE("routing: a node that is no router raises no alarm, wherever it stands") {
  CHECK(broken(Line().link("d", "host")).empty());
  CHECK(broken(Line().link("c", "host").link("d", "host").erase("a", "d")) == Rules{"connected_pairs_routed"});
  CHECK(broken(Line().link("a", "host").link("host", "e").link("e", "f").route("e", "f", "f").route("f", "e", "e"))
            .empty());
  CHECK(broken(Line().link("a", "host").link("host", "d"), {"--set", "STRETCH=1"}).empty());
  CHECK(broken(Line().link("a", "gateway").link("gateway", "d").route("a", "d", "gateway")).empty());
}

TEST_CASE("routing: the faults in the tables of real babeld and DSDV are found, and nothing else") {
  const auto failures = [](const std::string& name) {
    const Json tallies = replay({"routing"}, eventsOf(sourcePath("tests/conformance/cases/" + name + "/trace.jsonl")));
    std::map<std::string, int> counts;
    for (const auto& [rule, tally] : tallies.items())
      if (tally["fail"] > 0) counts[rule] = tally["fail"];
    return counts;
  };
  CHECK(failures("state-real-babeld") == std::map<std::string, int>{{"connected_pairs_routed", 1}});
  CHECK(failures("state-real-dsdv") == std::map<std::string, int>{{"no_loop", 2}});
}

TEST_CASE("routing: ns-3's protocols keep every rule in a network at rest, and one that forwards no TC does not") {
  const Words still{program("termos-manet"), "--nodes=10", "--side=450", "--speed=0", "--flows=2", "--rate=2",
                    "--duration=45"};
  const Words patient{"routing", "--set", "MAX_LOSS=0.3"};  // flows start before a proactive protocol has routes
  for (const Words& protocol : {Words{"--protocol=olsr"}, Words{"--protocol=olsr", "--wired"}}) {
    const Watch watch(patient, still + protocol);
    CHECK_MESSAGE(watch.result.status == 0, watch.result.out);
    CHECK(watch.count("flows_delivered", "pass") > 0);
  }
  const Watch aodv(patient + kReactive, still);
  CHECK_MESSAGE(aodv.result.status == 0, aodv.result.out);
  const Watch faulty(patient, still + Words{"--protocol=olsr", "--wired", "--fault=drop-tc"});
  CHECK(faulty.count("connected_pairs_routed", "fail") > 0);
}

}  // namespace
}  // namespace termos::testing
