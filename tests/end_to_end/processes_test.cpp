// The processes around a run: workers that a simulator forks, and orphans that it leaves.

#include <doctest/doctest.h>

#include "reply_example.h"

namespace termos::testing {
namespace {

Finished watchForking(const std::string& work, const std::string& onLoss = "stop") {
  const TemporaryFolder folder;
  const std::string rule =
      folder.write("rule.termos", "scenario reply { roles a  a does ask  assert within 2s { a does answer } }");
  return runTermos({"watch", rule, "--verdicts", "-", "--", FORKING_SIMULATOR, work}, {},
                   {.environment = {"TERMOS_ON_LOSS=" + onLoss}});
}

TEST_CASE("an event that a forked worker drops in silence gives a doubt and no false alarm") {
  for (const char* onLoss : {"stop", "continue"}) {
    for (const char* work : {"answer", "answer-last", "after-end"}) {
      const Finished done = watchForking(work, onLoss);
      CHECK_MESSAGE(done.status == 3, done.err);
      CHECK_CONTAINS(done.err, "make a Client in each process");
      CHECK(!contains(done.err, "the command"));
    }
  }
}

TEST_CASE("a forked worker may exit, end what it inherited, or make a client of its own") {
  for (const char* work : {"exit", "end", "abandon", "own"}) {
    const Finished done = watchForking(work);
    CHECK_MESSAGE(done.status == 0, done.err);
    CHECK_CONTAINS(done.out, R"("verdict":"pass")");
  }
}

TEST_CASE_FIXTURE(ReplyExample, "watch reaps the orphans that it adopts, while the command runs") {
  folder.write("trace.jsonl", kAnswered);
  const std::string script = R"(for i in 1 2 3 4 5; do (sleep 0.1 & echo $! >>orphans); done
    for id in $(cat orphans); do while [ -e /proc/$id ]; do sleep 0.05; done; done
    exec "$0" publish trace.jsonl)";
  CHECK(termos({"watch", "reply.termos", "--", "sh", "-c", script, program()}).status == 0);
  CHECK(splitLines(read("orphans")).size() == 5);
}

}  // namespace
}  // namespace termos::testing
