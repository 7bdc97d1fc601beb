#include "study.h"

namespace termos::testing {
namespace {

/// Runs a shell script beside a real Slurm, whose arrays hold five tasks at most.
Finished besideSlurm(const Study& study, const std::string& script) {
  return run({sourcePath("tests/campaign/with_slurm"), "cluster", "bash", "-c", script}, {}, study.within());
}

TEST_CASE("Slurm gives the same results as this machine") {
  const Study study;
  study.define(R"(["answered", "late", "crash", "it's $HOME"])", "[1, 2]", "slurm.array_size = 5");
  REQUIRE(study.campaign({"study.toml", "-o", "local"}).status == 1);
  const std::string shared = "100%j 'shared'";
  const Finished done = besideSlurm(study, "termos campaign study.toml --slurm -o \"" + shared + "\"");
  REQUIRE_MESSAGE(done.status == 1, done.err);
  CHECK_CONTAINS(done.err, "submitted 5 runs as Slurm job");
  CHECK_CONTAINS(done.err, "submitted 3 runs as Slurm job");
  CHECK_CONTAINS(study.read("cluster/slurmd.log"), "Launching batch job");
  CHECK(study.states(shared) == "clean clean violation violation crashed crashed violation violation");
  CHECK(study.starts() == 16);
  for (const std::string file : {"/results.json", "/results.csv", "/junit.xml", "/index.html"}) {
    CHECK(study.read(shared + file) == study.read("local" + file));
  }
}

TEST_CASE("on Slurm a campaign finds its jobs again and resumes after they are cancelled") {
  const Study study;
  study.define(R"("answered")", "[1, 3]");
  study.folder.write("hold", "");
  study.folder.write("refused.toml", study.read("study.toml") + "slurm.options = ['--partition=none']");
  const Finished done = besideSlurm(study, R"sh(
    await() { until "$@"; do sleep 0.05; done; }
    termos campaign refused.toml --slurm; echo "refused $?"
    termos campaign study.toml --slurm 2>first.log >/dev/null &
    await grep -qs 'seed=1: clean' first.log
    await grep -q 'answered 3' started
    kill $!; wait $!; echo "interrupted $?"
    termos campaign study.toml --slurm 2>second.log >/dev/null &
    await grep -qs 'submitted earlier' second.log
    rm hold
    scancel --name="$(cat study.campaign/slurm/job-name)"
    wait $!; echo "resumed $?")sh");
  CHECK_MESSAGE(done.out == "refused 2\ninterrupted 3\nresumed 0\n", done.err);
  CHECK_CONTAINS(done.err, "invalid partition");
  CHECK_CONTAINS(study.read("first.log"), "the jobs go on");
  CHECK_CONTAINS(study.read("second.log"), "submitted 1 run as");
  CHECK(study.starts() == 3);
}

}  // namespace
}  // namespace termos::testing
