// --only and --skip, and the other flags that commands share.

#include <doctest/doctest.h>

#include <map>
#include <set>

#include "end_to_end/reply_example.h"

namespace termos::testing {
namespace {

struct ThreeRules : ReplyExample {
  ThreeRules() {
    std::string rules;
    for (const std::string name : {"rreq_once", "rreq_hops", "loop"}) {
      rules += "scenario " + name + " { roles a  a -> any : req  assert true }\n";
    }
    folder.write("reply.termos", rules);
    folder.write("trace.jsonl", kLate);
  }

  std::string chosen(Words words) const {
    words.insert(words.begin() + 1, {"--summary", "-"});
    return query(termos(words).out, R"(.scenarios | keys | join(" "))");
  }
};

TEST_CASE_FIXTURE(ThreeRules, "--only and --skip take globs, and --skip prevails") {
  const auto with = [&](Words words) {
    words.insert(words.begin(), {"replay", "reply.termos", "--trace", "trace.jsonl"});
    return chosen(words);
  };
  CHECK(with({"--only", "rreq_*"}) == "rreq_hops rreq_once");
  CHECK(with({"--skip", "rreq_*"}) == "loop");
  CHECK(with({"--only", "rreq_*", "--only", "l??p", "--skip", "*_[h]ops"}) == "loop rreq_once");
  CHECK_CONTAINS(replay(kLate, {"--skip", "lop"}).err, "--skip lop: there is no such scenario; did you mean loop?");
  CHECK_CONTAINS(replay(kLate, {"--only", "x*"}).err, "--only x*: there is no such scenario");
  CHECK_CONTAINS(replay(kLate, {"--skip", "*"}).err, "--skip leaves no scenario");
}

TEST_CASE_FIXTURE(ThreeRules, "a recording keeps --skip, until --only chooses afresh") {
  CHECK(chosen({"watch", "reply.termos", "--skip", "loop", "--record", "run.mcap", "--", program(), "publish",
                "trace.jsonl"}) == "rreq_hops rreq_once");
  CHECK(chosen({"replay", "--trace", "run.mcap"}) == "rreq_hops rreq_once");
  CHECK(chosen({"replay", "--trace", "run.mcap", "--skip", "*hops"}) == "rreq_once");
  CHECK(chosen({"replay", "--trace", "run.mcap", "--only", "loop"}) == "loop");
}

TEST_CASE_FIXTURE(ThreeRules, "campaigns and imports skip too") {
  folder.write("c.toml", "scenarios = ['reply.termos']\nskip = ['rreq_*']\nseeds = [1]\ncommand = ['" + program() +
                             "', 'publish', 'trace.jsonl', '--name={seed}']\n");
  const Finished campaign = termos({"campaign", "c.toml"});
  REQUIRE_MESSAGE(campaign.status == 0, campaign.err);
  CHECK(query(read("c.campaign/runs/seed=1/summary.json"), ".scenarios | keys") == R"(["loop"])");
  REQUIRE(termos({"campaign", "c.campaign", "--recheck", "reply.termos", "--skip", "*o?", "-o", "again"}).status == 0);
  CHECK(query(read("again/runs/seed=1/summary.json"), ".scenarios | keys") == R"(["rreq_hops","rreq_once"])");

  REQUIRE(termos({"export", "reply.termos", "-o", "all.uml"}).status == 0);
  const std::string imported = termos({"import", "all.uml", "--only", "rreq_*", "--skip", "*once"}).out;
  CHECK((contains(imported, "rreq_hops") && !contains(imported, "rreq_once") && !contains(imported, "loop")));
}

TEST_CASE("a flag takes the same kind of value in every command, and --only never comes without --skip") {
  // docs/commands.md lists these.
  const std::set<std::string> withTwoMeanings = {"--to", "--name", "--format", "--json", "--map", "--output"};
  std::map<std::string, std::string> valueOf;
  std::size_t commands = 0;
  for (const std::string& entry : splitLines(runTermos({"--help"}).out)) {
    if (!entry.starts_with("  ") || entry[2] < 'a' || entry[2] > 'z') continue;
    const std::string command = entry.substr(2, entry.find(' ', 2) - 2);
    const std::string help = runTermos({command, "--help"}).out;
    ++commands;
    CHECK_MESSAGE(contains(help, "  --only ") == contains(help, "  --skip "), command);
    for (const std::string& line : splitLines(help)) {
      if (!line.starts_with("  -")) continue;
      const std::string usage = line.substr(line.find("--"), line.find("  ", 2) - line.find("--"));
      const std::string flag = usage.substr(0, usage.find(' '));
      const std::string value = usage.substr(flag.size(), usage.find(' ', flag.size() + 1) - flag.size());
      if (!withTwoMeanings.contains(flag))
        CHECK_MESSAGE(valueOf.emplace(flag, value).first->second == value, command, flag);
    }
  }
  CHECK(commands >= 18);
}

}  // namespace
}  // namespace termos::testing
