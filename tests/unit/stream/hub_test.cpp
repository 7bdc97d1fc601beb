#include "stream/hub.h"

#include <doctest/doctest.h>

#include "report/wording.h"
#include "support/files.h"
#include "support/sample_stream.h"
#include "wire/columns.h"

namespace termos::testing {
namespace {

using namespace std::chrono_literals;

/// A hub with a made-up network and clock. A source's connection has its name, unless told otherwise.
struct HubTest {
  struct Peer {
    bool connected = true;
    std::uint64_t sent = 0;
    std::uint64_t limit = 0;
    std::string stop;
  };

  Symbols symbols;
  LiveOptions options;
  std::map<std::string, Peer> peers;
  Drained drained;
  bool engineKeepsUp = true;
  Hub hub{options, symbols,
          [this](const std::string& to, std::string_view bytes) { return deliver(peers[to], bytes); }};

  static bool deliver(Peer& peer, std::string_view bytes) {
    wire::Verifier verifier;
    const wire::Frame& frame = *wire::openFrame(verifier, bytes);
    if (const auto* welcome = frame.body_as_Welcome()) peer = {true, welcome->received(), welcome->limit()};
    if (const auto* credit = frame.body_as_Credit()) peer.limit = credit->limit();
    if (const auto* stop = frame.body_as_Stop()) peer.stop = stop->reason()->str();
    return peer.connected;
  }

  void hello(const std::string& connection, const std::string& name, std::uint64_t session, const Lines& siblings = {},
             std::uint32_t version = wire::kProtocolVersion) {
    flatbuffers::FlatBufferBuilder out;
    const auto named = out.CreateVectorOfStrings(siblings);
    hub.receive(connection,
                wire::finishFrame(out, wire::CreateHello(out, version, out.CreateString(name), session, false, named)));
    pass(0ms);
  }
  void join(const std::string& name, const Lines& siblings = {}) { hello(name, name, 1, siblings); }

  /// `count` actions at a node that has the connection's name.
  void send(const std::string& connection, int second, bool end = false, int count = 1) {
    wire::Columns columns;
    columns.restart();
    const std::uint32_t node = columns.addNode(connection);
    const std::uint32_t name = columns.addName("act");
    while (count-- > 0) columns.addEvent(second * kSecond, wire::EventKind::Action, node, wire::kNone, name, {});
    flatbuffers::FlatBufferBuilder out;
    hub.receive(connection,
                wire::finishFrame(out, wire::CreateData(out, ++peers[connection].sent, columns.finish(out), end)));
    pass(0ms);
  }

  /// Sends while there is credit, up to `most` messages of 1000 events, and says how many.
  int flood(const std::string& connection, int second, int step, int most) {
    int count = 0;
    for (; count < most && peers[connection].sent < peers[connection].limit; ++count) {
      send(connection, second + count * step, false, 1000);
    }
    return count;
  }

  void pass(std::chrono::milliseconds time) {
    do {
      for (Batch batch; engineKeepsUp && hub.take(batch);) drained.add(batch, symbols);
      hub.advance(std::min(time, 10ms), engineKeepsUp);
      time -= 10ms;
    } while (time >= 0ms);
  }

