// What the lab needs of the host and leaves on it, and when it does not trust its own run.

#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "lab_runs.h"

namespace termos::testing {
namespace {

/// How many processes have this text in their command lines.
std::size_t processesWith(const std::string& mark) {
  std::size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    std::string words;
    std::getline(std::ifstream(entry.path() / "cmdline"), words, '\n');
    count += contains(words, mark) ? 1 : 0;
  }
  return count;
}

/// Its daemons ignore signals and start children in sessions of their own. All have the folder in their command lines.
const std::string kStubborn = R"(
  nodes = 2
  program = "stubborn"
  duration = 600
  [programs.stubborn]
  events = "jsonl"
  daemons = [["sh", "stay.sh", "{here}"]]
  files."stay.sh" = '''
    trap '' TERM HUP INT
    ip route add default dev {interface}
    setsid sh -c 'while sleep 1; do :; done' "$1" &
    echo '{"event":"action","name":"up{id}"}'
    wait
  '''
)";

TEST_CASE_FIXTURE(LabFolder, "nothing outlives the lab however it ends and its host's network is untouched") {
  // A network namespace stands for the host, so that nothing else changes it meanwhile.
  const std::string script = R"sh(
    show() { ip address; ip route show table all; cat /proc/sys/net/ipv[46]/conf/all/forwarding; }
    before=$(show)
    "$@" | { grep -q up2 && [[ $before == "$(show)" ]] && echo same; }
  )sh";
  Words onHost = labCommand(write(kStubborn), {"-o", "-"});
  onHost.insert(onHost.begin(), {"unshare", "--map-root-user", "--net", "bash", "-c", script, "script"});
  const Finished seen = run(onHost);
  CHECK_MESSAGE(seen.out == "same\n", seen.err);

  for (const int signal : {SIGKILL, SIGINT}) {
    Process lab(labCommand(write(kStubborn), {"-o", "-"}));
    lab.awaitOut("up1");
    lab.awaitOut("up2");
    CHECK(processesWith(folder.path()) >= 1 + 1 + 2 * 3);  // the lab, the nursery, and each node's init and two shells
    lab.signal(signal);
    CHECK(lab.wait().status == (signal == SIGKILL ? 128 + SIGKILL : 3));
    for (int wait = 0; signal == SIGKILL && wait < 1000 && processesWith(folder.path()) > 0; ++wait) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    CHECK(processesWith(folder.path()) == 0);
  }
}

TEST_CASE("the lab needs no root") {
  Words command =
      labCommand("babel/lost-request.toml", {"--set", "daemon=babeld,bird,frr", "--set", "duration=600", "-o", "-"});
  const TemporaryFolder copy;
  if (geteuid() == 0) {
    // As nobody, who may not reach the build folder, and with a /dev/net/tun as open as udev makes it.
    const std::string script = R"(
      mkdir "$1/bin" "$1/share" "$1/share/termos"; cp "$2" "$1/bin"
      cp -rL "${2%/*}"/../share/termos/{lab,scenarios} "$1/share/termos"; chmod -R a+rX "$1"; cd "$1"; shift 2
      mount -t tmpfs none /dev/net; mknod -m 666 /dev/net/tun c 10 200
      exec setpriv --reuid 65534 --regid 65534 --clear-groups bin/termos-lab "$@"
    )";
    command.insert(command.begin(), {"unshare", "--mount", "bash", "-ec", script, "script", copy.path()});
  }
  Process lab(command);
  for (const std::string node : {"1", "2", "3"}) lab.awaitOut(R"("event":"put","node":)" + node);
  CHECK(lab.running());
}

TEST_CASE_FIXTURE(LabFolder, "the lab says what the system lacks") {
  const auto after = [&](const std::string& script) {
    return run({"unshare", "--map-root-user", "--mount", "sh", "-ec", script + R"(; exec "$@")", "script",
                program("termos-lab"), write(kIdle + "nodes = 1"), "-o", "-"});
  };
  const Finished noNamespaces = after("echo 0 >/proc/sys/user/max_user_namespaces");  // of that user namespace alone
  CHECK(noNamespaces.status == 2);
  CHECK_CONTAINS(noNamespaces.err, "The lab needs user namespaces for its nodes. As root, run `sysctl user.max_user_");
  const Finished noTun = after("mount -t tmpfs none /dev/net");
  CHECK(noTun.status == 2);
  CHECK_CONTAINS(noTun.err, "cannot open /dev/net/tun");
}

TEST_CASE_FIXTURE(LabFolder, "a daemon that dies or a wrong event makes the run untrusted") {
  const auto running = [&](const std::string& commands) {
    const std::string file =
        write("nodes = 1\nprogram = 'p'\nduration = 600\n[programs.p]\nevents = 'jsonl'\n" + commands);
    const Finished finished = run(watching({"routing"}, labCommand(file)));
    CHECK(finished.status == 3);
    return finished.err;
  };
  CHECK_CONTAINS(running("daemons = [['sh', '-c', 'echo out of cheese; kill -KILL $$']]"),
                 "node 1: sh was ended by signal 9 (Killed); the node's last output: out of cheese");
  CHECK_CONTAINS(running("daemons = [['true']]"), "a daemon must keep running");
  CHECK_CONTAINS(running("tasks = [['false']]"), "false exited with status 1");
  CHECK_CONTAINS(running("setup = [['false']]"), "false exited with status 1");
  CHECK_CONTAINS(running(R"(tasks = [['echo', '{"event":"leave"}']])"), "node 1 printed a wrong event");
}

TEST_CASE_FIXTURE(LabFolder, "a hub that falls behind ends the run before any deadline passes in the gap") {
  Process lab(labCommand(write(kStubborn), {"--set", "max_lag=2", "-o", "-"}));
  lab.awaitOut("up2");
  lab.signal(SIGSTOP);
  std::this_thread::sleep_for(std::chrono::milliseconds(2500));
  lab.signal(SIGCONT);
  const Finished finished = lab.wait();
  CHECK(finished.status == 3);
  CHECK_CONTAINS(finished.err, "behind the clock, and max_lag is 2 s");
  const Events events = eventsIn(finished.out);
  CHECK(events.back()["t"].get<double>() < like(events, R"({"name":"up2"})").at(0)["t"].get<double>() + 2);
}

TEST_CASE_FIXTURE(LabFolder, "kept files are not overwritten unasked and never by their own replay") {
  const std::string file = kIdle + "nodes = 1\nduration = 0.01";
  succeed(file, {"--keep", folder / "kept"});
  const std::string schedule = readFile(folder / "kept/schedule.jsonl");
  CHECK(attempt(file, {"--keep", folder / "kept", "--set", "nodes=2"}).status == 2);
  CHECK(attempt(file, {"--keep", folder / "kept", "--overwrite", "--play", folder / "kept/schedule.jsonl"}).status ==
        2);
  CHECK(readFile(folder / "kept/schedule.jsonl") == schedule);
  succeed(file, {"--keep", folder / "kept", "--overwrite", "--set", "nodes=2"});
  CHECK_CONTAINS(readFile(folder / "kept/schedule.jsonl"), R"("node":2)");
}

}  // namespace
}  // namespace termos::testing
