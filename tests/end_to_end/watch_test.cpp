// `watch` with real processes: sources that end, die, freeze and misbehave, and what the recording then holds.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <csignal>
#include <filesystem>

#include "support/process.h"
#include "support/relay.h"

namespace termos::testing {
namespace {

constexpr std::string_view kRules = R"(param T = 2s
scenario reply { roles a
  a does ask
  assert within T { a does answer } })";

std::string act(double time, std::string_view name, std::string_view node = "n") {
  return fmt::format(R"({{"t":{},"event":"action","node":"{}","name":"{}"}})", time, node, name) + "\n";
}

bool isRunning(const std::string& id) {
  try {
    return !contains(readFile("/proc/" + splitLines(id).at(0) + "/stat"), ") Z ");
  } catch (const std::exception&) {
    return false;
  }
}

struct WatchTest {
  TemporaryFolder folder;
  std::string rules = folder.write("rules.termos", kRules);
  std::string recording = folder / "run.mcap";
  std::string good = folder.write("good.jsonl", act(1, "ask") + act(2, "answer"));
  std::string bad = folder.write("bad.jsonl", act(1, "ask") + act(9, "answer"));
  std::optional<Process> monitor;
  std::string endpoint;

  Words watch(const Words& more) const {
    Words words = {program(), "watch", rules, "--verdicts", "-", "--record", recording};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }
  /// The script finds termos in $0, and the two traces in $1 and $2.
  Words launch(const std::string& script, Words flags = {}) const {
    flags.insert(flags.end(), {"--", "sh", "-c", script, program(), good, bad});
    return watch(flags);
  }

  void listen(Words flags = {}) {
    flags.insert(flags.end(), {"--listen", "tcp://127.0.0.1:*"});
    monitor.emplace(watch(flags));
    monitor->awaitErr("listening at ");
    const std::string err = monitor->err();
    endpoint = splitLines(err.substr(err.find("tcp://"))).at(0);
  }
  Words publish(const std::string& name, const std::string& file = "-") const {
    return {program(), "publish", file, "--to", endpoint, "--name", name};
  }

