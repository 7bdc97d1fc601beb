#include "study.h"

namespace termos::testing {
namespace {

TEST_CASE("every seed and parameter gets a run whose violations can be reproduced") {
  const Study study;
  study.define(R"(["answered", "late"])", "{ from = 1, to = 2 }");
  const Finished done = study.campaign();
  REQUIRE_MESSAGE(done.status == 1, done.err);
  CHECK(study.starts() == 4);
  CHECK(study.states() == "clean clean violation violation");
  CHECK_CONTAINS(done.err, "[4/4] ");
  CHECK_CONTAINS(done.out, "behaviour=answered,seed=2  clean      pass      uncovered\n");
  CHECK_CONTAINS(done.out, "behaviour=late,seed=1      violating  fail (1)  covered\n");
  CHECK_CONTAINS(done.out, "4 runs: 2 clean, 2 violating. 1 of 1 purpose covered.\n");

  const json results = study.results();
  CHECK(results["exit"] == 1);
  CHECK(results["scenarios"]["reply"]["pass"] == 4);
  CHECK(results["scenarios"]["reply"]["runs_with_fail"] == 2);
  CHECK(results["scenarios"]["second_request"]["runs_with_pass"] == 2);
  CHECK(study.inJunit("//failure") == 2);
  CHECK(study.inJunit("//error") == 0);

  const std::string printed = "termos replay --trace study.campaign/runs/behaviour=late,seed=2/run.mcap --only reply";
  CHECK_CONTAINS(done.out, printed + "\n");
  CHECK_CONTAINS(study.shell(printed + " --verdicts -").out, R"("verdict":"fail","reason":"deadline","start":3,"t":5)");
  const json& last = results["runs"][3];
  CHECK(study.shell(last["scenarios"]["reply"]["reproduce"], "study.campaign").status == 1);
  CHECK(study.starts() == 4);
  CHECK(study.shell(last["simulate"], "study.campaign").status == 1);
  CHECK(study.starts() == 5);

  for (const json& run : results["runs"]) {
    const std::string report = run["report"];
    CHECK_CONTAINS(study.read("study.campaign/index.html"), "<a href=\"" + report + "\">");
    CHECK(contains(study.read("study.campaign/" + report), "<title>study: " + run["name"].get<std::string>()));
    // Beside the report's, and not after all the scenarios' columns.
    CHECK_CONTAINS(study.read("study.campaign/index.html"),
                   "</a></td><td><a href=\"runs/" + run["name"].get<std::string>() + "/output.log");
    CHECK(contains(study.read("study.campaign/" + report), "A request is answered in time"));
  }
}

TEST_CASE("a run that did not earn its result keeps the campaign from being green") {
  struct Case {
    std::string behaviour, states, cell;
    int status;
  };
  for (const Case& given :
       {Case{"crash", "clean crashed", "unsure", 3}, Case{"late-crash", "clean crashed", "fail", 1},
        Case{"kill-monitor", "clean crashed", "none", 3}, Case{"absent", "clean untrusted", "unsure", 3}}) {
    CAPTURE(given.behaviour);
    const Study study;
    study.define(R"(["answered", ")" + given.behaviour + "\"]");
    const Finished done = study.campaign({"study.toml", "--quiet"});
    CHECK(done.status == given.status);
    CHECK(done.out.empty());
    CHECK_CONTAINS(done.err, "behaviour=" + given.behaviour + ",seed=1: ");
    CHECK(study.states() == given.states);
    CHECK(study.results()["runs"][1]["scenarios"]["reply"]["result"] == given.cell);
    CHECK(study.inJunit("//error") == 1);
    CHECK_FALSE(contains(study.read("study.campaign/index.html"), "conclusion good"));

    CHECK(study.campaign({"study.toml", "--recheck", "reply.termos"}).status == given.status);
    CHECK(study.states("study.campaign/rechecks/reply") == given.states);
  }
}

TEST_CASE("each run of a campaign is judged by its own share") {
  const Study study;
  std::string rule(kReplyScenario);
  study.folder.write("reply.termos", rule.insert(rule.find("  a -> b"), "  tolerate SHARE\n") + "param SHARE = 0\n");
  study.define(R"(["answered", "late"])", "[1]", R"(set.SHARE = "0.5")");
  const Finished within = study.campaign();
  CHECK_MESSAGE(within.status == 0, within.err);
  CHECK_CONTAINS(within.out, "passes seen in 2 of 2 runs, 1 fail tolerated");
  CHECK(study.results()["runs"][1]["scenarios"]["reply"]["result"] == "pass");
  CHECK(study.inJunit("//failure") == 0);
  CHECK(study.campaign({"study.campaign"}).status == 0);

  // Over both runs, only one in three fails.
  const Finished beyond = study.campaign({"study.toml", "--recheck", "reply.termos", "--set", "SHARE=0.4"});
  CHECK(beyond.status == 1);
  CHECK(study.states("study.campaign/rechecks/reply") == "clean violation");
  CHECK(study.results("study.campaign/rechecks/reply")["scenarios"]["reply"]["runs_with_violation"] == 1);
}

TEST_CASE("a run that hangs is timed out") {
  const Study study;
  study.define(R"("hang")", "[1]", "timeout = 0.3");
  const Finished done = study.campaign();
  CHECK(done.status == 3);
  CHECK_CONTAINS(done.err, "timed out: it was stopped after 0.3 s");
  CHECK(study.states() == "timed_out");
  CHECK(study.inJunit("//error[@type='timed_out']") == 1);
}

TEST_CASE("coverage is required of the campaign and not of each run") {
  const Study study;
  study.define(R"("answered")");
  CHECK(study.campaign().status == 0);
  CHECK(study.results()["scenarios"]["second_request"]["covered"] == false);
  CHECK_CONTAINS(study.read("study.campaign/index.html"), "conclusion good");

  study.define(R"("answered")", "[1]", "require_coverage = true");
  const Finished uncovered = study.campaign();
  CHECK(uncovered.status == 3);
  CHECK_CONTAINS(uncovered.err, "second_request: not covered by any run");
  CHECK(study.inJunit("//error") == 1);

  study.define(R"(["answered", "late"])", "[1]", "require_coverage = true\nset.T = '20s'");
  CHECK(study.campaign({"study.toml", "--overwrite"}).status == 0);
  CHECK(study.results()["scenarios"]["second_request"]["covered"] == true);
}

/// `answered` shows no attribute and no field `ttl`, and `late` gets these events first.
Finished checkNegative(const Study& study, const std::string& body, const std::string& moreEvents = {}) {
  study.folder.write("second.termos", "scenario never { " + body + "  assert false }");
  study.folder.write("late.jsonl", moreEvents + std::string(kAnswered));
  study.define(R"(["answered", "late"])", "[1]", "require_coverage = true");
  return study.campaign({"study.toml", "--overwrite"});
}

TEST_CASE("required coverage doubts a name that no run showed, and none that some run did") {
  struct Case {
    std::string body, showing, lacking;
  };
  for (const Case& given : {
           Case{"roles a  config Fast { where a.speed > 50 }", R"("event":"node","attrs":{"speed":1})", "`speed`"},
           Case{"roles a  a -> any : req(ttl = 0)", R"("event":"send","name":"req","fields":{"ttl":1})", "`ttl`"},
           Case{"roles a, b  config Near { a -- b : safe }  a -> b : req",
                R"("event":"link","peer":"y","label":"safe")", "`safe`"},
       }) {
    CAPTURE(given.body);
    const Study study;
    const Finished blind = checkNegative(study, given.body);
    CHECK(blind.status == 3);
    CHECK_CONTAINS(blind.err, "never: in run behaviour=answered,seed=1, the input never showed");
    REQUIRE(study.results()["scenarios"]["never"]["blind_spots"].size() == 1);
    CHECK_CONTAINS(study.results()["doubts"][0].get<std::string>(), given.lacking);
    CHECK(study.inJunit("//testcase[@name='never']/error") == 1);
    CHECK(study.campaign({"study.campaign", "--recheck", "second.termos"}).status == 3);

    study.define(R"(["answered", "late"])");
    CHECK(study.campaign().status == 0);
    CHECK(study.inJunit("//error") == 0);
    CHECK(study.campaign({"study.campaign", "--require-coverage"}).status == 3);

    const Study other;
    const Finished seeing = checkNegative(other, given.body, R"({"t":0,"node":"x",)" + given.showing + "}\n");
    CHECK_MESSAGE(seeing.status == 0, seeing.err);
  }
}

TEST_CASE("a run in which a message never came does not show its field") {
  const Study study;
  const Finished done = checkNegative(study, "roles a  a -> any : alarm(ttl = 0)",
                                      R"({"t":0,"event":"send","node":"x","name":"alarm"})"
                                      "\n");
  CHECK(done.status == 3);
  CHECK_CONTAINS(done.err, "never: in run behaviour=late,seed=1, the input never showed a field `ttl` of `alarm`");
}

TEST_CASE("required coverage doubts an evaluation error in any run") {
  const Study study;
  const Finished done = checkNegative(study, "roles a  config Fast { where has(a.speed) and a.speed > 50 }",
                                      R"({"t":0,"event":"node","node":"x","attrs":{"speed":"60.5"}})"
                                      "\n");
  CHECK(done.status == 3);
  CHECK(study.states() == "clean clean");
  CHECK_CONTAINS(done.err, "never: in run behaviour=late,seed=1, `");
  CHECK_CONTAINS(done.err, "could not be evaluated 1 time");
}

TEST_CASE("a run that outgrows a limit is untrusted") {
  const Study study;
  study.folder.write("answered.jsonl",
                     kPending + R"({"t":4,"event":"send","node":"car","name":"req","fields":{"seq":3}})");
  study.define(R"("answered")", "[1]", "limits.runs = 1");
  CHECK(study.campaign().status == 3);
  CHECK(study.states() == "untrusted");
  CHECK(study.results()["runs"][0]["scenarios"]["reply"]["result"] == "error");
}

TEST_CASE("a warning that every run gives is the campaign's") {
  const Study study;
  study.folder.write(
      "second.termos",
      "scenario typo { roles a, b  config L { a -- b }  a -> b : reqq  assert within 1s { b -> a : resp } }");
  study.define(R"("answered")", "[1, 2]");
  const Finished done = study.campaign();
  CHECK_CONTAINS(done.err, "in every run: typo: the input never showed a message `reqq`");
  CHECK_CONTAINS(done.out, "2 runs: 2 clean. 1 requirement never tested.");
}

TEST_CASE("a parameter may set a param of the scenarios") {
  const Study study;
  study.define(R"("answered")", "[1]", "grid.limit = [0.5, 2.0]\nset.T = '{limit}s'");
  CHECK(study.campaign().status == 1);
  CHECK(study.states() == "violation clean");
  CHECK(study.results()["runs"][1]["name"] == "behaviour=answered,limit=2.0,seed=1");
  const std::string again = study.results()["runs"][0]["scenarios"]["reply"]["reproduce"];
  CHECK(study.shell(again, "study.campaign").status == 1);
}

TEST_CASE("values stay text in the command and in every result") {
  const Words values = {"=1+1", "a b; touch made $(touch made) 'x' \"y\"", "../<b>{seed}</b>", "two\nlines, é\\", "-5",
                        ""};
  const Study study;
  study.define(json(values).dump());
  REQUIRE(study.campaign({"study.toml", "-o", "it's here", "--csv", "table.csv"}).status == 1);
  const json results = study.results("it's here");
  for (std::size_t i = 0; i < values.size(); ++i) {
    const json& run = results["runs"][i];
    CHECK(run["parameters"]["behaviour"] == values[i]);
    CHECK(study.read("it's here/runs/" + run["name"].get<std::string>() + "/value") == values[i]);
    CHECK(study.shell(run["simulate"], "it's here").status == 1);
    CHECK(study.read("value") == values[i]);
  }
  CHECK_FALSE(study.has("made"));
  CHECK_FALSE(contains(study.read("it's here/index.html"), "<b>"));

  const Finished csv = run(
      {"python3", "-c",
       "import csv, json; print(json.dumps(list(csv.DictReader(open('table.csv', encoding='utf-8', newline='')))))"},
      {}, study.within());
  const json rows = json::parse(csv.out);
  REQUIRE(rows.size() == 2 * values.size());
  CHECK(rows[0]["behaviour"] == "'=1+1");
  for (std::size_t i = 1; i < values.size(); ++i) CHECK(rows[2 * i]["behaviour"] == values[i]);
  CHECK(rows[0]["fail"] == "1");
  CHECK(study.shell(rows[0]["reproduce"]).status == 1);
}

TEST_CASE("new scenarios are checked on the recordings") {
  const Study study;
  study.define(R"(["answered", "late"])", "[1]", "set.T = '20s'");
  REQUIRE(study.campaign().status == 0);
  const std::string before = study.read("study.campaign/results.json");

  study.folder.write("new.termos",
                     "scenario one_request { roles a, b  config L { a -- b }  a -> b : req(seq = 2)  assert false }");
  const Finished done = study.campaign({"study.campaign", "--recheck", "new.termos", "--json", "-"});
  REQUIRE_MESSAGE(done.status == 1, done.err);
  const json results = json::parse(done.out);
  CHECK(results["runs"][0]["scenarios"]["one_request"]["result"] == "unseen");
  const Finished again = study.shell(results["runs"][1]["scenarios"]["one_request"]["reproduce"]);
  CHECK(again.status == 1);
  CHECK_CONTAINS(again.out, "one_request");

  CHECK(study.campaign({"study.campaign", "--recheck", "reply.termos"}).status == 0);
  CHECK(study.campaign({"study.campaign", "--recheck", "reply.termos", "--set", "T=500ms"}).status == 1);
  CHECK(study.states("study.campaign/rechecks/reply") == "violation violation");
  CHECK(study.campaign({"study.campaign", "--recheck", "reply.termos", "-o", "study.campaign"}).status == 2);
  CHECK(study.starts() == 2);
  CHECK(study.read("study.campaign/results.json") == before);

  const std::string recording = study.folder / "study.campaign/runs/behaviour=late,seed=1/run.mcap";
  CHECK(study.campaign({"study.campaign", "--recheck", "reply.termos"}).status == 0);
  fs::resize_file(recording, fs::file_size(recording) / 2);
  CHECK(study.campaign({"study.campaign", "--recheck", "reply.termos"}).status >= 2);
  fs::remove(recording);
  CHECK_CONTAINS(study.campaign({"study.campaign", "--recheck", "new.termos", "-o", "other"}).err,
                 "the run has no recording");
  CHECK(study.states("other") == "clean error");
}

}  // namespace
}  // namespace termos::testing
