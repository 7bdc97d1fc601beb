#pragma once

#include <termos/values.h>

#include <chrono>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace termos::client {

/// Where `termos watch` listens unless told otherwise.
inline constexpr std::string_view kDefaultEndpoint = "tcp://127.0.0.1:5757";

/// The monitor never appeared, is gone or has refused this source. The message is for the user as it stands.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class OnLoss : std::uint8_t {
  Stop,      ///< The next call throws Error.
  Continue,  ///< One line goes to standard error, and from then on the client does nothing.
};

struct Options {
  std::string name;                   ///< Of this source; no two sources of a run share one.
  std::string endpoint;               ///< Empty: the client does nothing.
  std::vector<std::string> siblings;  ///< Sources that the monitor must wait for before time starts.
  OnLoss onLoss = OnLoss::Stop;
  std::chrono::milliseconds joinTimeout{30'000};    ///< For a monitor to appear.
  std::chrono::milliseconds resumeTimeout{10'000};  ///< For a dropped connection to come back.
  std::string keyFile;                              ///< This source's secret key, for a monitor that asks for one.
  std::string monitorKeyFile;                       ///< That monitor's public key.
  /// For a program that catches Ctrl-C. It is asked on another thread about every 20 ms; once it is true, the
  /// source breaks off, and a call that waits for the monitor fails.
  std::function<bool()> interrupted;

  /// Reads TERMOS_ENDPOINT, TERMOS_ON_LOSS (stop, continue), TERMOS_TIMEOUT (seconds, for both timeouts), TERMOS_KEY
  /// and TERMOS_MONITOR_KEY. Throws Error on a value that it cannot read.
  static Options fromEnvironment(std::string name, std::vector<std::string> siblings = {});
};

enum class EventKind : std::uint8_t { Position, Node, Leave, Link, Unlink, Send, Receive, Action, Tick, Put, Erase };

/// Any event, for code that passes events on. A simulator uses the Client's function for each kind.
struct Event {
  Time time{};
  EventKind kind = EventKind::Tick;
  Node node{};
  Node peer{};
  std::string_view name{};
  Value id{};  ///< Or a row's key.
  Fields fields{};
  Position position{};
};

/// One source of events for a monitor.
///
///     termos::Client monitor("my-sim");
///     monitor.position(1s, "car1", {10.5, 0}, {{"speed", 13.9}});
///     monitor.send(1500ms, "car1", "req", 17, "rsu", {{"seq", 4}});
///     monitor.end();
///
/// Times never decrease. Arguments are copied during the call, and sent in the background within about 20 ms.
/// Nothing is dropped: a call waits while the monitor is behind. Without an endpoint every call is one test of a
/// pointer. One thread at a time may use a client. A forked process needs its own: it may end or destroy the one that
/// it inherited, to no effect, but an event or a promise given to that one fails the source in both processes.
class Client {
 public:
  /// Does nothing.
  Client() noexcept;
  /// With Options::fromEnvironment.
  explicit Client(std::string name, std::vector<std::string> siblings = {});
  /// Joins in the background, so it waits neither for the monitor nor for other sources.
  explicit Client(const Options& options);
  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  /// Calls end(), or abandon() if an exception is on its way. Reports a failure on standard error.
  ~Client();

  /// Whether events go anywhere: test it to skip the work of gathering them.
  explicit operator bool() const { return session_ != nullptr; }

  void position(Time time, Node node, Position position, Fields attributes = {}) {
    if (session_) publish({time, EventKind::Position, node, {}, {}, {}, attributes, position});
  }
  /// Makes the node present, and merges the attributes into those that it has.
  void node(Time time, Node node, Fields attributes = {}) {
    if (session_) publish({time, EventKind::Node, node, {}, {}, {}, attributes});
  }
  void leave(Time time, Node node) {
    if (session_) publish({time, EventKind::Leave, node});
  }
  void link(Time time, Node node, Node peer, std::string_view label = "link") {
    if (session_) publish({time, EventKind::Link, node, peer, label});
  }
  void unlink(Time time, Node node, Node peer) {
    if (session_) publish({time, EventKind::Unlink, node, peer});
  }
  /// `id` pairs a send with its receives. `nextHop` is `{}` for a broadcast.
  void send(Time time, Node node, std::string_view name, Value id = {}, Node nextHop = {}, Fields fields = {}) {
    if (session_) publish({time, EventKind::Send, node, nextHop, name, id, fields});
  }
  void receive(Time time, Node node, std::string_view name, Value id = {}, Node lastHop = {}, Fields fields = {}) {
    if (session_) publish({time, EventKind::Receive, node, lastHop, name, id, fields});
  }
  void action(Time time, Node node, std::string_view name, Fields fields = {}) {
    if (session_) publish({time, EventKind::Action, node, {}, name, {}, fields});
  }
  /// Replaces a whole row of one of the node's tables, and makes the node present. The key is a boolean, a number or
  /// text. The table "link" is the monitor's own.
  ///
  ///     monitor.put(2s, 1, "route", 9, {{"next", 4}, {"metric", 3}});
  void put(Time time, Node node, std::string_view table, Value key, Fields fields = {}) {
    if (session_) publish({time, EventKind::Put, node, {}, table, key, fields});
  }
  /// Removes the row, if there is one.
  void erase(Time time, Node node, std::string_view table, Value key) {
    if (session_) publish({time, EventKind::Erase, node, {}, table, key});
  }
  /// Only moves time. More events may follow at this time.
  void tick(Time time) {
    if (session_) publish({time, EventKind::Tick});
  }
  void publish(const Event& event);

  /// Says that this source has no more events at or before `time`, and sends at once, which costs a few microseconds.
  /// The monitor handles an instant only when every source has passed or promised it.
  void promise(Time time) {
    if (session_) sendPromise(time);
  }

  /// Ends cleanly, and waits until the monitor has everything. Later calls do nothing.
  void end();
  /// Ends by telling the monitor that the simulation broke off, so that the run cannot count as clean. Never throws.
  void abandon(std::string_view why) noexcept;

 private:
  class Session;
  void sendPromise(Time time);
  bool maySend();
  void refuseForkedProcess();
  void disownIfForked() noexcept;
  void giveUp(const std::string& why);
  void close() noexcept;

  std::unique_ptr<Session> session_;
};

}  // namespace termos::client

namespace termos {
using client::Client;
}  // namespace termos
