// What `waive` does to everything that tells of a run.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "support/process.h"

namespace termos::testing {
namespace {

/// Node s offers a packet to 17, 18, 17 and 19, a second apart. Only the last is delivered.
struct LostPackets {
  LostPackets() {
    writeRule("");
    std::string trace;
    int time = 0;
    for (const int destination : {17, 18, 17, 19}) {
      trace += fmt::format(R"({{"t":{0},"event":"action","node":"s","name":"offer","fields":{{"dst":{1},"uid":{0}}}}}
)",
                           time++, destination);
    }
    folder.write("trace.jsonl", trace + R"({"t":3.5,"event":"action","node":"s","name":"done","fields":{"uid":3,"by":1}}
{"t":9,"event":"tick"})");
  }

  void writeRule(const std::string& tolerance) const {
    folder.write("rule.termos", "param T = 1s  scenario delivered { roles n  " + tolerance + R"(
      n does offer(dst = $dst, uid = $u)  assert within T { n does done(uid = $u, by = $by) } }
      scenario offered { roles n  n does offer  assert true })");
  }

  Finished termos(const Words& words) const { return runTermos(words, {}, {.folder = folder.path()}); }
  Finished replay(const std::string& waivers, const Words& flags = {}) const {
    folder.write("known.termos", waivers);
    Words words = {"replay",       "known.termos", "rule.termos", "--trace",    "trace.jsonl",   "--summary",
                   "summary.json", "--junit",      "junit.xml",   "--verdicts", "verdicts.jsonl"};
    words.insert(words.end(), flags.begin(), flags.end());
    return termos(words);
  }

  std::string summary(const std::string& filter) const { return query(readFile(folder / "summary.json"), filter); }
  std::string counts() const { return summary(".scenarios.delivered | [.fail, .waived, .violated]"); }
  std::string fails() const {
    return query(readFile(folder / "verdicts.jsonl"), R"(select(.verdict == "fail") | [.t, .waived])");
  }

  TemporaryFolder folder;
};

TEST_CASE_FIXTURE(LostPackets, "a waived fail keeps its line and its count and the others stay violations") {
  const Finished finished = replay("\nwaive delivered where $dst = 17 \"ticket <123>\"");
  CHECK_MESSAGE(finished.status == 1, finished.err);
  CHECK(fails() == R"([1,"ticket <123>"][2,null][3,"ticket <123>"])");
  CHECK(counts() == "[3,2,true]");
  CHECK(summary(".scenarios.delivered.waivers") ==
        R"([{"reason":"ticket <123>","file":"known.termos","line":2,"waived":2}])");
  CHECK(summary(".scenarios.offered.waived") == "0");
  CHECK_CONTAINS(finished.out, "FAIL #1 delivered at t=2 ");
  CHECK_FALSE(contains(finished.out, "$dst is 17"));
  CHECK_CONTAINS(finished.out, "fail  waived  inconclusive");
  CHECK_CONTAINS(finished.out, "delivered: 2 fails waived by \"ticket <123>\" (known.termos:2)\n");
  CHECK_CONTAINS(finished.out, "1 violation in 6 events, up to t=9 (2 more fails waived).");
  const std::string junit = readFile(folder / "junit.xml");
  CHECK_CONTAINS(junit, "<failure message=\"1 violation\">fail: delivered at t=2 ");
  CHECK_CONTAINS(junit, "<system-out>delivered: 2 fails waived by \"ticket &lt;123&gt;\"");
}

TEST_CASE_FIXTURE(LostPackets, "a run whose fails are all waived is clean and --fail-fast goes on past them") {
  const Finished finished =
      replay(R"(waive delivered where n = "s" and $dst = 17 "one"  waive delivered "rest")", {"--fail-fast"});
  CHECK_MESSAGE(finished.status == 0, finished.err);
  CHECK(fails() == R"([1,"one"][2,"rest"][3,"one"])");
  CHECK(counts() == "[3,3,false]");
  CHECK_FALSE(contains(finished.out, "FAIL"));
  CHECK_CONTAINS(finished.out, "No violation in 6 events, up to t=9 (3 fails waived).");
  CHECK_CONTAINS(readFile(folder / "junit.xml"), R"(failures="0" errors="0")");

  CHECK(replay(R"(waive delivered where $dst = 17 "one")", {"--fail-fast"}).status == 1);
  CHECK(fails() == R"([1,"one"][2,null])");
}

TEST_CASE_FIXTURE(LostPackets, "a waiver that is false or an error waives nothing and is warned of") {
  for (const char* condition : {"$dst = 99", "$by = 1", "$dst / 0 > 1", "$dst"}) {
    const Finished finished = replay(fmt::format("waive delivered where {} \"old\"", condition));
    CHECK_MESSAGE(counts() == "[3,0,true]", condition);
    CHECK_CONTAINS(finished.err, "warning: delivered: the waiver \"old\" (known.termos:1) waived nothing");
    CHECK(summary(".warning_kinds") == R"(["unused_waiver"])");
  }
}

TEST_CASE_FIXTURE(LostPackets, "a waiver reads the params of its own file") {
  const std::string waiver = R"(param Known = [17]  waive delivered where Known includes $dst "known")";
  CHECK(replay(waiver).status == 1);
  CHECK(replay(waiver, {"--set", "Known=[17, 18]"}).status == 0);
  const Finished foreign = replay(R"(waive delivered where T > 0s "known")");
  CHECK(foreign.status == 2);
  CHECK_CONTAINS(foreign.err, "known.termos:1:23: error: unknown role or param 'T'");
}

