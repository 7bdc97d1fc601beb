#include "stream/live_source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <atomic>
#include <mutex>
#include <thread>
#include <utility>

#include "core/error.h"
#include "stream/batch_queue.h"
#include "stream/connection_limit.h"
#include "stream/hub.h"
#include "stream/listener.h"

namespace termos {

using namespace std::chrono_literals;

class LiveSource::Implementation {
 public:
  Implementation(LiveOptions options, Symbols& symbols)
      : options_(std::move(options)),
        listener_(options_),
        hub_(options_, symbols,
             [this](const std::string& to, std::string_view bytes) { return listener_.send(to, bytes); }) {
    if (const std::optional<std::string> why = objectionToSourceCount(options_.sources)) {
      throw Error(fmt::format("--sources {}: {}", options_.sources, *why));
    }
    publish();
  }
  ~Implementation() {
    stopping_ = true;
    wakeup_.ring();
  }

  bool next(Batch& batch) {
    if (!thread_.joinable()) thread_ = std::jthread([this] { serve(); });
    bool wasFull = false;
    const bool more = queue_.pop(batch, &wasFull);
    if (wasFull) wakeup_.ring();
    return more;
  }

  const SocketListener& listener() const { return listener_; }
  void commandExited() { commandExited_ = true; }
  Ending ending() const {
    const std::lock_guard lock(mutex_);
    return ending_;
  }
  LiveStatus status() const {
    const std::lock_guard lock(mutex_);
    return status_;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr auto kTick = 10ms;

  /// Goes on after the end of the stream, to answer latecomers and sources that missed their acknowledgement.
  void serve() {
    wire::blockSignalsOnThisThread();
    try {
      for (last_ = Clock::now(); !stopping_;) step();
    } catch (...) {
      queue_.close(std::current_exception());
    }
    hub_.stop();
  }

  void step() {
    if (const std::optional<std::string> address = listener_.wait(wakeup_, kTick)) {
      hub_.doubt(remark::KeyRefused{*address});
    }
    if (connectionsTurnedAway() != turnedAwayBefore_ && !std::exchange(turnedAway_, true)) {
      hub_.doubt(remark::ConnectionsTurnedAway{describeConnectionLimit()});
    }
    constexpr int kMessagesPerStep = 8;
    bool drained = deliver();
    for (int i = 0; i < kMessagesPerStep && listener_.receive(message_); ++i) {
      const std::size_t joined = hub_.joined();
      hub_.receive(message_.connection, message_.whole ? message_.bytes.to_string_view() : "");
      if (hub_.joined() != joined) publish();  // Whoever gets a source's events can then tell whose they are.
      drained = deliver();
    }
    if (commandExited_) hub_.commandExited();
    // Time that the monitor itself spent suspended is not held against a source.
    const Clock::time_point now = Clock::now();
    hub_.advance(std::min<Hub::Elapsed>(now - std::exchange(last_, now), 500ms), drained);
    if (now - published_ >= kTick || hub_.finished()) publish();
    if (hub_.finished()) queue_.close();
  }

  /// Says whether all that is complete has been handed on.
  bool deliver() {
    while (!queue_.full()) {
      if (!hub_.take(batch_)) return true;
      queue_.push(batch_);
    }
    return false;
  }

  void publish() {
    published_ = Clock::now();
    const std::lock_guard lock(mutex_);
    status_ = hub_.status();
    ending_ = hub_.ending();
  }

  const LiveOptions options_;
  const std::uint64_t turnedAwayBefore_ = connectionsTurnedAway();
  bool turnedAway_ = false;
  SocketListener listener_;
  Hub hub_;
  SocketListener::Received message_;
  Batch batch_;
  Clock::time_point last_;
  Clock::time_point published_;

  BatchQueue queue_;
  wire::Wakeup wakeup_;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> commandExited_ = false;
  mutable std::mutex mutex_;
  LiveStatus status_;
  Ending ending_;
  std::jthread thread_;
};

LiveSource::LiveSource(LiveOptions options, Symbols& symbols)
    : implementation_(std::make_unique<Implementation>(std::move(options), symbols)) {}
LiveSource::~LiveSource() = default;

bool LiveSource::next(Batch& batch) { return implementation_->next(batch); }
Ending LiveSource::ending() const { return implementation_->ending(); }
const std::string& LiveSource::endpoint() const { return implementation_->listener().endpoint(); }
const std::string& LiveSource::privateEndpoint() const { return implementation_->listener().privateEndpoint(); }
LiveStatus LiveSource::status() const { return implementation_->status(); }
void LiveSource::commandExited() { implementation_->commandExited(); }

std::string_view spelling(SourceState state) {
  constexpr std::array<std::string_view, 5> kWords = {"awaited", "connected", "disconnected", "ended", "lost"};
  return kWords[indexOf(state)];
}

std::string describeWait(const LiveStatus& status) {
  std::vector<std::string> awaited;
  std::size_t unnamed = status.missing;
  for (const SourceStatus& source : status.sources) {
    if (source.state == SourceState::Awaited) {
      awaited.push_back(source.name + " to join");
      --unnamed;
    } else if (source.state == SourceState::Disconnected) {
      awaited.push_back(source.name + " (disconnected)");
    } else if (source.holdsTimeBack && source.silence >= 1s) {
      awaited.push_back(fmt::format("{} (silent for {} s)", source.name, source.silence / 1s));
    }
  }
  if (unnamed > 0) {
    awaited.push_back(
        fmt::format("{}{} source{}", unnamed, status.sources.empty() ? "" : " more", unnamed > 1 ? "s" : ""));
  }
  return awaited.empty() ? "" : fmt::format("waiting for {}", fmt::join(awaited, ", "));
}

}  // namespace termos
