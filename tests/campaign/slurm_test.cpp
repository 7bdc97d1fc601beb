#include "study.h"

namespace termos::testing {
namespace {

/// Runs a shell script beside a real Slurm with two nodes of two processors, whose arrays hold five tasks at most.
Finished besideSlurm(const Study& study, const std::string& script, const std::string& clusters = "near") {
  const std::string await = R"(await() { until "$@"; do sleep 0.05; done; }; )";
  return run({sourcePath("tests/campaign/with_slurm"), "cluster", clusters, "bash", "-c", await + script}, {},
             study.within());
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
  for (const char* log : {"cluster/near1.log", "cluster/near2.log"})
    CHECK_CONTAINS(study.read(log), "Launching batch job");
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

TEST_CASE("a user's own defaults for Slurm's programs hide no job") {
  const Study study;
  study.define(R"(["answered", "late"])");
  const Finished done = besideSlurm(study, R"sh(
    export SQUEUE_USERS=nobody SQUEUE_PARTITION=other SQUEUE_STATES=PENDING SQUEUE_ACCOUNT=other SQUEUE_FORMAT2=jobid
    SBATCH_WAIT=1 termos campaign study.toml --slurm)sh");
  CHECK_MESSAGE(done.status == 1, done.err);
  CHECK(!contains(done.err, "waiting up to"));
  CHECK(study.states() == "clean violation");
}

TEST_CASE("jobs on another cluster are followed there, whatever the next command says") {
  const Study study;
  study.define(R"("answered")", "[3]");
  study.folder.write("hold", "");
  study.folder.write("far.toml", study.read("study.toml") + "slurm.options = ['--clusters=far']");
  const Finished done = besideSlurm(study, R"sh(
    termos campaign far.toml --slurm -o study.campaign 2>first.log >/dev/null &
    await grep -q 'answered 3' started
    kill $!; wait $!; echo "interrupted $?"
    SLURM_CLUSTERS=near termos campaign study.toml --slurm 2>second.log >/dev/null &
    await grep -qs -e 'submitted earlier' -e 'Slurm job' second.log
    rm hold
    $(grep -o 'scancel [^`]*' first.log)
    wait $!; echo "resumed $?"
    SBATCH_CLUSTERS=far termos campaign study.toml --slurm -o third 2>third.log >/dev/null; echo "third $?")sh",
                                    "near,far");
  CHECK_MESSAGE(done.out == "interrupted 3\nresumed 0\nthird 0\n", done.err);
  CHECK_CONTAINS(study.read("first.log"), "--clusters=far");
  CHECK_CONTAINS(study.read("second.log"), "submitted earlier");
  CHECK(!contains(study.read("third.log"), "waiting up to"));
  CHECK(study.starts() == 3);
}

TEST_CASE("a result that the file system shows late is waited for, but not for ever") {
  const Study study;
  study.define(R"("answered")", "[1, 2]", "slurm.result_wait = 4");
  // The nodes write to runs/, and the campaign sees another folder there, to which one of the results is then copied.
  const Finished done = besideSlurm(study, R"sh(
    mkdir -p view study.campaign/{runs,scenarios}; touch study.campaign/lock
    unshare --mount sh -c 'mount --bind view study.campaign/runs; exec termos campaign study.toml --slurm' 2>log &
    await grep -qs -e 'waiting up to' -e 'the results are' log
    cp -r study.campaign/runs/*seed=1 view
    wait $!)sh");
  CHECK(done.status == 3);
  CHECK_CONTAINS(study.read("log"), "waiting up to 4 s for the file system to show 2 results");
  CHECK_CONTAINS(study.read("log"), "Slurm ended 1 run without a result");
  CHECK(study.states() == "clean unfinished");
}

TEST_CASE("nothing is waited for once a whole array is cancelled") {
  const Study study;
  study.define(R"(["answered", "late", "crash"])", "[3]");
  study.folder.write("hold", "");
  const Finished done = besideSlurm(study, R"sh(
    termos campaign study.toml --slurm --jobs 1 &
    await test -s started
    scancel --name="$(cat study.campaign/slurm/job-name)"
    wait $!)sh");
  CHECK(done.status == 3);
  CHECK_CONTAINS(done.err, "Slurm ended 3 runs without a result");
  CHECK(!contains(done.err, "waiting up to"));
}

TEST_CASE("time that a job spends suspended counts neither towards the timeout nor as its end") {
  const Study study;
  study.define(R"("gated")", "[1]", "timeout = 5");
  const Finished done = besideSlurm(study, R"sh(
    termos campaign study.toml --slurm &
    await test -s started
    job=$(squeue --noheader --format=%A)
    scontrol suspend "$job"; sleep 6; touch open; scontrol resume "$job"
    wait $!)sh");
  CHECK_MESSAGE(done.status == 0, done.err);
  CHECK(!contains(done.err, "waiting up to"));
  CHECK(study.starts() == 1);
}

}  // namespace
}  // namespace termos::testing
