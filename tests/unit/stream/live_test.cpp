// The client library and the live source, over real sockets.

#include <doctest/doctest.h>
#include <termos/client.h>

#include <future>
#include <thread>
#include <zmq_addon.hpp>

#include "core/error.h"
#include "report/wording.h"
#include "stream/hub.h"
#include "stream/key_pair.h"
#include "support/files.h"
#include "support/relay.h"
#include "support/sample_stream.h"

namespace termos::testing {
namespace {

using namespace std::chrono_literals;

constexpr const char* kAnyPort = "tcp://127.0.0.1:*";

/// A live source that is read to its end on another thread.
struct Monitor {
  explicit Monitor(LiveOptions options = {.endpoint = kAnyPort})
      : live(std::move(options), symbols), result_(std::async(std::launch::async, [this] { return read(); })) {}
  ~Monitor() { stopping_ = true; }

  client::Options source(std::string name, Lines siblings = {}) const {
    return {.name = std::move(name), .endpoint = live.endpoint(), .siblings = std::move(siblings)};
  }
  Drained result() { return result_.get(); }
  void awaitTime(client::Time time) const {
    for (Time seen = promise; seen < time.count(); seen = promise) promise.wait(seen);
  }

  Symbols symbols;
  LiveSource live;
  std::atomic<Time> promise = kBeforeAll;

 private:
  Drained read() {
    Drained drained;
    for (Batch batch; !stopping_ && live.next(batch); promise.notify_all()) {
      drained.add(batch, symbols);
      promise = batch.promise;
    }
    drained.ending = live.ending();
    return drained;
  }

