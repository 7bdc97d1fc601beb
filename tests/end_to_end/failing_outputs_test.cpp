// Closed streams, broken pipes and full disks.

#include <doctest/doctest.h>

#include "reply_example.h"

namespace termos::testing {
namespace {

struct FailingOutputs : ReplyExample {
  FailingOutputs() {
    folder.write("good.jsonl", kAnswered);
    folder.write("late.jsonl", kLate);
  }

  Finished shell(const std::string& script, Words before = {}) const {
    before.insert(before.end(), {"bash", "-c", script});
    return run(
        before, {},
        {.folder = folder.path(), .environment = {std::string("PATH=" TERMOS_BIN_DIR ":") + std::getenv("PATH")}});
  }
};

TEST_CASE_FIXTURE(FailingOutputs, "no file takes the place of a closed standard stream") {
  const std::string verdicts = replay(kLate, {"--verdicts", "-"}).out;
  for (const std::string command :
       {"replay reply.termos --trace late.jsonl --verdicts out --summary summary",
        "watch reply.termos --verdicts out --summary summary -- termos publish late.jsonl"}) {
    for (const auto& [closing, status] : {std::pair(">&-", 2), {"2>&-", 1}, {"<&-", 1}, {"<&- >&- 2>&-", 2}}) {
      CHECK(shell("termos " + command + " " + closing).status == status);
      CHECK(read("out") == verdicts);
      CHECK(query(read("summary"), ".exit") == std::to_string(status));
    }
  }
  CHECK(shell("termos replay reply.termos --trace late.jsonl --quiet >&-").status == 1);
  CHECK_CONTAINS(shell("termos replay reply.termos --trace - --verdicts out <&-").err, "standard input: cannot read");
  CHECK_CONTAINS(shell("termos convert late.jsonl -o - >&-").err, "standard output: cannot write");
}

TEST_CASE_FIXTURE(FailingOutputs, "a broken pipe ends a run whose input stays open") {
  for (const std::string command :
       {"replay reply.termos --trace -", "replay reply.termos --trace - --quiet --verdicts -",
        "replay reply.termos --trace - --quiet --junit -", "matches reply.termos --trace -", "convert - -o -",
        "watch reply.termos -- sleep 600"}) {
    const Finished done = shell("rm -f input; mkfifo input; exec 3<>input; cat late.jsonl >&3; termos " + command +
                                " <input | sleep 0.3; exit ${PIPESTATUS[0]}");
    CHECK_MESSAGE(done.status == 2, command);
    CHECK_CONTAINS(done.err, "standard output: cannot write: Broken pipe");
  }
}

TEST_CASE_FIXTURE(FailingOutputs, "on a full disk a command keeps the file that it would replace") {
  REQUIRE(termos({"export", "reply.termos", "-o", "reply.uml"}).status == 0);
  const std::string script = R"(mkdir disk; mount -t tmpfs -o size=64k none disk
    cp termos.profile.uml disk
    for type in html jsonl mcap svg uml termos 1; do echo old >disk/old.$type; done
    cat /dev/zero >disk/filler 2>/dev/null
    before=$(ls disk)
    while read -r command; do
      termos $command 2>&1 >/dev/null | grep -q 'disk/old.*No space left' || echo "no complaint: $command"
    done <<END
      report reply.termos --trace late.jsonl -o disk/old.html
      cut reply.termos --trace late.jsonl -o disk/old.jsonl
      convert late.jsonl -o disk/old.jsonl
      convert late.jsonl -o disk/old.mcap --overwrite
      draw reply.termos --view sequence -o disk/old.svg
      export reply.termos -o disk/old.uml --overwrite
      import reply.uml -o disk/old.termos --overwrite
      generate man -o disk/old.1
END
    [[ $(ls disk) == "$before" ]] || ls disk
    sort -u disk/old.*)";
  const Finished done = shell(script, {"unshare", "--map-root-user", "--mount"});
  CHECK_MESSAGE(done.out == "old\n", done.err);
}

TEST_CASE_FIXTURE(FailingOutputs, "a replaced file keeps its permissions and links to it, and a pipe is written to") {
  const Finished done = shell(R"(echo old >page.html; chmod 640 page.html; ln -s page.html link.html; mkfifo pipe
    termos report reply.termos --trace good.jsonl -qo link.html
    termos report reply.termos --trace good.jsonl -qo pipe &
    stat -c %a page.html; readlink link.html; head -n 1 page.html; tail -n 1 pipe)");
  CHECK(done.out == "640\npage.html\n<!doctype html>\n</html>\n");
}

TEST_CASE_FIXTURE(FailingOutputs, "when one late output fails, all the others give the true exit status") {
  const std::string watch = "termos watch reply.termos --record run.mcap ";
  const std::string simulator = " -- termos publish good.jsonl";
  std::string command;
  SUBCASE("the summary") { command = watch + "--summary /dev/full --junit junit" + simulator; }
  SUBCASE("the JUnit report") { command = watch + "--summary summary --junit /dev/full" + simulator; }
  SUBCASE("the table") { command = watch + "--summary summary --junit junit" + simulator + " >/dev/full"; }
  CHECK(shell(command).status == 2);
  CHECK_CONTAINS(termos({"info", "run.mcap"}).out, "exit status 2");
  if (contains(command, "--summary summary")) CHECK(query(read("summary"), ".exit") == "2");
  if (contains(command, "--junit junit")) CHECK_CONTAINS(read("junit"), "No space left");
}

TEST_CASE_FIXTURE(FailingOutputs, "a recording whose last bytes don't fit leaves no clean summary") {
  const std::string watch =
      "termos watch reply.termos -q --record run.mcap --overwrite --summary summary -- termos publish good.jsonl";
  const Finished done = shell(watch + "; prlimit --fsize=$(($(stat -c %s run.mcap) - 100)) " + watch);
  CHECK(done.status == 2);
  CHECK(query(read("summary"), ".exit") == "2");
}

}  // namespace
}  // namespace termos::testing