TEST_CASE_FIXTURE(LostPackets, "a scenario that --only leaves out may still have waivers") {
  const Finished finished = replay(R"(waive delivered "known")", {"--only", "offered"});
  CHECK(finished.status == 0);
  CHECK(finished.err.empty());
}

TEST_CASE_FIXTURE(LostPackets, "waived fails are left out of a share") {
  writeRule("tolerate 0.5");
  const Finished finished = replay(R"(waive delivered where $dst = 17 "known")");
  CHECK(finished.status == 0);
  CHECK_CONTAINS(finished.out, "1 of 2 failed");
  CHECK_CONTAINS(finished.out, "(1 fail tolerated, 2 fails waived).");
  writeRule("tolerate 0.4");
  CHECK(replay(R"(waive delivered where $dst = 17 "known")").status == 1);
}

TEST_CASE_FIXTURE(LostPackets, "--write-waivers writes what waives the violations that are left") {
  const std::string known = "waive delivered where $dst = 18 \"known\"\n";
  CHECK(replay(known, {"--write-waivers", "new.termos"}).status == 1);
  const std::string written = readFile(folder / "new.termos");
  CHECK(
      written ==
      R"(waive delivered where n = "s" and $dst = 17 and $u = 0 "first seen at t=1"  # for any $by, which this run had not bound
waive delivered where n = "s" and $dst = 17 and $u = 2 "first seen at t=3"  # for any $by, which this run had not bound
)");
  CHECK(replay(known + written).status == 0);
  CHECK(replay(known, {"--write-waivers", "known.termos"}).status == 2);
  CHECK(readFile(folder / "known.termos") == known);
  CHECK_CONTAINS(replay(known, {"--write-waivers", "new.termos"}).err, "remove it, or write to -");
  CHECK(readFile(folder / "new.termos") == written);
}

TEST_CASE_FIXTURE(LostPackets, "a written waiver names what its run had not bound") {
  folder.write("rule.termos",
               "scenario s { roles a  a does go  assert within 2s { a does ack(code = $c)  check $c = 0 } }");
  folder.write("trace.jsonl", R"({"t":1,"event":"action","node":"x","name":"go"}
{"t":9,"event":"tick"})");
  const Finished written = termos({"replay", "rule.termos", "--trace", "trace.jsonl", "--write-waivers", "-"});
  CHECK(written.out == "waive s where a = \"x\" \"first seen at t=3\"  # for any $c, which this run had not bound\n");
  CHECK(replay(written.out).status == 0);
}

TEST_CASE_FIXTURE(LostPackets, "a written waiver fits values of every kind") {
  folder.write("rule.termos", R"(scenario odd { roles n  m = n does x(a = $a, b = $b, c = $c, d = $d)
    let $when = 0s - time(m)  assert false })");
  const std::string event = R"({"t":1.5,"event":"action","node":"q\"\\","name":"x",)"
                            R"("fields":{"a":-1e-7,"b":["007",2,true],"c":"\u001b[2J","d":-9223372036854775808}})"
                            "\n";
  folder.write("trace.jsonl", event + event);
  const Finished written = termos({"replay", "rule.termos", "--trace", "trace.jsonl", "--write-waivers", "-"});
  CHECK(splitLines(written.out).size() == 1);
  CHECK_CONTAINS(written.out, "$when = -1.5s \"first seen at t=1.5\"  # for any $c,");
  const Finished again = replay(written.out);
  CHECK_MESSAGE(again.status == 0, written.out, again.err);
}

TEST_CASE_FIXTURE(LostPackets, "a file of waivers goes to UML and back") {
  const std::string known = "param Known = 17\nwaive delivered where $dst = Known \"a <b> & c\"\n";
  folder.write("known.termos", known);
  REQUIRE(termos({"export", "rule.termos", "known.termos", "-o", "models"}).status == 0);
  const Finished imported = termos({"import", "models/known.uml"});
  CHECK_MESSAGE(imported.status == 0, imported.err);
  CHECK(imported.out == known);

  folder.write("both.termos", readFile(folder / "rule.termos") + known);
  REQUIRE(termos({"export", "both.termos", "-o", "models"}).status == 0);
  CHECK_CONTAINS(termos({"import", "models/both.uml"}).out, "waive delivered");
  CHECK_FALSE(contains(termos({"import", "models/both.uml", "--only", "offered"}).out, "waive"));
  CHECK_FALSE(contains(termos({"export", "both.termos", "--only", "offered", "-o", "-"}).out, "waive"));
}

TEST_CASE_FIXTURE(LostPackets, "the word waive is still free as a name") {
  folder.write("rule.termos", R"(param waive = 17  define twice(waive) = 2 * waive
    scenario waive { roles n  n does offer(dst = $waive) where twice($waive) = twice(waive)  assert false })");
  const Finished finished = replay(R"(waive waive where $waive = 17 "waive")");
  CHECK_MESSAGE(finished.status == 0, finished.err);
  CHECK(summary(".scenarios.waive.waived") == "2");
}

}  // namespace
}  // namespace termos::testing
