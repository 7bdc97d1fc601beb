// Flow control. ZeroMQ drops messages when a queue is full, so no queue may fill: a source numbers its Data messages,
// and may send only up to the number that the hub last gave it, its credit. The hub renews the credit when half is
// used, if little of that source is waiting in the merger. A source that runs ahead of the others so waits for them.
//
// Two exceptions keep this from deadlocking. The source that is furthest behind, and so holds time back, always gets
// credit. And if that source stays silent, the others may run much further ahead, up to --max-ahead: it may share a
// thread with one of them, which is blocked in a send.
//
// Each Credit also says which messages have arrived. After a dropped connection, the source sends the rest again.

#include "stream/hub.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace termos {
namespace {

using namespace std::chrono_literals;

/// A send is the only way to learn that a connection is gone without giving up on a peer that is merely paused.
constexpr auto kProbeInterval = 100ms;
/// After so long a silence of the source that holds time back, the others are allowed to run ahead.
constexpr auto kStall = 20ms;
constexpr auto kEarlyEndPatience = 500ms;
/// A source with this many events waiting in the merger gets no more credit, unless time has stalled.
constexpr std::size_t kUsualEventsAhead = 16'384;
constexpr std::size_t kBytesPerCredit = 64;
constexpr int kMostReported = 20;
constexpr std::size_t kLongestReason = 2000;

/// "5 s", "0.25 s"
std::string formatWait(Hub::Elapsed wait) { return formatSeconds(wait.count()) + " s"; }

}  // namespace

Hub::Hub(const LiveOptions& options, Symbols& symbols, Send send)
    : options_(options), symbols_(symbols), send_(std::move(send)), merger_(options.untilFirstEnd) {}

void Hub::receive(const std::string& connection, std::string_view bytes) {
  const wire::Frame* frame = wire::openFrame(verifier_, bytes);
  const auto known = connections_.find(connection);
  if (frame != nullptr && frame->body_as_Hello() != nullptr) {
    greet(connection, *frame->body_as_Hello());
    return;
  }
  if (known == connections_.end()) {
    send_(connection, wire::stopFrame("the monitor expected a termos Hello"));
    if (++strays_.count == 1 && options_.onTrouble) options_.onTrouble(strays_);
    return;
  }
  Source& source = *known->second;
  if (!source.open() || source.connection != connection) return;  // Left over from before it resumed.
  try {
    if (frame == nullptr) throw BadMessage("a malformed message");
    if (const wire::Data* data = frame->body_as_Data()) accept(source, *data, bytes.size());
    if (const wire::Stop* stop = frame->body_as_Stop()) {
      const std::string_view reason = wire::view(stop->reason());
      throw BadMessage(reason.size() <= kLongestReason && isUtf8(reason) ? std::string(reason) : "it gave up");
    }
  } catch (const BadMessage& error) {
    piece_.clear();
    lose(source, error.what());
  }
}

void Hub::accept(Source& source, const wire::Data& data, std::size_t bytes) {
  if (bytes > options_.limits.messageBytes) {
    throw BadMessage(fmt::format("a message of {} bytes is over the limit of {} (--max-message-size)", bytes,
                                 options_.limits.messageBytes));
  }
  if (data.sequence() != source.received + 1) {
    throw BadMessage(fmt::format("message {} came where {} was due", data.sequence(), source.received + 1));
  }
  if (data.sequence() > source.limit) throw BadMessage("it sent more than its credit allows");
  if (data.events() != nullptr) {
    source.decoder.decode(*data.events(), bytes, piece_);
    source.events += piece_.events.size();
    source.reached = source.decoder.reached();
    // The weight stands for memory, and a piece's vector may have been reused from a much larger piece.
    const std::size_t weight = std::max({piece_.events.capacity() / 2, piece_.events.size(), bytes / kBytesPerCredit});
    merger_.add(source.lane, piece_, weight + 16);
  }
  ++source.received;
  source.heard = source.awaited = now_;
  if (data.end()) {
    source.state = SourceState::Ended;
    source.holdsTimeBack = false;
    merger_.close(source.lane, false);
    sendCredit(source);
  }
}

bool Hub::take(Batch& batch) { return started_ && !finished() && merger_.take(batch); }

void Hub::advance(Elapsed elapsed, bool drained) {
  now_ += elapsed;
  if (finished()) return;
  if (!started_) superviseJoining();
  if (!drained || !started_ || !merger_.awaitsEarlyEnd()) earlyEndAwaited_ = now_;
  if (now_ - earlyEndAwaited_ > kEarlyEndPatience) merger_.stopAwaitingEarlyEnd();

  bool stalled = !started_;
  const Time last = merger_.lastOpenPromise();
  for (auto& [name, source] : sources_) {
    source.holdsTimeBack = started_ && drained && source.open() && merger_.promise(source.lane) == last;
    if (!source.holdsTimeBack) source.awaited = now_;
    stalled = stalled || now_ - source.awaited >= kStall;
  }
  for (auto& [name, source] : sources_) {
    if (source.state == SourceState::Connected) grantCredit(source, stalled);
    if (source.open()) supervise(source);
  }
}

