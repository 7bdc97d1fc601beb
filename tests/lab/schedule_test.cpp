// What a lab file comes to, as --plan shows it. No node runs here.

#include <map>
#include <set>

#include "lab_runs.h"

namespace termos::testing {
namespace {

std::string planOfChurn(const Words& options) {
  Words command = labCommand("babel/churn.toml", options);
  command.emplace_back("--plan");
  const Finished finished = run(command);
  REQUIRE_MESSAGE(finished.status == 0, finished.err);
  return finished.out;
}

using Links = std::set<std::pair<int, int>>;

std::size_t reachedFromFirst(const Links& links) {
  std::set<int> reached = {1};
  for (std::size_t before = 0; std::exchange(before, reached.size()) != reached.size();) {
    for (const auto& [one, other] : links) {
      if (reached.contains(one) || reached.contains(other)) reached.insert({one, other});
    }
  }
  return reached.size();
}

TEST_CASE("churn follows from its seed and changes a link each time and keeps the network connected") {
  CHECK(planOfChurn({"--seed", "7"}) == planOfChurn({"--seed", "7"}));
  CHECK(planOfChurn({"--seed", "7"}) != planOfChurn({"--seed", "8"}));
  for (int nodes = 3; nodes < 13; ++nodes) {
    const Events plan =
        eventsIn(planOfChurn({"--seed", std::to_string(nodes), "--set", "nodes=" + std::to_string(nodes)}));
    CHECK(like(plan, R"({"event":"node"})").size() == nodes);
    Links links;
    std::size_t changes = 0;
    for (const Json& event : plan) {
      if (!event.contains("peer")) continue;
      const std::pair<int, int> link = std::minmax({event["node"].get<int>(), event["peer"].get<int>()});
      REQUIRE((event["event"] == "link" ? links.insert(link).second : links.erase(link) == 1));
      if (event["t"] == 0) continue;
      ++changes;
      REQUIRE(reachedFromFirst(links) == nodes);
    }
    CHECK(changes == 60);
    CHECK(plan.back()["t"].get<double>() == doctest::Approx(plan[plan.size() - 2]["t"].get<double>() + 25));
  }
}

TEST_CASE("random faults are of the kinds asked for and leave the changes of links as they were") {
  const Events plain = eventsIn(planOfChurn({}));
  const Events faulty = eventsIn(planOfChurn({"--set", "faults=40", "--set", "churn.kinds=kill,oneway"}));
  const std::size_t kills = like(faulty, R"({"fields":{"kind":"kill"}})").size();
  CHECK(kills > 5);
  CHECK(kills < 35);
  CHECK(like(faulty, R"({"fields":{"kind":"oneway"}})").size() == 40 - kills);
  CHECK(like(faulty, R"({"event":"unlink"})") == like(plain, R"({"event":"unlink"})"));
}

TEST_CASE_FIXTURE(LabFolder,
                  "a schedule plays as it stands whatever the seed and keeps its mix when a node is removed") {
  const std::string plan = planOfChurn({"--set", "faults=20", "--set", "loss=0.1", "--set", "daemon=babeld,bird,frr"});
  CHECK(planOfChurn({"--seed", "99", "--play", folder.write("whole.jsonl", plan)}) == plan);

  const std::string fewer = run({"jq", "-c", "select(.node != 1 and .peer != 1)"}, plan).out;
  const Events played = eventsIn(planOfChurn({"--play", folder.write("fewer.jsonl", fewer)}));
  CHECK(column(like(played, R"({"event":"node"})"), "/attrs/program") == R"(["bird","frr","babeld","bird","frr"])");
}

TEST_CASE_FIXTURE(LabFolder, "movement becomes links within the range") {
  folder.write("walk.tcl", R"($node_(0) set X_ 0
$node_(0) set Y_ 0
$node_(1) set X_ 250
$node_(1) set Y_ 0
$node_(2) set X_ 0
$node_(2) set Y_ 100
$ns_ at 0 "$node_(1) setdest 0 0 50"
$ns_ at 6 "$node_(1) setdest 250 0 50"
)");
  const std::string file = kIdle + "[links]\ntrace = 'walk.tcl'\nrange = 100\n";
  const Events plan = succeed(file, {"--plan"});
  CHECK(column(like(plan, R"({"node":0,"peer":1})"), "/t") == "[3,9]");
  CHECK(column(like(plan, R"({"node":0,"peer":2})"), "/t") == "[0]");
  CHECK(plan.back()["t"] == 11 + 25);
  const Events later = succeed(file, {"--plan", "--set", "links.from=4"});
  CHECK(column(like(later, R"({"node":0,"peer":1})"), "/t") == "[0,5]");
  CHECK(like(succeed(file, {"--plan", "--set", "nodes=0,2"}), R"({"node":1})").empty());
  CHECK_CONTAINS(attempt(kIdle + "links.trace = 'walk.tcl'", {"--plan"}).err, "as in range = 100");
}

TEST_CASE_FIXTURE(LabFolder, "contacts are links and their first time is 0") {
  folder.write("contacts.csv", "a,b,start,end\nx,y,1700000000,1700000010\ny,z,1700000005,1700000020\n");
  const Events plan = succeed(kIdle + "settle = 1\nlinks.trace = 'contacts.csv'", {"--plan"});
  CHECK(column(like(plan, R"({"event":"link"})"), "/t") == "[0,5]");
  CHECK(column(like(plan, R"({"event":"unlink"})"), "/t") == "[10,20]");
  CHECK(plan.back()["t"] == 21);
}

TEST_CASE_FIXTURE(LabFolder, "a file with a byte-order mark and CRLF gives the same schedule") {
  const std::string clean = readFile(sourcePath("scenarios/babel/lost-request.toml"));
  std::string saved = "\xEF\xBB\xBF";
  for (const std::string& line : splitLines(clean)) saved += line + "\r\n";
  CHECK(succeed(saved, {"--plan"}) == succeed(clean, {"--plan"}));
}

TEST_CASE_FIXTURE(LabFolder, "a wrong file is refused with its line and the cause") {
  const std::string two = kIdle + "nodes = 2\n";
  const std::string entry = two + "[[schedule]]\nat = 1\n";
  const std::map<std::string, std::string> causes = {
      {two + "duraton = 3", "lab.toml:4: there is no key duraton here; did you mean duration?"},
      {two + "duration = '3 min'", "lab.toml:4: duration must be a number"},
      {two + "duration = '{long}'", "lab.toml:4: there is no variable long"},
      {two + "links.up = '1-3'", "lab.toml:4: the lab has no node 3"},
      {two + "links.up = ['1', '2']", "lab.toml:4: up takes pairs"},
      {two + "radio.loss = 5", "lab.toml:4: loss must be a number from 0 to 1"},
      {two + "node.7.program = 'bird'", "the lab has no node 7"},
      {two + "probes.flows = '1>9'", "the lab has no node 9"},
      {entry, "say what happens"},
      {entry + "fault = 'melt'\nnode = 1", "lab.toml:4: there is no kind of fault \"melt\""},
      {entry + "fault = 'oneway'\nnode = 1", "needs a peer"},
      {entry + "fault = 'kill'\nnode = 1\nloss = 0.5", "the fault kill has no loss"},
      {entry + "fault = 'drop'\nnode = 1\nnth = 0", "nth must be a whole number, 1 or more"},
      {entry + "fault = 'drop'\nnode = 1\nmessage = ''", "message is empty"},
      {kIdle, "say how many nodes"},
      {"nodes = 2", "say what node 1 runs"},
      {"nodes = 2\nprogram = 'babled'", "did you mean babeld?"},
      {"nodes = 1\nprogram = 'p'\nprograms.p.daemons = ['sleep 5']", "a list of words"},
      {"nodes = 1\nprogram = 'p'\nprograms.p.daemons = [['echo', '{adress}']]", "did you mean address?"},
      {"nodes = 1\nprogram = 'p'\nprograms.p = { package = 'mesh', daemons = [['no-such-daemon']] }",
       "needs no-such-daemon, which is not installed; on Debian, run `apt install mesh`"}};
  for (const auto& [text, cause] : causes) {
    const Finished finished = attempt(text);
    CHECK(finished.status == 2);
    CHECK(finished.out.empty());
    CHECK_CONTAINS(finished.err, cause);
  }
  CHECK_CONTAINS(attempt(two, {"--set", "helo=1"}).err, "did you mean hello?");
  CHECK_CONTAINS(attempt(two, {"--speed", "0"}).err, "--set: speed must be a number");
  const std::string wrong = R"({"t":2,"event":"action","node":1,"name":"fault","fields":{"kind":"pause","for":-1}})";
  CHECK_CONTAINS(attempt(two, {"--play", folder.write("s.jsonl", wrong)}).err, "s.jsonl: the fault of node 1 at 2 s");
}

}  // namespace
}  // namespace termos::testing
