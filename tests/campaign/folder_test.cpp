#include <csignal>

#include "study.h"

namespace termos::testing {
namespace {

TEST_CASE("an interrupted or killed campaign resumes without repeating finished runs") {
  for (const int signal : {SIGINT, SIGKILL}) {
    CAPTURE(signal);
    const Study study;
    study.define(R"("answered")");
    REQUIRE(study.campaign().status == 0);
    study.define(R"("answered")", "[1, 2, 3, 4]");
    study.folder.write("hold", "");
    Process first({program(), "campaign", "study.toml", "--jobs", "1"}, study.within());
    first.await([&] { return study.starts() == 3; }, "the third run");
    CHECK_CONTAINS(study.campaign().err, "another termos campaign is at work");
    first.signal(signal);
    CHECK(first.wait().status == (signal == SIGINT ? 3 : 128 + SIGKILL));
    if (signal == SIGINT) CHECK(study.states() == "clean clean unfinished unfinished");
    if (signal == SIGKILL) CHECK_FALSE(study.has("study.campaign/junit.xml"));
    const Finished shown = study.campaign({"study.campaign"});
    CHECK(shown.status == 3);
    CHECK_CONTAINS(shown.err, "2 runs did not finish");
    CHECK(study.campaign({"study.campaign", "--recheck", "reply.termos"}).status == 3);

    fs::remove(study.folder / "hold");
    CHECK(study.campaign({"study.toml", "--jobs", "1"}).status == 0);
    CHECK(study.read("started") == "answered 1\nanswered 2\nanswered 3\nanswered 3\nanswered 4\n");
    CHECK(study.campaign({"study.campaign", "--recheck", "reply.termos"}).status == 0);
  }
}

TEST_CASE("runs are made side by side") {
  const Study study;
  study.define(R"("hang")", "[1, 2, 3]");
  Process campaign({program(), "campaign", "study.toml", "--jobs", "3"}, study.within());
  campaign.await([&] { return study.starts() == 3; }, "three runs at once");
  campaign.signal(SIGTERM);
  CHECK(campaign.wait().status == 3);
  CHECK(study.states() == "unfinished unfinished unfinished");
}

TEST_CASE("only --retry repeats a crashed run") {
  const Study study;
  study.define(R"(["answered", "crash", "late"])");
  study.campaign();
  study.folder.write("mended", "");
  study.campaign();
  CHECK(study.states() == "clean crashed violation");
  study.campaign({"study.toml", "--retry"});
  CHECK(study.states() == "clean clean violation");
  CHECK(study.starts() == 4);
}

TEST_CASE("a recheck no longer counts once its run is made again") {
  const Study study;
  study.define(R"("answered")");
  study.campaign();
  REQUIRE(study.campaign({"study.campaign", "--recheck", "reply.termos"}).status == 0);
  study.folder.write("answered.jsonl", kLate);
  study.define(R"("answered")", "[1]", "strict_end = true");
  REQUIRE(study.campaign({"study.toml", "--overwrite"}).status == 1);
  CHECK(study.campaign({"study.campaign/rechecks/reply"}).status == 3);
}

TEST_CASE("results of another simulator or other scenarios are neither reused nor lost") {
  const Study study;
  const std::string toml =
      "scenarios = 'reply.termos'\ncommand = ['./sim', 'answered', '{seed}', '--in=answered.jsonl', 'started']\nseeds "
      "= [1]\n";
  study.folder.write("study.toml", toml);
  REQUIRE(study.campaign().status == 0);
  // `started` is named too, but it is an output.
  REQUIRE(study.campaign().status == 0);
  const std::vector<std::pair<std::string, std::string>> changes = {
      {"sim", std::string(kSimulator) + "\n"},
      {"answered.jsonl", kAnswered + "\n"},
      {"reply.termos", std::string(kReplyScenario) + "\n"},
      {"study.toml", toml + "set.T = '1ms'"}};
  for (const auto& [file, contents] : changes) {
    CAPTURE(file);
    const std::size_t starts = study.starts();
    study.folder.write(file, contents);
    const Finished refused = study.campaign();
    CHECK(refused.status == 2);
    CHECK_CONTAINS(refused.err, "changed after 1 run had finished");
    CHECK(study.states() == "clean");
    CHECK(study.campaign({"study.toml", "--overwrite"}).status == (file == "study.toml" ? 1 : 0));
    CHECK(study.starts() == starts + 1);
  }
}

TEST_CASE("a damaged or misplaced result does not count") {
  const Study study;
  study.define(R"("answered")", "[1, 2, 3]");
  REQUIRE(study.campaign().status == 0);
  const std::string runs = "study.campaign/runs/behaviour=answered,seed=";
  study.folder.write(runs + "2/result.json", study.read(runs + "1/result.json"));
  study.folder.write(runs + "3/result.json", study.read(runs + "3/result.json").substr(0, 60));
  const Finished shown = study.campaign({"study.campaign"});
  CHECK(shown.status == 3);
  CHECK_CONTAINS(shown.out, "1 clean, 2 unfinished");
  CHECK(study.campaign({"study.toml", "--overwrite"}).status == 0);
  CHECK(study.starts() == 5);
}

TEST_CASE("a campaign resumes after it was moved with its simulator") {
  const Study study;
  study.define(R"("late")");
  REQUIRE(study.campaign().status == 1);
  study.define(R"("late")", "[1, 2]");
  const TemporaryFolder elsewhere;
  fs::rename(study.folder.path(), elsewhere / "moved");
  ProcessOptions options = study.within();
  options.folder = elsewhere.path();
  CHECK(runTermos({"campaign", "moved/study.toml", "-o", "moved/study.campaign"}, {}, options).status == 1);
  CHECK(readFile(elsewhere / "moved/started") == "late 1\nlate 2\n");
}

TEST_CASE("a folder of format 1 is read and rechecked wherever it lies") {
  const Study study;
  fs::copy(sourcePath("tests/campaign/format1"), study.folder / "old", fs::copy_options::recursive);
  const Finished shown = study.campaign({"old", "--json", "-"});
  REQUIRE_MESSAGE(shown.status == 1, shown.err);
  CHECK_CONTAINS(shown.err, "3 runs: 1 clean, 1 violating, 1 crashed. 1 of 1 purpose covered.");
  CHECK(study.shell(json::parse(shown.out)["runs"][1]["scenarios"]["reply"]["reproduce"]).status == 1);
  CHECK_CONTAINS(study.campaign({"old", "--require-coverage"}).err, "an earlier version made 3 runs");

  CHECK(study.campaign({"old", "--recheck", "reply.termos", "--set", "T=20s"}).status == 3);
  fs::rename(study.folder / "old", study.folder / "older");
  CHECK_CONTAINS(study.campaign({"older/rechecks/reply"}).out, "3 runs: 2 clean, 1 crashed.");

  json plan = json::parse(study.read("older/campaign.json"));
  plan["format"] = 2;
  study.folder.write("older/campaign.json", plan.dump());
  const Finished later = study.campaign({"older"});
  CHECK(later.status == 2);
  CHECK_CONTAINS(later.err, "the folder has format 2");
}

TEST_CASE("a folder that holds other files is left alone") {
  const Study study;
  study.define(R"("answered")");
  study.folder.write("site/index.html", "mine");
  CHECK(study.campaign({"study.toml", "-o", "site"}).status == 2);
  CHECK(study.read("site/index.html") == "mine");
  CHECK(study.campaign({"study.toml", "--json", "study.toml"}).status == 2);
  CHECK(study.starts() == 0);
}

}  // namespace
}  // namespace termos::testing
