// `termos info` and `termos events`.

#include <doctest/doctest.h>

#include <random>

#include "end_to_end/reply_example.h"
#include "inspect/event_lines.h"

namespace termos::testing {
namespace {

const std::string kEveryKind =
    R"({"t":0,"event":"position","node":12,"x":10.5,"y":0,"attrs":{"speed":13.9,"type":"car"}}
{"t":0,"event":"node","node":"rsu 1","attrs":{"type":"rsu"}}
{"t":1,"event":"link","node":"rsu 1","peer":"12","label":"safe"}
{"t":1.5,"event":"send","node":"12","name":"req","id":17,"peer":112,"fields":{"uid":7,"via":["a","b"]}}
{"t":2.5,"event":"receive","node":112,"name":"req","id":17,"peer":12,"fields":{"uid":"7","via":[]}}
{"t":3.5,"event":"action","node":112,"name":"deliver","fields":{"uid":70,"version":"1.5"}}
{"t":4.5,"event":"put","node":12,"name":"route","key":3,"fields":{"next":112}}
{"t":5.5,"event":"put","node":12,"name":"route","key":3,"fields":{"next":5}}
{"t":6.5,"event":"erase","node":12,"name":"route","key":3}
{"t":7.5,"event":"unlink","node":12,"peer":"rsu 1"}
{"t":8.5,"event":"leave","node":112}
{"t":9.5,"event":"tick"}
)";

struct Looking : ReplyExample {
  Looking() { folder.write("t.jsonl", kEveryKind); }