  std::string doubt() const { return worded(hub.ending().doubts.at(0)).text; }
};

TEST_CASE_FIXTURE(HubTest, "time waits for named siblings, and an instant is ordered by source name") {
  join("z", {"b"});
  send("z", 1, true);
  pass(60s);
  CHECK(drained.lines.empty());
  CHECK(describeWait(hub.status()) == "waiting for b to join");
  join("b");
  send("b", 1, true);
  REQUIRE(drained.lines.size() == 2);
  CHECK_CONTAINS(drained.lines[0], R"("node":"b")");
  CHECK(hub.finished());
  CHECK(!hub.ending().cutOff);
}

TEST_CASE_FIXTURE(HubTest, "a silent source is waited for, and named") {
  join("a", {"b"});
  join("b");
  send("a", 9);
  send("b", 2);
  pass(60s);
  CHECK(!hub.finished());
  CHECK(describeWait(hub.status()) == "waiting for b (silent for 60 s)");
  CHECK(hub.status().sources.at(1).lag == 7 * kSecond);
}

TEST_CASE_FIXTURE(HubTest, "the source timeout runs only for the source that holds time back") {
  options.sourceTimeout = 2s;
  join("a", {"b"});
  join("b");
  send("a", 100);
  for (int second = 1; second < 5; ++second) {
    send("b", second);
    pass(1900ms);
  }
  CHECK(!hub.finished());
  pass(200ms);
  CHECK(hub.finished());
  CHECK(doubt() == "source b was lost at 4 s: it was silent for 2 s (--source-timeout)");
}

TEST_CASE_FIXTURE(HubTest, "the source timeout also ends the wait for a source to join") {
  options.sourceTimeout = 2s;
  options.sources = 2;
  join("a");
  pass(2100ms);
  CHECK(hub.ending().cutOff);
  CHECK(doubt() == "only 1 of 2 sources joined within 2 s (--source-timeout)");
}

TEST_CASE_FIXTURE(HubTest, "a lost source loses its unfinished instant, and time stops before it") {
  join("a", {"b"});
  join("b");
  for (const int second : {1, 3}) send("b", second);
  for (const int second : {2, 3, 50}) send("a", second);
  peers["b"].connected = false;
  pass(4900ms);
  CHECK(describeWait(hub.status()) == "waiting for b (disconnected)");
  pass(300ms);
  CHECK(hub.finished());
  CHECK(hub.ending().cutOff);
  CHECK(drained.lines.size() == 2);
  CHECK(drained.promise == 3 * kSecond - 1);
  CHECK(doubt() == "source b was lost at 3 s: it disconnected, and did not resume within 5 s");
  hello("b again", "b", 1);
  CHECK_CONTAINS(peers["b again"].stop, "did not resume within 5 s");
}

TEST_CASE_FIXTURE(HubTest, "a source resumes where the monitor is, and its old connection no longer counts") {
  join("a");
  send("a", 1);
  hello("a again", "a", 1);
  CHECK(peers["a again"].sent == 1);
  send("a", 2);
  send("a again", 2, true);
  CHECK(drained.lines.size() == 2);
  CHECK(hub.ending().doubts.empty());
}

TEST_CASE_FIXTURE(HubTest, "a gap in the sequence loses the source") {
  join("a");
  ++peers["a"].sent;
  send("a", 1, true);
  CHECK_CONTAINS(doubt(), "message 2 came where 1 was due");
}

TEST_CASE_FIXTURE(HubTest, "a source that is refused before time starts makes the run untrusted") {
  options.sources = 2;
  join("a");
  hello("twin", "a", 2);
  CHECK_CONTAINS(peers["twin"].stop, "a source of that name has already joined");
  hello("future", "b", 3, {}, 2);
  CHECK_CONTAINS(peers["future"].stop, "version 2 of the protocol, and the monitor version 1");
  hello("escape", "\x1b[2J", 4);
  CHECK_CONTAINS(peers["escape"].stop, "without control characters");
  CHECK(hub.status().missing == 1);
  CHECK(hub.ending().doubts.size() == 3);
}

TEST_CASE_FIXTURE(HubTest, "a source that comes too late makes the run untrusted") {
  join("a");
  join("late");
  CHECK_CONTAINS(peers["late"].stop, "--sources");
  CHECK_CONTAINS(doubt(), "refused source late");
}

TEST_CASE_FIXTURE(HubTest, "a stranger's bytes harm no source, and a source's own lose it") {
  join("a");
  hub.receive("stranger", "GET / HTTP/1.1");
  send("stranger", 7);
  send("a", 1);
  CHECK(hub.ending().doubts.empty());
  CHECK(hub.ending().warnings.size() == 1);
  hub.receive("a", "GET / HTTP/1.1");
  CHECK_CONTAINS(doubt(), "a malformed message");
}

TEST_CASE_FIXTURE(HubTest, "a slow engine withholds credit, and a source that ignores that is lost") {
  join("a");
  engineKeepsUp = false;
  CHECK(flood("a", 1, 1, 200) < 100);
  pass(1s);
  CHECK(flood("a", 300, 1, 200) == 0);
  send("a", 300);
  CHECK_CONTAINS(doubt(), "more than its credit allows");
}

TEST_CASE_FIXTURE(HubTest, "a source that is ahead gets more credit only while the other is silent, up to the limit") {
  options.limits.eventsAhead = 100'000;
  join("a", {"b"});
  join("b");
  const int usual = flood("a", 1, 1, 200);
  CHECK(usual < 100);
  pass(100ms);
  const int all = usual + flood("a", 300, 1, 200);
  CHECK(all >= 98);
  CHECK(all <= 100 + Hub::kWindow);
}

TEST_CASE_FIXTURE(HubTest, "the source that holds time back always has credit") {
  options.limits.eventsAhead = 1;
  join("a");
  CHECK(flood("a", 1, 0, 3 * Hub::kWindow) == 3 * Hub::kWindow);
}

TEST_CASE_FIXTURE(HubTest, "after one source's end, the other's events wait only a moment") {
  join("a", {"b"});
  join("b");
  send("a", 1, true);
  send("b", 2);
  pass(1s);
  CHECK(drained.promise == 2 * kSecond - 1);
  CHECK(!drained.earlyEnd);
  send("b", 5);
  REQUIRE(drained.earlyEnd);
  CHECK(drained.earlyEnd->source == "a");
}

}  // namespace
}  // namespace termos::testing
