// What a file asks for either happens, or the lab says that it did not.

#include "lab_runs.h"

namespace termos::testing {
namespace {

TEST_CASE_FIXTURE(LabFolder, "a trace or live source begins with what is there at from") {
  folder.write("walk.jsonl", R"({"t":0,"event":"position","node":"a","x":0,"y":0}
{"t":0,"event":"position","node":"b","x":5,"y":0}
{"t":1,"event":"position","node":"d","x":500,"y":0,"attrs":{"type":"bus"}}
{"t":2,"event":"position","node":"c","x":0,"y":0}
{"t":3,"event":"leave","node":"a"}
{"t":4,"event":"position","node":"d","x":9,"y":0}
{"t":4,"event":"action","node":"c","name":"fault","fields":{"kind":"kill","for":1}}
{"t":4,"event":"action","node":"d","name":"fault","fields":{"kind":"pause","for":6.5}}
{"t":10,"event":"leave","node":"b"}
{"t":10.1,"event":"tick"}
)");
  const std::string common = kIdle + "nodes = 2\nsettle = 0\n[links]\nrange = 50\nfrom = 10\n";
  const std::string traced = common + "trace = 'walk.jsonl'";
  const Events plan = succeed(traced, {"--plan"});
  CHECK(column(like(plan, R"({"event":"node"})"), "/node") == R"(["d","c"])");
  CHECK(like(plan, R"({"node":"d","attrs":{"type":"bus"}})").size() == 1);
  CHECK(column(like(plan, R"({"event":"link"})"), "/t") == "[0]");
  CHECK(column(like(plan, R"({"name":"fault"})"), "/fields") == R"([{"for":0.5,"kind":"pause"}])");

  const std::string live = common + "command = ['termos', 'publish', '{here}/walk.jsonl']";
  CHECK(like(succeed(live), R"({"event":"link","node":"c","peer":"d"})").size() == 1);
  for (const std::string& file : {traced, live}) {
    const Finished late = attempt(file, {"--set", "links.from=11"});
    CHECK(late.status != 0);
    CHECK_CONTAINS(late.err, "it ends at 10.1 s, but the lab is to begin from 11 s");
    const Finished empty = attempt(file, {"--set", "nodes=a,b"});
    CHECK(empty.status != 0);
    CHECK_CONTAINS(empty.err, "of the lab's nodes");
  }
}

TEST_CASE_FIXTURE(LabFolder, "a message that no decoder gives is refused") {
  const std::string two = kIdle + "nodes = 2\n";
  for (const char* slip : {"schedule = [{ at = 1, fault = 'drop', node = 1, message = 'seqno-request' }]",
                           "churn.messages = 'update, seqno-request'"}) {
    const Finished finished = attempt(two + slip, {"--plan"});
    CHECK(finished.status == 2);
    CHECK_CONTAINS(finished.err, "lab.toml:4: no frame has a message seqno-request; did you mean seqno_request?");
  }
}

TEST_CASE_FIXTURE(LabFolder, "a last line needs no line end and files are written anew at each start") {
  const Finished finished = attempt(R"(
    nodes = 1
    program = "p"
    duration = 2
    schedule = [{ at = 1, fault = "restart", node = 1 }]
    [programs.p]
    events = "jsonl"
    files.line = '{"event":"action","name":"first"}'
    setup = [["sh", "-c", "cat line; echo >line"]]
    tasks = [["printf", '{"event":"action","name":"second"}']]
    daemons = [["sh", "-c", "printf half; sleep 60"]]
  )",
                                    {"--keep", folder / "kept"});
  CHECK(finished.status == 0);
  CHECK(column(like(eventsIn(finished.out), R"({"event":"action"})"), "/name") ==
        R"(["first","second","fault","first","second"])");
  CHECK_CONTAINS(finished.err, "node 1 was stopped in the middle of a line");
  const std::string log = readFile(folder / "kept/node-1.log");
  CHECK_CONTAINS(log, "\"second\"}\n");
  CHECK(log.ends_with(" half\n"));
}

TEST_CASE_FIXTURE(LabFolder, "a setup that never ends makes the run untrusted") {
  const std::string file = "nodes = 1\nprogram = 'p'\nduration = 0.3\nprograms.p.setup = [['sleep', '60']]\n";
  for (const char* faults : {"", "schedule = [{ at = 0.25, fault = 'kill', node = 1 }]"}) {
    const Finished finished = attempt(file + faults);
    CHECK(finished.status == 3);
    CHECK_CONTAINS(finished.err, "node 1: the step sleep of its setup has not ended");
  }
}

TEST_CASE_FIXTURE(LabFolder, "a played schedule honours a duration that is set and says what it ignores") {
  const std::string schedule = folder.write("s.jsonl", R"({"t":0,"event":"link","node":1,"peer":2}
{"t":1,"event":"action","node":7,"name":"fault","fields":{"kind":"kill"}}
{"t":1,"event":"action","node":1,"name":"fualt","fields":{"kind":"kill"}}
{"t":5,"event":"action","node":1,"name":"fault","fields":{"kind":"pause"}}
)");
  const Finished finished =
      run(labCommand("babel/churn.toml", {"--plan", "--play", schedule, "--set=duration=3", "--set=loss=0.5",
                                          "--set=radio.delay=1", "--set=hello=2", "--set=daemon=bird"}));
  CHECK(eventsIn(finished.out).back()["t"] == 3);
  for (const char* warning : {"--set loss has no effect", "--set radio.delay has no effect", "and so not fualt",
                              "the fault kill of node 7 at 1 s never happens: the run has no node 7",
                              "the fault pause of node 1 at 5 s never happens: the run ends at 3 s"}) {
    CHECK_CONTAINS(finished.err, warning);
  }
  CHECK(splitLines(finished.err).size() == 5);
  const std::string file = kIdle + "duration = '{length}'\nvariables.length = 2";
  CHECK(succeed(file, {"--plan", "--play", schedule}).back()["t"] == 5);
  CHECK(succeed(file, {"--plan", "--play", schedule, "--set=length=9"}).back()["t"] == 9);
}

TEST_CASE_FIXTURE(LabFolder, "the lab says what source it waits for and which listed faults came to nothing") {
  const std::string file = kIdle + "duration = 0.2\nschedule = [{ at = 20, fault = 'kill', node = 1 }";
  CHECK_CONTAINS(attempt(file + "]\nnodes = 1", {"--plan"}).err, "at 20 s never happens: the run ends at 0.2 s");
  folder.write("pair.jsonl", R"({"t":0,"event":"link","node":1,"peer":2})");
  const Finished live = attempt(file + ", { at = 0.1, fault = 'kill', node = 9 }]\n" +
                                "links.command = ['termos', 'publish', '{here}/pair.jsonl']");
  CHECK_CONTAINS(live.err, "at 20 s never happens: the run ends at 0.2 s");
  CHECK_CONTAINS(live.err, "the run has no node 9");

  Process waiting(labCommand(write(kIdle + "links.command = ['sleep', '60']"), {"-o", "-"}));
  waiting.awaitErr("waiting for sleep to publish positions or links");
  CHECK(waiting.running());
}

TEST_CASE_FIXTURE(LabFolder, "faults that overlap last until the last of them ends") {
  const Events events = succeed(kIdle + R"(
    nodes = 4
    duration = 0.5
    links.up = "3-4"
    schedule = [
      { at = 0.1, fault = "pause", node = 1, for = 0.3 },
      { at = 0.2, fault = "pause", node = 1, for = 0.1 },
      { at = 0.1, fault = "kill", node = 2 },
      { at = 0.2, fault = "kill", node = 2, for = 0.1 },
      { at = 0.4, fault = "restart", node = 2 },
      { at = 0.1, fault = "oneway", node = 3, peer = 4, for = 0.1 },
      { at = 0.15, fault = "oneway", node = 3, peer = 4, for = 0.3 },
    ]
  )");
  const Events ends = like(events, R"({"fields":{"kind":"resume"}})");
  REQUIRE(ends.size() == 1);
  CHECK(ends[0]["t"] >= 0.4);
  CHECK(like(events, R"({"event":"node","node":2})").size() == 1);
  const Events links = like(events, R"({"event":"link"})");
  REQUIRE(links.size() == 2);
  CHECK(links[1]["t"] >= 0.45);
}

TEST_CASE_FIXTURE(LabFolder, "a variable's value may have placeholders and a variable must be used") {
  const Events events = succeed(R"(
    nodes = "{count}"
    program = "p"
    duration = 1
    variables = { one = 1, count = "{one}", path = "{here}/{id}/{{id}}/{one_ms}" }
    programs.p = { events = "jsonl", tasks = [["echo", '{"event":"action","name":"{path}"}']] }
  )");
  CHECK(like(events, R"({"event":"action"})").at(0)["name"] == std::string(folder / "1/{id}/1000"));

  const std::string two = kIdle + "nodes = 2\n";
  for (const char* slip : {"variables.helo = 2", "node.2.variables.helo = 2"}) {
    const Finished finished = attempt(two + slip, {"--plan"});
    CHECK(finished.status == 2);
    CHECK_CONTAINS(finished.err, "lab.toml:4: nothing uses the variable helo; did you mean hello?");
  }
  CHECK_CONTAINS(attempt(two + "variables.zzzzzz = 2", {"--plan"}).err, "nothing uses the variable zzzzzz");
  CHECK_CONTAINS(attempt(two + "duration = '{a}'\nvariables = { a = '{b}', b = '{a}' }", {"--plan"}).err,
                 "the variable a stands in its own value");
}

}  // namespace
}  // namespace termos::testing