  Finished events(Words words) const {
    words.insert(words.begin(), {"events", "t.jsonl"});
    return termos(words);
  }
  std::string times(Words words) const {
    words.emplace_back("--json");
    return query(events(words).out, R"jq("\(.t) ")jq");
  }
};

TEST_CASE_FIXTURE(Looking, "events prints a line for each kind of event") {
  CHECK(events({}).out == R"(0  12 at (10.5, 0) has (speed = 13.9, type = car)
0  "rsu 1" has (type = rsu)
1  "rsu 1" links 12 : safe
1.5  12 sends req(uid = 7, via = [a, b]) to 112 id 17
2.5  112 receives req(uid = 7, via = []) from 12 id 17
3.5  112 does deliver(uid = 70, version = "1.5")
4.5  12 puts route[3](next = 112)
5.5  12 puts route[3](next = 5)
6.5  12 erases route[3]
7.5  12 unlinks "rsu 1"
8.5  112 leaves
9.5  tick
)");
  CHECK(events({"--json"}).out == termos({"convert", "t.jsonl", "-o", "-"}).out);
}

TEST_CASE_FIXTURE(Looking, "an event passes each filter, by any of its values") {
  CHECK(times({"--node", "12"}) == "0 1 1.5 4.5 5.5 6.5 7.5 ");
  CHECK(times({"--node", "112", "--node", "rsu*", "--to", "2.5"}) == "0 1 2.5 ");
  CHECK(times({"--peer", "112"}) == "1.5 ");
  CHECK(times({"--name", "req", "--name", "del*", "--node", "112"}) == "2.5 3.5 ");
  CHECK(times({"--kind", "put", "--kind", "leave"}) == "4.5 5.5 8.5 ");
  CHECK(times({"--id", "17"}) == "1.5 2.5 ");
  CHECK(times({"--row", "3", "--from", "5500ms"}) == "5.5 6.5 ");
  CHECK(times({"--field", "uid=7"}) == "1.5 2.5 ");
  CHECK(times({"--field", "uid=7.0", "--field", "type=rsu"}) == "0 1.5 2.5 ");
  CHECK(times({"--field", "version=1.5"}) == "3.5 ");
  CHECK(times({"--field", "via=b"}) == "1.5 ");
  CHECK(times({"--field", "next"}) == "4.5 5.5 ");
  CHECK(times({"--where", "uid>7"}) == "3.5 ");
  CHECK(times({"--where", "x <= 10.5 and type != rsu", "--where", "next < 112"}) == "0 5.5 ");
  CHECK(times({"--from", "1.5", "--to", "1.5"}) == "1.5 ");
}

TEST_CASE_FIXTURE(Looking, "events says why it has nothing to list, and refuses what it cannot read") {
  const Finished slip = events({"--name", "rqe"});
  CHECK((slip.status == 0 && slip.out.empty()));
  CHECK_CONTAINS(slip.err, "no event fits --name rqe; did you mean req?");
  CHECK_CONTAINS(events({"--field", "peer=12"}).err, "did you mean --peer?");
  CHECK_CONTAINS(events({"--from", "20"}).err, "the trace ends at 9.5 s");
  CHECK_CONTAINS(events({"--node", "12", "--name", "deliver"}).err, "no event fits all the filters at once");
  for (const Words& wrong : {Words{"--from", "abc"},
                             {"--from", "2", "--to", "1"},
                             {"--kind", "sent"},
                             {"--field", "uid>3"},
                             {"--where", "uid"},
                             {"--where", "uid < a"},
                             {"--where", "uid = 1 or uid = 2"},
                             {"--state-at", "1", "--to", "2"}}) {
    CHECK_MESSAGE(events(wrong).status == 2, wrong[1]);
  }
  CHECK(termos({"events", "-"}, "").status == 3);
}

TEST_CASE_FIXTURE(Looking, "--count-by counts the events that pass, the largest group first") {
  CHECK(events({"--from", "1.5", "--to", "6.5", "--count-by", "name", "--count-by", "uid"}).out ==
        R"(name     uid     events
route    (none)       3
req      7            2
deliver  70           1
)");
  CHECK(events({"--kind", "put", "--count-by", "node", "--json"}).out == R"({"by":{"node":12},"events":2})"
                                                                         "\n");
  CHECK_CONTAINS(events({"--count-by", "udi"}).err, "--count-by udi: none of these events has it");
}

TEST_CASE_FIXTURE(Looking, "--state-at lists what holds once that time has passed") {
  CHECK(events({"--state-at", "5.4", "--name", "route"}).out == "5.4  12 puts route[3](next = 112)\n");
  CHECK(events({"--state-at", "5.5", "--name", "route"}).out == "5.5  12 puts route[3](next = 5)\n");
  CHECK(events({"--state-at", "7", "--name", "route"}).out == "");
  CHECK(times({"--state-at", "7", "--kind", "link"}) == "7 ");
}

TEST_CASE_FIXTURE(Looking, "events seeks in a recording, and so passes over damage outside its times") {
  std::string trace = R"({"t":0,"event":"put","node":1,"name":"route","key":2,"fields":{"next":3}})"
                      "\n";
  for (int i = 0; i < 300'000; ++i) {
    trace += "{\"t\":" + std::to_string(i) + R"(,"event":"action","node":1,"name":"x"})" + '\n';
  }
  REQUIRE(termos({"convert", "-", "-o", "run.mcap"}, trace).status == 0);
  std::string bytes = read("run.mcap");
  bytes[bytes.size() / 3] ^= 1;
  folder.write("run.mcap", bytes);
  CHECK(termos({"events", "run.mcap", "--name", "route"}).status == 3);
  const Finished late = termos({"events", "run.mcap", "--from", "299998"});
  CHECK(late.status == 0);
  CHECK(late.out == "299998  1 does x\n299999  1 does x\n");
  CHECK(termos({"events", "run.mcap", "--to", "1", "--name", "x"}).out == "0  1 does x\n1  1 does x\n");
  CHECK(termos({"events", "run.mcap", "--state-at", "290000", "--row", "2"}).out ==
        "290000  1 puts route[2](next = 3)\n");
}

TEST_CASE_FIXTURE(Looking, "whatever events prints reads back as the same events") {
  const Words texts = {"a",    "tick", "id",  "to",      "->",      ":",       "b:",  "",      "two words",
                       "#x",   "x#1",  "007", "1.5",     "1e3",     "-",       "+3",  ".5",    "12",
                       "true", "null", "'q'", "“q”",     "é",       "a=b",     "[1]", "(",     "a,b",
                       "\\\"", "\\\\", "\\n", "\\u001b", "fe80::1", "\\u00a0", "-0",  "1e999", "99999999999999999999"};
  const Words others = {"-4", "2.0", "1e-7", "1e300", "true", "[]", R"([1,"1.0","x y",false])", "9223372036854775807"};
  std::mt19937 random(1);
  const auto text = [&] { return '"' + texts[random() % texts.size()] + '"'; };
  const auto value = [&] { return random() % 3 == 0 ? others[random() % others.size()] : text(); };
  const Words kinds = {"position", "node", "leave", "link", "unlink", "send", "receive", "action", "put", "erase"};
  std::string trace;
  for (int i = 0; i < 3000; ++i) {
    const std::string node = text();
    const std::string peer = text();
    if (node == peer) continue;
    const std::string fields = '{' + text() + ':' + value() + ',' + text() + ':' + value() + '}';
    trace += "{\"t\":" + std::to_string(i - 9) + "e-3,\"event\":\"" + kinds[random() % kinds.size()] +
             "\",\"node\":" + node + ",\"peer\":" + peer + ",\"name\":" + text() + ",\"label\":" + text() +
             ",\"key\":" + text() + ",\"id\":" + text() + R"(,"x":1e-9,"y":-0.1,"z":1e21,"fields":)" + fields +
             ",\"attrs\":" + fields + "}\n";
  }
  folder.write("t.jsonl", trace);
  const Words expected = splitLines(events({"--json"}).out);
  std::string again;
  for (const std::string& line : splitLines(events({}).out)) again += eventLineAsJson(line, "").at(0) + '\n';
  const Words found = splitLines(termos({"events", "-", "--json"}, again).out);
  REQUIRE(expected.size() > 2000);
  REQUIRE(found.size() == expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) REQUIRE(found[i] == expected[i]);
}

TEST_CASE_FIXTURE(Looking, "info lists the fields of any trace, with their kinds, counts and values") {
  const Finished done = termos({"info", "t.jsonl"});
  CHECK(done.status == 0);
  CHECK_CONTAINS(done.out, "events      12, at 3 nodes\ntime        0 s to 9.5 s\nnodes       12, 112, \"rsu 1\"\n");
  CHECK_CONTAINS(done.out, R"(
Message req: 1 send and 1 receive at 2 nodes, from 1.5 s to 2.5 s
  (peer)  integer  2  12 (1×), 112 (1×)
  (id)    integer  2  17
  uid     integer  2  7
  via     set      2  0 to 2 members
)");
  CHECK_CONTAINS(done.out, "Table route: 2 puts and 1 erase at 1 node, from 4.5 s to 6.5 s\n");
  REQUIRE(termos({"convert", "t.jsonl", "-o", "run.mcap"}).status == 0);
  const std::string recorded = termos({"info", "run.mcap"}).out;
  CHECK(recorded.starts_with("written by  termos"));
  CHECK(recorded.ends_with(done.out.substr(done.out.find("\n\n"))));
  CHECK(termos({"info", "--trace", "t.jsonl"}).out == done.out);
  CHECK_CONTAINS(termos({"info"}).err, "FILE is required");
  CHECK(termos({"info", "-"}, "").status == 3);
  CHECK(termos({"info", "reply.termos"}).status == 2);
}

TEST_CASE_FIXTURE(Looking, "info keeps exact ranges of more values than it remembers") {
  std::string trace = R"({"t":0,"event":"action","node":1,"name":"x","fields":{"n":"none"}})"
                      "\n";
  for (int i = 0; i < 3000; ++i) {
    trace += R"({"t":1,"event":"action","node":1,"name":"x","fields":{"n":)" + std::to_string(1500 - i) + "}}\n";
  }
  CHECK_CONTAINS(termos({"info", "-"}, trace).out, "n  integer, text  3,001  -1499 to 1500, none (over 1,000 values)");
  CHECK(query(termos({"info", "-", "--json"}, trace).out, ".actions.x.fields.n") ==
        R"({"count":3001,"kinds":{"integer":3000,"text":1},"min":-1499,"max":1500,"distinct":null,)"
        R"("common":[{"value":"none","count":1}]})");
}

}  // namespace
}  // namespace termos::testing
