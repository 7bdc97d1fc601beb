// Comparing versions, ranking by slack, waivers and mappings.

#include "study.h"

namespace termos::testing {
namespace {

/// The request of t = 1 is answered at this time, with a message of this name. The deadline is at 3.
std::string answeredAt(const std::string& time, const std::string& name = "resp") {
  return kAnswered.substr(0, kAnswered.rfind(R"({"t":2)")) + R"({"t":)" + time +
         R"(,"event":"send","node":7,"name":")" + name + R"(","fields":{"seq":1}})" +
         "\n{\"t\":9,\"event\":\"tick\"}\n";
}

/// Each run plays VERSION-SEED.jsonl.
struct Versions : Study {
  void play(const std::string& version, const Words& answers, const std::string& name = "resp") const {
    for (std::size_t i = 0; i < answers.size(); ++i) {
      folder.write(version + "-" + std::to_string(i + 1) + ".jsonl", answeredAt(answers[i], name));
    }
  }

  void compare(const std::string& more, const std::string& scenarios = R"("reply.termos")") const {
    folder.write("study.toml", "scenarios = [" + scenarios + R"(]
command = ["termos", "publish", "{version}-{seed}.jsonl"]
grid.version = ["old", "new"]
)" + more);
  }
};

TEST_CASE("a run that ends with the request still pending has mended nothing") {
  const Versions study;
  study.play("old", {"5"});
  study.folder.write("new-1.jsonl", kPending);
  study.compare("seeds = { from = 1, to = 1 }");
  CHECK_CONTAINS(study.campaign().out, "1 left pending");
  const json totals = study.results()["by"]["version"]["values"][1]["scenarios"]["reply"];
  CHECK(totals["mended"] == 0);
  CHECK(totals["left_pending"] == 1);
}

TEST_CASE("two versions are compared in total and seed by seed, and their runs are ranked by slack") {
  const Versions study;
  study.play("old", {"5", "5", "2", "2.5", "5"});
  study.play("new", {"2.9", "5", "4", "1.25"});
  // Here the new version never sends the request, which mends nothing.
  study.folder.write("new-5.jsonl", kAnswered.substr(0, kAnswered.find('\n') + 1));
  study.compare("seeds = { from = 1, to = 5 }");
  const Finished done = study.campaign();
  REQUIRE_MESSAGE(done.status == 1, done.err);
  CHECK_CONTAINS(done.out, R"(By version:
version  runs
old      2 clean, 3 violating
new      3 clean, 2 violating

scenario  version  over its runs            pass  fail  least slack  against old
reply     old      violated in 3 of 5 runs  2     3     500ms
reply     new      violated in 2 of 5 runs  2     2     100ms        1 mended, 1 newly violated

scenario  runs that differ  version=old  version=new
reply     seed=1            fail (1)     pass
reply     seed=3            pass         fail (1)
reply     seed=5            fail (1)     untested

Closest to a deadline:
scenario  least slack  run                 result  at t  roles
reply     100ms        version=new,seed=1  pass    2.9   a=car b=7
reply     500ms        version=old,seed=4  pass    2.5   a=car b=7
reply     1s           version=old,seed=3  pass    2     a=car b=7

)");

  const json results = study.results();
  const json& compared = results["by"]["version"];
  CHECK(compared["values"][1]["value"] == "new");
  CHECK(compared["values"][1]["states"]["violation"] == 2);
  CHECK(compared["values"][1]["scenarios"]["reply"]["mended"] == 1);
  CHECK(compared["differences"].size() == 3);
  CHECK(compared["differences"][1] == json::parse(R"({"scenario":"reply","parameters":{"seed":"3"},"values":{
    "old":{"run":"version=old,seed=3","result":"pass","violations":0},
    "new":{"run":"version=new,seed=3","result":"fail","violations":1}}})"));
  CHECK(results["scenarios"]["reply"]["runs_by_slack"] ==
        json{"version=new,seed=1", "version=old,seed=4", "version=old,seed=3", "version=new,seed=4"});
  CHECK(results["runs"][8]["scenarios"]["reply"]["timing"]["slack"]["least"] == 1.75);
  CHECK_CONTAINS(study.read("study.campaign/results.csv"), "\"0\",\"1.75\"\r\n");
  CHECK_CONTAINS(study.read("study.campaign/index.html"),
                 R"(<td>seed=3</td><td class="good"><a href="runs/version=old,seed=3/report.html">pass</a>)");

