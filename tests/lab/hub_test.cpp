// Frames, faults and what is published, with nodes whose behaviour is fixed.

#include <map>

#include "lab_runs.h"

namespace termos::testing {
namespace {

/// Nodes 1, 2 and 3, each with a route straight to the others. Probes are then frames at known times. They begin after
/// a second, by when the routes are there on any machine.
std::string directNodes(const std::string& rest) {
  return R"(
    nodes = 3
    program = "direct"
    programs.direct.setup = [["ip", "-batch", "routes"]]
    programs.direct.files.routes = "route add {peer_address} dev {interface}\n"
    probes.start = 1
    probes.connected_only = false
  )" + rest;
}

Events deliveries(const Events& events) { return like(events, R"({"name":"deliver"})"); }

TEST_CASE_FIXTURE(LabFolder, "a frame reaches the neighbours of the moment and each receive has its send's id") {
  const Events events = succeed(directNodes(R"(
    duration = 3.9
    links.up = ["1-2"]
    probes.flows = ["1>2", "1>3"]
    schedule = [{ at = 2.9, unlink = "1-2", link = "3-1" }]
  )"));
  CHECK(column(like(events, R"({"name":"offer"})"), "/fields/dst") == "[2,3,2,3,2,3]");
  CHECK(column(deliveries(events), "/fields/uid") == "[1,3,6]");
  CHECK(column(deliveries(events), "/node") == "[2,2,3]");
  CHECK(like(events, R"({"event":"unlink","t":2.9,"node":1,"peer":2})").size() == 1);

  const Events sends = like(events, R"({"event":"send","name":"data"})");
  REQUIRE(column(sends, "/peer") == "[2,3,2,3,2,3]");
  CHECK(column(sends, "/id") == "[1,2,3,4,5,6]");
  const Events receives = like(events, R"({"event":"receive","peer":1})");
  REQUIRE(column(receives, "/id") == "[1,3,6]");
  CHECK(receives[2]["fields"] == sends[5]["fields"]);
  CHECK(receives[2]["t"] > sends[5]["t"]);
}

TEST_CASE_FIXTURE(LabFolder, "a drop takes the nth message that matches and one that never strikes is warned of") {
  const Finished finished = attempt(directNodes(R"(
    ip = 4
    duration = 2.5
    links.up = "1-2, 1-3"
    probes.interval = 0.2
    probes.flows = ["1>2", "1>3"]
    schedule = [
      { at = 0, fault = "drop", node = 1, message = "data", where = { dst = 3 }, nth = 2, count = 2 },
      { at = 0, fault = "drop", node = 1, message = "data", peer = 2, nth = 4 },
      { at = 0, fault = "drop", node = 1, message = "hello" },
      { at = 0, fault = "drop", node = 1, message = "update", for = 0.5 },
    ]
  )"));
  const Events events = eventsIn(finished.out);
  Events first = deliveries(events);
  first.resize(7);
  CHECK(column(first, "/fields/uid") == "[1,2,3,5,8,9,10]");
  CHECK(column(like(events, R"({"name":"lost"})"), "/fields/message_id") == "[4,6,7]");
  CHECK_CONTAINS(finished.err, "the drop at 0 s never struck: node 1 sent no matching hello");
  CHECK_CONTAINS(finished.err, "the drop at 0 s never struck: node 1 sent no matching update");
}

TEST_CASE_FIXTURE(LabFolder, "loss follows from the seed and a kept schedule repeats it and delay holds frames back") {
  const std::string file = directNodes(R"(
    duration = 2.5
    links.up = "1-2"
    probes.interval = 0.005
    probes.flows = ["1>2"]
    radio = { loss = 0.3, delay = 0.05, jitter = 0.002 }
  )");
  const auto arrivals = [&](const Events& events) {
    std::map<int, double> sent;
    for (const Json& send : like(events, R"({"event":"send"})")) sent[send["id"]] = send["t"];
    std::string marks(200, '-');
    for (const Json& receive : like(events, R"({"event":"receive"})")) {
      REQUIRE(receive["t"].get<double>() - sent.at(receive["id"]) >= 0.05);
      if (receive["id"] <= marks.size()) marks[receive["id"].get<std::size_t>() - 1] = '+';
    }
    return marks;
  };
  const std::string first = arrivals(succeed(file, {"--seed", "5", "--keep", folder / "kept"}));
  CHECK(std::ranges::count(first, '-') > 40);
  CHECK(std::ranges::count(first, '-') < 80);
  Process other(labCommand(folder / "lab.toml", {"--seed", "6", "-o", "-"}));
  Process again(labCommand(folder / "lab.toml", {"--seed", "6", "--play", folder / "kept/schedule.jsonl", "-o", "-"}));
  CHECK(arrivals(eventsIn(other.wait().out)) != first);
  CHECK(arrivals(eventsIn(again.wait().out)) == first);
}

TEST_CASE_FIXTURE(LabFolder, "a one-way link carries one way and is published as no link") {
  const Events events = succeed(directNodes(R"(
    duration = 2.95
    links.up = "1-2"
    probes.flows = ["1>2", "2>1"]
    schedule = [{ at = 0.5, fault = "oneway", node = 1, peer = 2, for = 1.4 }]
  )"));
  CHECK(column(deliveries(events), "/fields/uid") == "[2,3,4]");
  CHECK(column(like(events, R"({"event":"unlink"})"), "/t") == "[0.5]");
  CHECK(column(like(events, R"({"event":"link"})"), "/t") == "[0,1.9]");
}

TEST_CASE_FIXTURE(LabFolder,
                  "a node that is killed or restarted begins anew with its folder and a paused one stands still") {
  const Events events = succeed(R"(
    nodes = ["killed", "restarted", "paused"]
    program = "counter"
    duration = 3.5
    links.up = "killed-paused"
    schedule = [
      { at = 1, fault = "kill", node = "killed", for = 1.5 },
      { at = 1, fault = "restart", node = "restarted" },
      { at = 1, fault = "pause", node = "paused", for = 1.5 },
    ]
    [programs.counter]
    events = "jsonl"
    daemons = [["sh", "count.sh"]]
    files."count.sh" = '''
      echo >>starts
      while echo '{"event":"action","name":"beat","fields":{"starts":'$(wc -l <starts)'}}'; do sleep 0.1; done
    '''
  )");
  for (const auto& [node, starts] : std::map<std::string, int>{{"killed", 2}, {"restarted", 2}, {"paused", 1}}) {
    CAPTURE(node);
    const Events beats = like(events, R"({"name":"beat","node":")" + node + "\"}");
    REQUIRE_FALSE(between(beats, 2.5, 4).empty());
    CHECK(beats.front()["fields"]["starts"] == 1);
    CHECK(beats.back()["fields"]["starts"] == starts);
    CHECK(between(beats, 1.7, 2.49).empty() == (node != "restarted"));
  }
  CHECK(column(like(events, R"({"event":"leave"})"), "/node") == R"(["killed","restarted"])");
  CHECK(like(events, R"({"event":"node","node":"restarted"})").back()["t"] >
        like(events, R"({"event":"leave"})").back()["t"]);
  CHECK(column(like(events, R"({"event":"link"})"), "/t") == "[0,2.5]");
  CHECK(column(like(events, R"({"event":"node","node":"paused"})"), "/attrs/paused") == "[false,true,false]");
}

TEST_CASE_FIXTURE(LabFolder, "the table route shows what the kernel would use") {
  const Events events = succeed(R"(
    nodes = 3
    program = "idle"
    node.1.program = "editor"
    duration = 2
    programs.idle = {}
    [programs.editor]
    tasks = [["sh", "-e", "edit.sh"]]
    files."edit.sh" = '''
      ip route add fd00::2 via fe80::ff:fe00:3 dev mesh0 metric 20
      ip route add fd00::2 via fe80::ff:fe00:2 dev mesh0 metric 10
      ip route add fd00::3 via fe80::ff:fe00:2 dev mesh0 metric 20
      ip route add default via fe80::99 dev mesh0
      ip route add fd01::/64 nexthop via fe80::ff:fe00:2 dev mesh0 nexthop via fe80::ff:fe00:3 dev mesh0
      ip route add fd02::/64 via fe80::ff:fe00:2 dev mesh0 table 7
      sleep 0.5
      ip route add unreachable fd00::3 metric 10
    '''
  )");
  Json table;
  for (const Json& event : like(events, R"({"name":"route","node":1})")) {
    const std::string key = event["key"].is_string() ? event["key"].get<std::string>() : event["key"].dump();
    if (event["event"] == "put") table[key] = event["fields"];
    if (event["event"] == "erase") table.erase(key);
  }
  CHECK(table == Json::parse(R"({"2":{"next":2},"::/0":{"next":"fe80::99"},"fd01::/64":{"next_hops":[2,3]}})"));
  CHECK(column(like(events, R"({"event":"erase"})"), "/key") == "[3]");
}

TEST_CASE_FIXTURE(LabFolder, "templates are filled and a program's JSON Lines and mapped log become events") {
  folder.write("words.toml", R"(
    format = "log"
    [[rule]]
    match = 'weight (?P<kg>\d+)'
    event = "put"
    name = "load"
    key = "now"
    fields = ["kg"]
  )");
  const Events events = succeed(R"(
    nodes = ["$(x) ../y", 300]
    program = "json,log"
    duration = 1
    variables = { weight = 1, wait = 0.25 }
    node.300.variables.weight = 40
    [programs.json]
    events = "jsonl"
    tasks = [["cat", "lines"]]
    files.lines = '''
      not an event
      {"t":99,"event":"action","name":"me","fields":{"id":"{id}","at":"{address}","ms":{wait_ms},"text":"{{id}}"}}
      {"event":"send","name":"wave","id":4,"peer":{peer_id},"fields":{"to":"{peer_link_local}"}}
    '''
    [programs.log]
    events = "words.toml"
    tasks = [["sh", "-c", "echo noise; echo weight {weight} >&2"]]
  )",
                                {"--keep", folder / "kept"});
  CHECK(column(like(events, R"({"name":"me","node":"$(x) ../y"})"), "/fields") ==
        R"([{"at":"fd00::1","id":"$(x) ../y","ms":250,"text":"{id}"}])");
  CHECK(like(events, R"({"name":"wave","id":4,"peer":300,"fields":{"to":"fe80::ff:fe00:12c"}})").size() == 1);
  CHECK(like(events, R"({"event":"put","node":300,"name":"load","key":"now","fields":{"kg":40}})").size() == 1);
  CHECK(events.back()["t"] < 50);
  CHECK_CONTAINS(readFile(folder / "kept/node-300.log"), " noise\n");
  CHECK_CONTAINS(readFile(folder / "kept/node-%24%28x%29%20..%2Fy.log"), "not an event");
}

TEST_CASE_FIXTURE(LabFolder, "links can come from any live source and nodes come and go with it") {
  folder.write("walk.jsonl", R"({"t":100,"event":"position","node":"a","x":0,"y":0}
{"t":100.3,"event":"position","node":"b","x":30,"y":40,"attrs":{"type":"bus"}}
{"t":100.6,"event":"position","node":"b","x":30,"y":41}
{"t":100.9,"event":"leave","node":"a"}
)");
  const std::string file = kIdle + "settle = 0.2\n[links]\nrange = 50\n";
  const Events events = succeed(file + R"(command = ["termos", "publish", "{here}/walk.jsonl"])");
  CHECK(column(events, "/event") ==
        R"(["node","position","node","position","link","position","unlink","leave","tick"])");
  CHECK(like(events, R"({"event":"position","node":"b","attrs":{"type":"bus"}})").size() == 1);

  const Finished failed = attempt(file + "command = ['false']");
  CHECK(failed.status == 3);
  CHECK_CONTAINS(failed.err, "the links from false broke off");
}

}  // namespace
}  // namespace termos::testing