  /// The run ended with this status and these words, and its recording alone repeats it.
  void check(const Finished& live, int status, std::string_view words) const {
    CHECK_MESSAGE(live.status == status, live.err);
    CHECK_CONTAINS(live.err + live.out, words);
    const Finished again = runTermos({"replay", "--trace", recording, "--verdicts", "-"});
    CHECK_MESSAGE(again.status == status, again.err);
    CHECK(again.out == live.out);
  }
};

TEST_CASE_FIXTURE(WatchTest, "a launched source is checked and recorded, and its output keeps out of the verdicts") {
  const Finished live = run(launch(R"(echo chatter; "$0" publish "$2" --name sim)", {"--set", "T=3s", "--strict-end"}));
  check(live, 1, R"("verdict":"fail","reason":"deadline","start":1,"t":4)");
  CHECK_CONTAINS(live.err, "chatter");
  const Finished info = runTermos({"info", recording, "--scenarios"});
  CHECK(info.status == 0);
  for (const char* row : {"source      sim", "events      2, at 1 node", "time        1 s to 9 s", "parameter   T=3s",
                          "option      --strict-end", "exit status 1", "assert within T"}) {
    CHECK_CONTAINS(info.out, row);
  }
}

TEST_CASE_FIXTURE(WatchTest, "a run is clean only if its command joins and exits with 0") {
  SUBCASE("it does") { check(run(launch(R"("$0" publish "$1")")), 0, R"("verdict":"pass")"); }
  SUBCASE("it fails well after its source has ended") {
    check(run(launch(R"("$0" publish "$1"; sleep 0.7; exit 4)")), 3, "the command exited with status 4");
  }
  SUBCASE("it crashes") { check(run(launch("kill -KILL $$")), 3, "ended by signal 9"); }
  SUBCASE("it fails, and leaves a source behind") {
    check(run(launch(R"(sleep 600 | "$0" publish - & sleep 0.3; exit 5)")), 3, "the command exited with status 5");
  }
  SUBCASE("it never joins") { check(run(launch("true")), 3, "never joined"); }
  SUBCASE("a sibling never joins") { check(run(launch(R"("$0" publish "$1" --sibling ns3)")), 3, "ns3 never joined"); }
  SUBCASE("a second source comes too late") {
    check(run(launch(R"("$0" publish "$1"; "$0" publish "$2"; true)")), 3, "refused source bad.jsonl");
  }
  SUBCASE("one of its two sources has no events") {
    const std::string script = R"("$0" publish "$1"; false | "$0" publish - --name mute; true)";
    check(run(launch(script, {"--sources", "2"})), 3, "doubt: source mute had no events");
  }
  SUBCASE("its source goes back in time") {
    folder.write("good.jsonl", act(1, "ask") + act(2, "answer") + act(3, "other") + act(1, "ask"));
    check(run(launch(R"("$0" publish "$1"; true)")), 3, "source good.jsonl was lost");
  }
  SUBCASE("it does not exist") {
    const Finished live = run(watch({"--", folder / "no-such-sim"}));
    CHECK(live.status == 2);
    CHECK_CONTAINS(live.err, "cannot start");
    CHECK(!std::filesystem::exists(recording));
  }
}

TEST_CASE_FIXTURE(WatchTest, "a recording keeps the kind of each doubt") {
  const std::string summary = folder / "summary";
  CHECK(run(launch("exit 4", {"--summary", summary})).status == 3);
  CHECK(query(readFile(summary), ".doubt_kinds") == R"(["command_failed","source_missing","no_events"])");
  CHECK(runTermos({"replay", "--trace", recording, "--summary", "-"}).out == readFile(summary));
}

TEST_CASE_FIXTURE(WatchTest, "nothing that a command started is left running") {
  const std::string child = folder / "child";
  const std::string script = fmt::format(R"((setsid sleep 600 & echo $! >{}); "$0" publish "$2"; sleep 600)", child);
  SUBCASE("after --fail-fast") { check(run(launch(script, {"--fail-fast"})), 1, "deadline"); }
  SUBCASE("after Ctrl-C, even if it ignores SIGTERM") {
    folder.write("bad.jsonl", readFile(good));
    Process live(launch("trap '' TERM; " + script));
    live.awaitOut("pass");
    live.signal(SIGINT);
    check(live.wait(), 3, "interrupted");
    CHECK(runTermos({"info", recording}).status == 0);
  }
  CHECK(!isRunning(readFile(child)));
}

TEST_CASE_FIXTURE(WatchTest, "an alert arrives while its source is open, and survives kill -9 of the monitor") {
  listen();
  Words words = publish("sim");
  words.insert(words.end(), {"--timeout", "1"});
  Process source(words);
  source.write(act(1, "ask") + act(4, "other") + act(5, "other"));
  monitor->awaitOut("deadline");
  const Words replay = {"replay", "--trace", recording, "--verdicts", "-"};
  monitor->await([&] { return contains(runTermos(replay).out, "deadline"); }, "the recording");
  monitor->signal(SIGKILL);
  const Finished again = runTermos(replay);
  CHECK(again.status == 1);
  CHECK(again.out == monitor->wait().out);
  CHECK_CONTAINS(again.err, "the recording is cut short");
  CHECK(runTermos({"info", recording}).status == 3);
  const Finished orphan = source.wait();
  CHECK(orphan.status == 2);
  CHECK_CONTAINS(orphan.err, "is gone, and did not come back within 1 s");
}

TEST_CASE_FIXTURE(WatchTest, "two processes in lock step") {
  listen({"--sources", "2"});
  Process asker(publish("asker"));
  Process answerer(publish("answerer"));
  for (int step = 10; step < 60; step += 10) {
    asker.write(act(step, "ask") + act(step + 2, "other") + act(step + 3, "other"));
    answerer.write(act(step + 1, "answer") + act(step + 2, "other") + act(step + 3, "other"));
    monitor->awaitOut(fmt::format(R"("verdict":"pass","reason":"done","start":{})", step));
  }
  asker.closeInput();
  answerer.closeInput();
  check(monitor->wait(), 0, "pass");
  CHECK(asker.wait().status == 0);
}

TEST_CASE_FIXTURE(WatchTest, "no deadline fires on time that a killed or frozen source never vouched for") {
  int signal = SIGKILL;
  std::string why = "it disconnected, and did not resume within 5 s";
  SUBCASE("killed") { listen({"--sources", "2"}); }
  SUBCASE("frozen") {
    listen({"--sources", "2", "--source-timeout", "3"});
    signal = SIGSTOP;
    why = "it was silent for 3 s (--source-timeout)";
  }
  Process doomed(publish("doomed"));
  doomed.write(act(0, "ask", "m") + act(2, "answer", "m") + act(2.5, "other"));
  CHECK(run(publish("whole", bad)).status == 0);
  monitor->awaitOut("pass");
  doomed.signal(signal);
  const Finished live = monitor->wait();
  check(live, 3, why);
  CHECK_CONTAINS(live.err, "source doomed was lost");
  CHECK_CONTAINS(live.out, R"("verdict":"pending")");
  CHECK(!contains(live.out, "fail"));
}

TEST_CASE_FIXTURE(WatchTest, "a second source of one name is refused, and the first goes on untrusted") {
  listen({"--sources", "2"});
  CHECK(run(publish("sim", good)).status == 0);
  const Finished twin = run(publish("sim", bad));
  CHECK(twin.status == 2);
  CHECK_CONTAINS(twin.err, "a source of that name has already joined");
  CHECK(run(publish("other"), act(2, "other")).status == 0);
  check(monitor->wait(), 3, "doubt: refused source sim");
}

TEST_CASE_FIXTURE(WatchTest, "a source that ends early marks later verdicts, unless the run stops there") {
  folder.write("good.jsonl", act(1.5, "other"));
  const std::string script = R"("$0" publish "$2"; "$0" publish "$1" --name brief)";
  SUBCASE("marked") {
    const Finished live = run(launch(script, {"--sources", "2"}));
    check(live, 1, "source brief ended at 1.5 s");
    CHECK_CONTAINS(live.out, "brief");
  }
  SUBCASE("stopped") {
    check(run(launch(script, {"--sources", "2", "--until-first-end"})), 0, R"("verdict":"pending")");
  }
}

TEST_CASE_FIXTURE(WatchTest, "dropped connections change no verdict") {
  std::string trace;
  for (int i = 0; i < 20'000; ++i) trace += act(3 * i, "ask") + act(3 * i + 1, i % 1000 == 0 ? "other" : "answer");
  folder.write("bad.jsonl", trace);
  listen();
  const Relay relay(endpoint, 300'000);
  endpoint = relay.endpoint();
  CHECK(run(publish("sim", bad)).status == 0);
  CHECK(relay.drops() >= 2);
  const Finished live = monitor->wait();
  check(live, 1, "source sim resumed");
  CHECK(live.out == runTermos({"replay", rules, "--trace", bad, "--verdicts", "-"}).out);
}

TEST_CASE_FIXTURE(WatchTest, "a recording is not overwritten unasked") {
  folder.write("run.mcap", "precious");
  const Finished refused = run(launch(R"("$0" publish "$1")"));
  CHECK(refused.status == 2);
  CHECK_CONTAINS(refused.err, "--overwrite");
  CHECK(readFile(recording) == "precious");
  check(run(launch(R"("$0" publish "$1")", {"--overwrite"})), 0, "pass");
}

TEST_CASE_FIXTURE(WatchTest, "a recording that outgrows its room ends the run while the source is still open") {
  std::string trace;
  for (int i = 0; i < 100'000; ++i) trace += act(i, "other", std::to_string(i));
  folder.write("good.jsonl", trace);
  Words words = launch(R"({ cat "$1"; sleep 600; } | "$0" publish -)");
  words.insert(words.begin(), {"prlimit", "--fsize=20000"});
  const Finished live = run(words);
  CHECK(live.status == 2);
  CHECK_CONTAINS(live.err, "run.mcap: cannot write the recording: File too large");
}

TEST_CASE_FIXTURE(WatchTest, "the default endpoint is local, and any other address needs keys or leave") {
  // In a network of its own, where the port is free and no address leads anywhere.
  const auto isolated = [&](const std::string& script) {
    return run({"unshare", "-rn", "sh", "-c", "ip link set lo up; " + script, program(), rules, good}, "",
               {.folder = folder.path()});
  };
  const Finished local = isolated(R"("$0" publish "$2" & "$0" watch "$1")");
  CHECK(local.status == 0);
  CHECK_CONTAINS(local.err, "listening at tcp://127.0.0.1:5757");

  const std::string open = R"("$0" watch "$1" --listen tcp://0.0.0.0:5757 )";
  const Finished refused = isolated(open);
  CHECK(refused.status == 2);
  CHECK_CONTAINS(refused.err, "--insecure");
  CHECK(isolated(R"("$0" publish "$2" & )" + open + "--insecure").status == 0);
  const std::string keyed =
      R"("$0" keys monitor; "$0" keys sim; "$0" publish "$2" --key sim.key --monitor-key monitor.pub & )";
  CHECK(isolated(keyed + open + "--key monitor.key --admit sim.pub").status == 0);
  using std::filesystem::perms;
  CHECK(std::filesystem::status(folder / "sim.key").permissions() == (perms::owner_read | perms::owner_write));
}

}  // namespace
}  // namespace termos::testing