  // A result without timing, as earlier versions stored it, still counts, and the ranking owns up to it.
  const std::string closest = "study.campaign/runs/version=new,seed=1/result.json";
  json earlier = json::parse(study.read(closest));
  earlier["scenarios"]["reply"].erase("timing");
  study.folder.write(closest, earlier.dump());
  const Finished resumed = study.campaign();
  CHECK_CONTAINS(resumed.err, "0 runs to make");
  CHECK_CONTAINS(resumed.out, "reply     not known    1 other run\n");

  // A run that is still to be made is no difference.
  fs::remove(study.folder / "study.campaign/runs/version=new,seed=3/result.json");
  CHECK(json::parse(study.campaign({"study.campaign", "--json", "-"}).out)["by"]["version"]["differences"].size() == 2);
}

TEST_CASE("with several parameters, runs are compared where all the others are equal") {
  const Versions study;
  study.play("old", {"5"});
  study.play("new", {"2"});
  study.compare("seeds = [1]\ngrid.limit = [2, 5]\nset.T = '{limit}s'");
  CHECK_CONTAINS(study.campaign().out, "add --by limit or --by version.");
  const std::string byVersion = study.campaign({"study.campaign", "--by", "version"}).out;
  CHECK_CONTAINS(byVersion, "version=old  version=new\nreply     limit=2,seed=1    fail (1)     pass\n\n");
  CHECK_CONTAINS(study.campaign({"study.campaign", "--by", "limit"}).out,
                 "reply     version=old,seed=1  fail (1)  pass\n\n");
  const Finished unknown = study.campaign({"study.toml", "--by", "speed"});
  CHECK(unknown.status == 2);
  CHECK_CONTAINS(unknown.err, "--by speed: the campaign has no such parameter; it has limit, version, seed");
}

TEST_CASE("waived violations are counted and shown, and violate nothing") {
  const Study study;
  study.folder.write("never.termos", "scenario never { roles a  a -> any : req(seq = $n)  assert false }");
  study.folder.write("known.termos", "waive reply where $n = 2 \"ticket 1\"\nwaive never where $n = 1 \"ticket 2\"");
  study.folder.write("study.toml", R"(scenarios = ["reply.termos", "never.termos", "known.termos"]
command = ["./sim", "{behaviour}"]
grid.behaviour = ["answered", "late"])");
  const Finished done = study.campaign();
  REQUIRE_MESSAGE(done.status == 1, done.err);
  CHECK_CONTAINS(done.out,
                 "behaviour=answered  clean      pass        waived (1)\n"
                 "behaviour=late      violating  waived (1)  fail (1), 1 waived\n");
  CHECK_CONTAINS(done.out, "2 runs: 1 clean, 1 violating. 3 fails waived.\n");
  CHECK_FALSE(contains(done.err, "in every run"));
  CHECK(study.results()["scenarios"]["never"]["waived"] == 2);
  CHECK(study.results()["scenarios"]["reply"]["runs_with_violation"] == 0);
  CHECK(study.inJunit("//failure") == 1);
  CHECK(study.inJunit("//system-out[contains(., '1 fail waived')]") == 3);

  const Finished all = study.campaign({"study.toml", "--recheck", ".", "--only", "reply"});
  CHECK_MESSAGE(all.status == 0, all.err);
}

TEST_CASE("each run is renamed by its mapping, and a changed mapping is noticed") {
  const Versions study;
  study.play("old", {"2"}, "answer");
  study.play("new", {"2"}, "reaction");
  study.folder.write("maps/old.toml", "[rename.names]\nanswer = 'resp'");
  study.folder.write("maps/new.toml", "use = 'base.toml'");
  study.compare("seeds = [1]\nmap = 'maps/{version}.toml'");
  const Finished refused = study.campaign();
  CHECK(refused.status == 2);
  CHECK_CONTAINS(refused.err, "base.toml: no such file");
  CHECK_FALSE(study.has("study.campaign"));

  study.folder.write("maps/base.toml", "[rename.names]\nreaction = 'resp'");
  const Finished done = study.campaign();
  CHECK_MESSAGE(done.status == 0, done.err);
  CHECK(study.results()["scenarios"]["reply"]["pass"] == 2);
  CHECK(study.shell(study.results()["runs"][1]["simulate"], "study.campaign").status == 0);
  CHECK(study.campaign({"study.toml", "--recheck", "reply.termos"}).status == 0);

  study.folder.write("maps/base.toml", "[rename.names]\nreaction = 'other'");
  CHECK_CONTAINS(study.campaign().err, "maps/base.toml changed after 1 run had finished");
  CHECK(study.campaign({"study.toml", "--overwrite"}).status == 1);
  CHECK(study.states() == "clean violation");
}

}  // namespace
}  // namespace termos::testing