  std::atomic<bool> stopping_ = false;
  std::future<Drained> result_;
};

/// About 60 of these fill a message.
void bulky(Client& client, client::Time time, int number) {
  client.action(time, "a", "act", {{"n", number}, {"padding", std::string(1024, 'x')}});
}
constexpr int kBulkyPerWindow = 64 * Hub::kWindow;

bool countsUp(const Lines& lines, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    if (!contains(lines.at(i), "\"n\":" + std::to_string(i) + ",")) return false;
  }
  return true;
}

std::string failureOf(const client::Options& options, const std::function<void(Client&)>& use = {}) {
  try {
    Client client(options);
    if (use) use(client);
    client.end();
  } catch (const client::Error& error) {
    return error.what();
  }
  return "";
}

TEST_CASE("each of the client's calls arrives as its event") {
  Monitor monitor;
  Client client(monitor.source("sim"));
  client.position(-1ns, "a", {10.5, 2}, {{"speed", 13.9}, {"unknown", NAN}});
  client.node(0s, 7, client::FieldList().add("type", "bus").add("type", std::string("car")));
  client.link(1s, "a", "7", "safe");
  client.send(1500ms, "a", "req", 17, 7, {{"members", std::vector<std::string>{"b", "7"}}, {"ok", true}});
  client.receive(client::seconds(1.502), 7, "req", UINT64_MAX);
  client.action(1'700'000'000'000'000'001ns, 7, "install", {{"view", client::Value::set({2, "x"})}});
  client.put(1'800'000'000s, "a", "route", 7, {{"next", "b"}, {"unknown", NAN}});
  client.erase(1'800'000'000s, "a", "seen", false);
  client.unlink(1'800'000'000s, "a", 7);
  client.leave(1'800'000'000s, "a");
  client.tick(1'800'000'001s);
  client.end();
  CHECK(!client);
  const Drained result = monitor.result();
  const Lines expected = {
      R"({"t":-0.000000001,"event":"position","node":"a","x":10.5,"y":2,"attrs":{"speed":13.9}})",
      R"({"t":0,"event":"node","node":7,"attrs":{"type":"car"}})",
      R"({"t":1,"event":"link","node":"a","peer":7,"label":"safe"})",
      R"({"t":1.5,"event":"send","node":"a","name":"req","id":17,"peer":7,"fields":{"members":[7,"b"],"ok":true}})",
      R"({"t":1.502,"event":"receive","node":7,"name":"req","id":"18446744073709551615"})",
      R"({"t":1700000000.000000001,"event":"action","node":7,"name":"install","fields":{"view":[2,"x"]}})",
      R"({"t":1800000000,"event":"put","node":"a","name":"route","key":7,"fields":{"next":"b"}})",
      R"({"t":1800000000,"event":"erase","node":"a","name":"seen","key":false})",
      R"({"t":1800000000,"event":"unlink","node":"a","peer":7})",
      R"({"t":1800000000,"event":"leave","node":"a"})",
      R"({"t":1800000001,"event":"tick"})"};
  for (std::size_t i = 0; i < expected.size(); ++i) CHECK(result.lines.at(i) == expected[i]);
  CHECK(result.ending.doubts.empty());
}

TEST_CASE("the client refuses a row that no table may hold") {
  const auto refusalOf = [](std::string_view table, const client::Value& key) {
    const Monitor monitor;
    return failureOf(monitor.source("sim"), [&](Client& client) { client.put(1s, "a", table, key); });
  };
  CHECK(refusalOf("route", "") == "");
  CHECK_CONTAINS(refusalOf("link", "b"), R"(at 1 s: the table "link" is built in)");
  CHECK_CONTAINS(refusalOf("route", NAN), R"(a key of the table "route" is no)");
  CHECK_CONTAINS(refusalOf("route", std::vector{1, 2}), R"(a key of the table "route" is no)");
}

TEST_CASE("without an endpoint the client does nothing, whatever it is given") {
  Client client(client::Options{.name = "sim"});
  CHECK(!client);
  client.tick(2s);
  CHECK_NOTHROW(client.link(1s, "a", "a"));
  CHECK_NOTHROW(client.end());
}

TEST_CASE("events and promises are sent while the simulation does something else") {
  Monitor monitor;
  Client client(monitor.source("sim"));
  client.tick(5s);
  monitor.awaitTime(5s - 1ns);
  client.promise(7s);
  monitor.awaitTime(7s);
  CHECK(monitor.promise == 7 * kSecond);
}

TEST_CASE("two sources on one thread, with an instant of ten times the credit window") {
  Monitor monitor;
  Client first(monitor.source("a", {"b"}));
  Client second(monitor.source("b", {"a"}));
  for (int i = 0; i < 10 * kBulkyPerWindow; ++i) bulky(first, 1s, i);
  second.tick(1s);
  first.end();
  second.end();
  const Drained result = monitor.result();
  CHECK(result.lines.size() == 10 * kBulkyPerWindow + 1);
  CHECK(countsUp(result.lines, 10 * kBulkyPerWindow));
  CHECK(result.keptPromises);
}

TEST_CASE("a connection that keeps dropping loses and repeats nothing") {
  Monitor monitor;
  const Relay relay(monitor.live.endpoint(), 500'000);
  Client client(client::Options{.name = "sim", .endpoint = relay.endpoint()});
  for (int i = 0; i < 3000; ++i) bulky(client, i * 1ms, i);
  client.end();
  const Drained result = monitor.result();
  CHECK(relay.drops() >= 5);
  CHECK(result.lines.size() == 3000);
  CHECK(countsUp(result.lines, 3000));
  CHECK(result.ending.doubts.empty());
}

TEST_CASE("the source may start first") {
  const TemporaryFolder folder;
  const std::string endpoint = "ipc://" + folder / "socket";
  Client client(client::Options{.name = "sim", .endpoint = endpoint});
  client.tick(1s);
  std::this_thread::sleep_for(100ms);
  Monitor monitor({.endpoint = endpoint});
  client.end();
  CHECK(monitor.result().lines.size() == 1);
}

TEST_CASE("without a monitor the client stops the simulation or lets it go on, as chosen") {
  const TemporaryFolder folder;
  client::Options options{.name = "sim", .endpoint = "ipc://" + folder / "socket", .joinTimeout = 50ms};
  const auto simulate = [](Client& client) {
    for (int i = 0; i < kBulkyPerWindow; ++i) bulky(client, 1s, i);
  };
  CHECK_CONTAINS(failureOf(options, simulate), "source sim: no monitor answered at ipc://");
  options.onLoss = client::OnLoss::Continue;
  CHECK(failureOf(options, simulate) == "");
  CHECK_CONTAINS(failureOf({.name = "sim", .endpoint = "nowhere"}), "an endpoint looks like tcp://");
}

TEST_CASE("a source's mistake is told to both sides, and what came before it is kept") {
  Monitor monitor({.endpoint = kAnyPort, .limits = {.messageBytes = 100'000}});
  std::function<void(Client&)> mistake;
  std::string told;
  SUBCASE("going back in time") {
    mistake = [](Client& client) { client.tick(1500ms); };
    told = "at 1.5 s: went back in time, after it had promised 2 s";
  }
  SUBCASE("a link to itself") {
    mistake = [](Client& client) { client.link(3s, 7, "7"); };
    told = "node 7 cannot be linked to itself";
  }
  SUBCASE("text that is not UTF-8") {
    mistake = [](Client& client) { client.node(3s, 7, {{"name", "caf\xE9"}}); };
    told = "not UTF-8";
  }
  SUBCASE("an oversized event") {
    mistake = [](Client& client) { client.node(3s, 7, {{"name", std::string(900'000, 'x')}}); };
    told = "--max-message-size";
  }
  const std::string failure = failureOf(monitor.source("sim"), [&](Client& client) {
    client.tick(1s);
    client.promise(2s);
    monitor.awaitTime(2s);
    mistake(client);
  });
  CHECK_CONTAINS(failure, told);
  const Drained result = monitor.result();
  CHECK(result.lines.size() == 1);
  CHECK(result.ending.cutOff);
  CHECK_CONTAINS(worded(result.ending.doubts.at(0)).text, told);
}

TEST_CASE("a client that an exception destroys has not ended cleanly") {
  Monitor monitor;
  CHECK_THROWS_AS(failureOf(monitor.source("sim"), [](Client&) { throw std::logic_error("bug"); }), std::logic_error);
  CHECK_CONTAINS(worded(monitor.result().ending.doubts.at(0)).text, "the simulation threw an exception");
}

TEST_CASE("malformed frames on another connection harm no source") {
  Monitor monitor({.endpoint = kAnyPort, .limits = {.messageBytes = 1000}});
  zmq::context_t context;
  zmq::socket_t stranger(context, zmq::socket_type::dealer);
  stranger.set(zmq::sockopt::linger, 0);
  stranger.connect(monitor.live.endpoint());
  zmq::message_t answer;
  for (const Lines& parts : {Lines{""}, Lines{"not a frame at all"}, Lines{"two", "parts"}}) {
    zmq::multipart_t message;
    for (const std::string& part : parts) message.addstr(part);
    message.send(stranger);
    REQUIRE(stranger.recv(answer));
    CHECK_CONTAINS(answer.to_string(), "expected a termos Hello");
  }
  stranger.send(zmq::buffer(std::string(100'000, 'x')));
  CHECK(failureOf(monitor.source("sim"), [](Client& client) { client.tick(1s); }) == "");
  const Drained result = monitor.result();
  CHECK(result.lines.size() == 1);
  CHECK(result.ending.doubts.empty());
  CHECK_CONTAINS(worded(result.ending.warnings.at(0)).text, "not from a termos source, and 2 more");
}

TEST_CASE("only admitted keys get in, and the private endpoint needs none") {
  const TemporaryFolder keys;
  for (const std::string name : {"monitor", "sim", "other"})
    writeKeyPair(keys / (name + ".key"), keys / (name + ".pub"));
  CHECK_THROWS_AS(writeKeyPair(keys / "new.key", keys / "sim.pub"), Error);
  CHECK(!std::filesystem::exists(keys / "new.key"));
  Monitor monitor({.endpoint = kAnyPort,
                   .privateEndpoint = true,
                   .sources = 2,
                   .keyFile = keys / "monitor.key",
                   .admitted = {keys / "sim.pub"}});
  client::Options options = monitor.source("sim");
  options.joinTimeout = 500ms;
  CHECK_CONTAINS(failureOf(options), "no monitor answered");
  options.joinTimeout = 30s;
  options.monitorKeyFile = keys / "monitor.pub";
  options.keyFile = keys / "other.key";
  CHECK_CONTAINS(failureOf(options), "does not admit the key");
  options.keyFile = keys / "sim.pub";
  CHECK_CONTAINS(failureOf(options), "this is a public key");
  options.keyFile = keys.write("mailed.key", "\xEF\xBB\xBF" + splitLines(readFile(keys / "sim.key")).at(0) + "\r\n");
  CHECK(failureOf(options) == "");
  CHECK(failureOf({.name = "local", .endpoint = monitor.live.privateEndpoint()}) == "");
  CHECK_CONTAINS(worded(monitor.result().ending.doubts.at(0)).text, "a key that is not admitted");
}

TEST_CASE("an endpoint that is wrong or taken is refused") {
  Symbols symbols;
  const TemporaryFolder folder;
  const auto refusal = [&](const std::string& endpoint) -> std::string {
    try {
      return LiveSource({.endpoint = endpoint}, symbols).endpoint();
    } catch (const Error& error) {
      return error.what();
    }
  };
  CHECK_CONTAINS(refusal("tcp://localhost:*"), "tcp://127.0.0.1:");
  CHECK_CONTAINS(refusal("tcp://127.0.0.1:57x"), "an endpoint is tcp://ADDRESS:PORT");
  CHECK_CONTAINS(refusal("ipc://" + folder.write("notes", "mine")), "it is a file");
  CHECK(readFile(folder / "notes") == "mine");
  const LiveSource first({.endpoint = kAnyPort, .privateEndpoint = true}, symbols);
  CHECK_CONTAINS(refusal(first.endpoint()), "is another monitor running?");
  CHECK_CONTAINS(refusal(first.privateEndpoint()), "another program does");
}

}  // namespace
}  // namespace termos::testing