void Hub::grantCredit(Source& source, bool stalled) {
  const std::size_t most = options_.limits.eventsAhead;
  const bool hasRoom = merger_.held(source.lane) < (stalled ? most : std::min(most, kUsualEventsAhead));
  if (source.limit - source.received <= kWindow / 2 && (hasRoom || source.holdsTimeBack)) {
    source.limit = source.received + kWindow;
    sendCredit(source);
  } else if (now_ - source.told >= kProbeInterval) {
    sendCredit(source);
  }
  if (stalled && source.limit == source.received && !std::exchange(source.reportedAhead, true)) {
    notify(fmt::format("source {} is too far ahead (--max-ahead) and waits; sources on one thread must take turns",
                       source.name));
  }
}

void Hub::sendCredit(Source& source) {
  out_.Clear();
  const std::string_view frame = wire::finishFrame(out_, wire::CreateCredit(out_, source.received, source.limit));
  source.told = now_;
  if (!send_(source.connection, frame) && source.state == SourceState::Connected) {
    source.state = SourceState::Disconnected;
    source.disconnected = now_;
  }
}

void Hub::supervise(Source& source) {
  if (source.state == SourceState::Connected) {
    if (options_.sourceTimeout && now_ - source.awaited >= *options_.sourceTimeout) {
      lose(source, fmt::format("it was silent for {} (--source-timeout)", formatWait(*options_.sourceTimeout)));
    }
  } else if (commandExit_ && now_ - std::max(*commandExit_, source.disconnected) >= kCommandGrace) {
    lose(source, "the command exited before the source had ended");
  } else if (now_ - source.disconnected >= options_.resumeTimeout) {
    lose(source, fmt::format("it disconnected, and did not resume within {}", formatWait(options_.resumeTimeout)));
  }
}

void Hub::lose(Source& source, std::string_view why) {
  source.lostBecause = fmt::format("the monitor gave up on this source: {}", why);
  send_(source.connection, wire::stopFrame(source.lostBecause));
  const bool wasFinished = finished();
  source.state = SourceState::Lost;
  source.holdsTimeBack = false;
  if (wasFinished) return;
  merger_.close(source.lane, true);
  gaveUp_ = !started_;
  // Not its promise: an event at t vouches for t less a nanosecond, which is no figure to show.
  remark::SourceLost lost{.name = source.name, .why = std::string(why)};
  if (source.reached != kBeforeAll) lost.reached = source.reached;
  doubt(lost);
}

void Hub::commandExited() {
  if (!commandExit_) commandExit_ = now_;
}

void Hub::stop() {
  const std::string frame = wire::stopFrame("the monitor has stopped");
  for (const auto& [name, source] : sources_) {
    if (source.open()) send_(source.connection, frame);
  }
}

void Hub::notify(const std::string& news) const {
  if (options_.onNews) options_.onNews(news);
}

void Hub::doubt(const InputRemark& why) {
  if (std::ranges::count(doubts_, why.index(), &InputRemark::index) >= kMostReported) return;
  doubts_.push_back(why);
  if (options_.onTrouble) options_.onTrouble(why);
}

Ending Hub::ending() const {
  Ending ending = merger_.ending();
  ending.cutOff = ending.cutOff || !started_ || !merger_.finished();
  ending.doubts = doubts_;
  for (const auto& [name, source] : sources_) {
    // A lone empty source gives an empty input, which is doubted elsewhere. One among several would go unnoticed.
    if (sources_.size() > 1 && source.state == SourceState::Ended && source.events == 0) {
      ending.doubts.emplace_back(remark::EmptySource{name});
    }
  }
  if (strays_.count > 0) ending.warnings.emplace_back(strays_);
  return ending;
}

LiveStatus Hub::status() const {
  LiveStatus status{.started = started_, .missing = missing()};
  Time furthest = kBeforeAll;
  for (const auto& [name, source] : sources_) furthest = std::max(furthest, merger_.promise(source.lane));
  for (const auto& [name, source] : sources_) {
    const Time promise = merger_.promise(source.lane);
    SourceStatus& row = status.sources.emplace_back(SourceStatus{name, source.state, source.events});
    if (promise != kBeforeAll) row.promise = promise;
    if (row.promise && __builtin_sub_overflow(furthest, promise, &row.lag)) row.lag = kAfterAll;
    row.holdsTimeBack = source.holdsTimeBack;
    row.silence = std::chrono::duration_cast<std::chrono::milliseconds>(now_ - source.heard);
  }
  for (const std::string& name : siblings_) status.sources.push_back({name});
  std::ranges::sort(status.sources, {}, &SourceStatus::name);
  return status;
}

}  // namespace termos
