#include <arpa/inet.h>
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <deque>
#include <filesystem>
#include <set>

#include "support/process.h"

namespace termos::testing {
namespace {

const std::string kReplyFile = sourcePath("tests/conformance/cases/ns3-loop/scenario.termos");
const std::string kTrace = sourcePath("tests/conformance/cases/ns3-loop/trace.jsonl");

/// A client that sends its request and reads only when told to.
class Connection {
 public:
  Connection(int port, const std::string& request) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_in address{AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
    REQUIRE(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
    REQUIRE(write(socket_, request.data(), request.size()) == std::ssize(request));
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { close(socket_); }

  std::string answer() const {
    std::string all;
    std::array<char, 4096> bytes{};
    for (ssize_t count = 0; (count = read(socket_, bytes.data(), bytes.size())) > 0;) all.append(bytes.data(), count);
    return all;
  }

 private:
  int socket_;
};

std::string requestFor(const std::string& line, const std::string& host = "localhost", const std::string& more = "") {
  return fmt::format("{} HTTP/1.1\r\nHost: {}\r\n{}\r\n", line, host, more);
}

std::string get(int port, const std::string& path) {
  const std::string answer = Connection(port, requestFor("GET " + path)).answer();
  return answer.substr(answer.find("\r\n\r\n") + 4);
}

int portOf(Process& monitor) {
  const std::string opening = "the page is at http://127.0.0.1:";
  monitor.awaitErr(opening);
  return std::stoi(monitor.err().substr(monitor.err().find(opening) + opening.size()));
}

TEST_CASE("the page checks the Host header and only reads") {
  Process monitor({program(), "replay", kReplyFile, "--trace", kTrace, "--ui", "--quiet"});
  const int port = portOf(monitor);
  const auto status = [&](const std::string& request) { return Connection(port, request).answer().substr(9, 3); };
  CHECK(status(requestFor("GET /", fmt::format("127.0.0.1:{}", port))) == "200");
  CHECK(status(requestFor("GET /", "[::1]:8080")) == "200");
  CHECK(status(requestFor("GET /state", "other.example")) == "403");
  CHECK(status(requestFor("GET /state", "127.0.0.1.example")) == "403");
  CHECK(status("GET /state HTTP/1.0\r\n\r\n") == "403");
  CHECK(status(requestFor("POST /state")) == "405");
  CHECK(status(requestFor("GET /frame?t=soon")) == "400");
  CHECK(status(requestFor("GET /verdict?id=99999")) == "404");
  CHECK(status(requestFor("GET /facts")) == "400");
  CHECK(
      Connection(port, requestFor("GET /", "localhost", "Range: bytes=9999999-\r\n")).answer().ends_with("</html>\n"));

  const Finished second = runTermos({"replay", kReplyFile, "--trace", kTrace, "--ui-address", std::to_string(port)});
  CHECK(second.status == 2);
  CHECK_CONTAINS(second.err, "the port is taken");
}

TEST_CASE("every answer names its run, and no two runs have one name") {
  std::set<std::string> runs;
  for (int time = 0; time < 2; ++time) {
    Process monitor({program(), "replay", kReplyFile, "--trace", kTrace, "--ui"});
    const int port = portOf(monitor);
    monitor.awaitErr("still serving");
    const std::string name = query(get(port, "/state"), ".run");
    runs.insert(name);
    for (const char* path : {"/frame?t=1", "/verdict?id=1", "/facts?t=1", "/events?t=1&from=0&to=1"}) {
      CHECK(query(get(port, path), ".run") == name);
    }
    CHECK_CONTAINS(Connection(port, requestFor("GET /events?t=1")).answer(), "Termos-Run: " + name);
  }
  CHECK(runs.size() == 2);
}

TEST_CASE("an alert says which of the awaited steps were alternatives") {
  const TemporaryFolder folder;
  const std::string rules = folder.write("r.termos", R"(scenario s { roles a  a does go  assert within 1s {
    par { either { a does w } or { a does x } } and { a does y } } })");
  const Finished finished =
      runTermos({"replay", rules, "--trace", "-"}, R"({"t":1,"event":"action","node":1,"name":"go"}
{"t":9,"event":"tick"}
)");
  CHECK_CONTAINS(finished.out + finished.err,
                 "  expected  (`a does w` (r.termos:2)\n"
                 "  or        `a does x` (r.termos:2))\n"
                 "  and       `a does y` (r.termos:2)\n");
}

TEST_CASE("twenty tabs and stalled clients change no verdict") {
  Process monitor({program(), "replay", kReplyFile, "--trace", "-", "--ui", "--verdicts", "-"});
  const int port = portOf(monitor);
  std::deque<Connection> stalled;
  for (const std::string& request : {std::string(), std::string("GET /sta"), requestFor("GET /")}) {
    stalled.emplace_back(port, request);
  }
  const std::string trace = readFile(kTrace);
  for (std::size_t at = 0; at < trace.size(); at += trace.size() / 5) {
    std::deque<Connection> tabs;
    for (int tab = 0; tab < 20; ++tab)
      tabs.emplace_back(port, requestFor(tab % 2 == 0 ? "GET /state" : "GET /verdict?id=1"));
    monitor.write(trace.substr(at, trace.size() / 5));
    for (const Connection& tab : tabs) CHECK(tab.answer().starts_with("HTTP/1.1"));
  }
  monitor.closeInput();
  monitor.awaitErr("still serving");
  CHECK(query(get(port, "/state"), "[.ended, .tallies[0].fail, ([.timeline[].count] | add)]") == "[true,61,61]");
  monitor.signal(SIGINT);
  const Finished finished = monitor.wait();
  CHECK(finished.status == 1);
  CHECK(finished.out == runTermos({"replay", kReplyFile, "--trace", kTrace, "--verdicts", "-"}).out);
}

TEST_CASE("the command that the page offers cuts out a small trace with the same verdict") {
  const TemporaryFolder folder;
  const std::string recording = folder / "it's a run.mcap";
  REQUIRE(runTermos({"convert", kTrace, "-o", recording}).status == 0);
  Process monitor({program(), "replay", kReplyFile, "--trace", recording, "--ui"});
  const int port = portOf(monitor);
  monitor.awaitErr("still serving");
  const std::string id = query(get(port, "/state"), R"([.verdicts[] | select(.outcome == "fail")][40].id)");
  const std::string analysis = get(port, "/verdict?id=" + id);

  const std::string programs = std::filesystem::path(program()).parent_path();
  const Finished cut = run({"/bin/sh", "-c", query(analysis, ".cut")}, "", {folder.path(), {"PATH=" + programs}});
  REQUIRE_MESSAGE(cut.status == 0, cut.err);
  CHECK(readFile(folder / "case.jsonl").size() < readFile(kTrace).size() / 10);
  const Finished replayed = runTermos({"replay", kReplyFile, "--trace", folder / "case.jsonl", "--verdicts", "-"});
  CHECK(replayed.status == 1);
  CHECK_CONTAINS(replayed.out, query(analysis, ".line") + '\n');
}

TEST_CASE("cut says when there is nothing to cut, and writes nothing") {
  const TemporaryFolder folder;
  const auto refusal = [&](Words words) {
    words.insert(words.begin(), {"cut", kReplyFile, "-o", folder / "case.jsonl"});
    const Finished finished = runTermos(words);
    CHECK(finished.status == 2);
    CHECK(!std::filesystem::exists(folder / "case.jsonl"));
    return finished.err;
  };
  CHECK_CONTAINS(refusal({"--trace", kTrace, "--at", "0.5"}), "no fail verdict fits; the first is loop_free at t=");
  CHECK_CONTAINS(refusal({"--trace", kTrace, "--verdict", "error"}), "gives no error verdict");
  CHECK_CONTAINS(refusal({"--trace", kTrace, "--role", "nobody=1"}), "no scenario has a role 'nobody'");
  CHECK_CONTAINS(refusal({"--trace", "-"}), "must be a file and not a pipe");
}

TEST_CASE("a report is written of a pipe, and never over its trace") {
  const Finished piped =
      runTermos({"report", kReplyFile, "--trace", "-", "-o", "-", "--max-analyses", "2"}, readFile(kTrace));
  CHECK(piped.status == 1);
  CHECK(piped.out.starts_with("<!doctype html>"));
  CHECK_CONTAINS(piped.out, R"("trouble":"")");

  const TemporaryFolder folder;
  const std::string trace = folder.write("run.jsonl", readFile(kTrace));
  CHECK(runTermos({"report", kReplyFile, "--trace", trace, "-o", trace}).status == 2);
  CHECK((readFile(trace) == readFile(kTrace)));
}

}  // namespace
}  // namespace termos::testing
