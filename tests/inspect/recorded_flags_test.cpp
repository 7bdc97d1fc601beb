// What becomes of a recording's scenarios and flags when files are named beside it.

#include <doctest/doctest.h>

#include "end_to_end/reply_example.h"

namespace termos::testing {
namespace {

/// The reply in run.mcap is late only by its --set.
struct RecordedRun : ReplyExample {
  int record(Words words) const {
    folder.write("trace.jsonl", kAnswered);
    words.insert(words.begin(), {"watch", "reply.termos", "--set", "T=500ms", "--record", "run.mcap"});
    words.insert(words.end(), {"--", program(), "publish", "trace.jsonl"});
    return termos(words).status;
  }
};

TEST_CASE_FIXTURE(RecordedRun, "files of waivers are added to a recording's scenarios and params") {
  folder.write("known.termos", "waive reply \"all\"");
  REQUIRE(record({"known.termos"}) == 0);
  folder.write("known.termos", "waive reply where a = 99 \"another\"");
  const Words again = {"replay", "known.termos", "--trace", "run.mcap"};
  CHECK(termos(again).status == 1);

  REQUIRE(termos({"cut", "known.termos", "--trace", "run.mcap", "-o", "case.test"}).status == 0);
  CHECK(read("case.test").starts_with("scenarios reply.termos\nscenarios known.termos\n"));
  CHECK(termos({"test", "case.test"}).status == 0);

  folder.write("nodes.termos", "param Broken = \"car\"");
  folder.write("known.termos", "use \"nodes.termos\"\nwaive reply where a = Broken \"ticket 1\"");
  const Finished waived = termos(again);
  CHECK_MESSAGE(waived.status == 0, waived.err);
  CHECK_CONTAINS(waived.out, "1 fail waived by \"ticket 1\"");
}

TEST_CASE_FIXTURE(RecordedRun, "a recording's flags that go unused get a warning") {
  REQUIRE(record({"--strict-end", "--range", "60"}) == 0);  // The trace has no positions, so nothing is linked.
  for (Words words : {Words{"replay"}, {"explain"}, {"report", "-o", "-"}, {"cut", "--verdict", "pass", "-o", "-"}}) {
    words.insert(words.end(), {"reply.termos", "--trace", "run.mcap"});
    const Finished done = termos(words);
    CHECK(done.status == 0);
    CHECK_CONTAINS(done.err, "run.mcap: its run had --set T=500ms --strict-end --range 60, which is not used");
  }
  CHECK_CONTAINS(termos({"convert", "run.mcap", "-o", "run.jsonl"}).err, "which the output does not keep");
  for (const Words& words :
       {Words{"replay", "--trace", "run.mcap"},
        {"convert", "run.mcap", "-o", "copy.mcap"},
        {"replay", "reply.termos", "--trace", "run.mcap", "--set", "T=2s", "--strict-end", "--range", "9"}}) {
    CHECK(termos(words).err.find("its run had") == std::string::npos);
  }
}

}  // namespace
}  // namespace termos::testing
