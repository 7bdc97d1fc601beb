// Frames are numbered from 1, and three numbers say where the source stands. The monitor has all up to `received_`, so
// those are dropped. Those up to `sent_` have gone out on this connection. `limit_` is the credit: no later frame is
// taken from the outbox.
//
// When a connection drops, the sender says Hello again with the same session number. The Welcome says what the monitor
// has, and the rest is sent again.

#include "sending/sender.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <random>
#include <sstream>
#include <thread>

#include "wire/keys.h"

namespace termos::client {
namespace {

using namespace std::chrono_literals;

/// Each flush wakes four threads, in two processes. A promise does not wait for it.
constexpr auto kFlushInterval = 20ms;
constexpr auto kReconnectPause = 50ms;
/// How long a source that breaks off tries to say so.
constexpr auto kPartingTime = 1000ms;
/// A longer gap between two steps means that the process was suspended, which is not held against the monitor.
constexpr auto kSuspension = 1s;
constexpr std::int64_t kLargestReply = 1 << 20;

constexpr int kHandshakeFailures = ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL;

std::uint64_t randomSession() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>(1)(device);
}

}  // namespace

Sender::Sender(const Options& options, Outbox& outbox)
    : options_(options), outbox_(outbox), session_(randomSession()), deadline_(Clock::now() + options.joinTimeout) {
  if (options.keyFile.empty() != options.monitorKeyFile.empty()) {
    throw Error(
        "a source needs both its own secret key (TERMOS_KEY) and the monitor's public key (TERMOS_MONITOR_KEY)");
  }
  if (!options.keyFile.empty()) {
    secretKey_ = wire::readKey(options.keyFile, wire::KeyKind::Secret);
    monitorKey_ = wire::readKey(options.monitorKeyFile, wire::KeyKind::Public);
  }
  try {
    connect();
  } catch (const zmq::error_t& error) {
    throw Error("cannot connect to \"" + options.endpoint + "\": " + error.what() + " (an endpoint looks like " +
                std::string(kDefaultEndpoint) + ")");
  }
}

/// Each connection gets a new socket, because ZeroMQ would send an old one's queue ahead of the Hello.
void Sender::connect() {
  if (socket_) zmq_socket_monitor(socket_.handle(), nullptr, 0);
  socket_ = zmq::socket_t(context_, zmq::socket_type::dealer);
  socket_.set(zmq::sockopt::linger, 0);
  socket_.set(zmq::sockopt::sndhwm, 0);  // The credit bounds the queue.
  socket_.set(zmq::sockopt::maxmsgsize, kLargestReply);
  socket_.set(zmq::sockopt::reconnect_ivl, static_cast<int>(kReconnectPause.count()));
  socket_.set(zmq::sockopt::ipv6, options_.endpoint.find('[') != std::string::npos);
  // Notices a machine that vanished, but, unlike heartbeats, waits for a monitor that is only paused.
  socket_.set(zmq::sockopt::tcp_keepalive, 1);
  socket_.set(zmq::sockopt::tcp_keepalive_idle, 5);
  socket_.set(zmq::sockopt::tcp_keepalive_intvl, 1);
  if (!secretKey_.empty()) {
    socket_.set(zmq::sockopt::curve_serverkey, monitorKey_);
    socket_.set(zmq::sockopt::curve_secretkey, secretKey_);
    socket_.set(zmq::sockopt::curve_publickey, wire::publicKeyOf(secretKey_));
  }
  const std::string events = "inproc://events" + std::to_string(++connections_);
  const int wanted = ZMQ_EVENT_DISCONNECTED | ZMQ_EVENT_HANDSHAKE_FAILED_AUTH | kHandshakeFailures;
  if (zmq_socket_monitor(socket_.handle(), events.c_str(), wanted) != 0) throw zmq::error_t();
  socketEvents_ = zmq::socket_t(context_, zmq::socket_type::pair);
  socketEvents_.set(zmq::sockopt::linger, 0);
  socketEvents_.connect(events);
  socket_.connect(options_.endpoint);

  flatbuffers::FlatBufferBuilder out;
  const auto name = out.CreateString(options_.name);
  const auto siblings = out.CreateVectorOfStrings(options_.siblings);
  const auto hello = wire::CreateHello(out, wire::kProtocolVersion, name, session_, joined_, siblings);
  socket_.send(zmq::buffer(wire::finishFrame(out, hello)), zmq::send_flags::dontwait);
}

void Sender::run() {
  wire::blockSignalsOnThisThread();
  try {
    while (step()) wait();
  } catch (const std::exception& error) {
    outbox_.fail(error.what());
  }
  // ZeroMQ's own thread would block on an event that nobody reads.
  zmq_socket_monitor(socket_.handle(), nullptr, 0);
}

bool Sender::step() {
  // In this order, so that the last words on a connection are not dropped with it.
  const bool dropped = connectionDropped();
  receive();
  const Clock::time_point now = Clock::now();
  if (const Clock::duration gap = now - std::exchange(lastStep_, now); gap > kSuspension) deadline_ += gap;
  if (dropped && std::exchange(welcomed_, false)) deadline_ = now + options_.resumeTimeout;

  if (options_.interrupted && options_.interrupted()) {
    if (welcomed_) sayStop("it was interrupted");
    throw Error("interrupted");
  }

  const bool flush = now >= nextFlush_;
  if (flush) nextFlush_ = now + kFlushInterval;
  const Outbox::Progress progress = outbox_.take(frames_, limit_, flush);
  if (progress.last && frames_.empty() && !progress.abandoned) {
    outbox_.acknowledgeEnd();
    return false;
  }
  if (welcomed_) {
    if (progress.last && frames_.empty()) {
      sayStop(*progress.abandoned);
      return false;
    }
    // The monitor would refuse them too, but could only call them malformed.
    if (progress.usesTables && !monitorKnowsTables_) {
      giveUp("the monitor is too old for tables (put and erase); use a newer termos, or send no tables");
    }
    send();
    return true;
  }
  if (progress.abandoned) deadline_ = std::min(deadline_, now + kPartingTime);
  if (now >= deadline_) timeOut();
  if (dropped) {
    std::this_thread::sleep_for(kReconnectPause);
    connect();
  }
  return true;
}

void Sender::wait() {
  std::array<zmq::pollitem_t, 3> items = {{{socket_.handle(), 0, ZMQ_POLLIN, 0},
                                           {socketEvents_.handle(), 0, ZMQ_POLLIN, 0},
                                           {nullptr, outbox_.wakeup().descriptor(), ZMQ_POLLIN, 0}}};
  zmq::poll(items, kFlushInterval);
  if (items[2].revents != 0) outbox_.wakeup().clear();
}

bool Sender::connectionDropped() {
  bool dropped = false;
  zmq::message_t part;
  while (socketEvents_.recv(part, zmq::recv_flags::dontwait)) {
    if (!part.more()) continue;  // An event is its number and value, then the endpoint.
    std::uint16_t event = 0;
    std::memcpy(&event, part.data(), sizeof event);
    if (event == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH) {
      throw Error("the monitor at " + options_.endpoint + " does not admit the key " + options_.keyFile);
    }
    handshakeFailed_ = handshakeFailed_ || (event & kHandshakeFailures) != 0;
    dropped = true;
  }
  return dropped;
}

void Sender::receive() {
  zmq::message_t message;
  while (socket_.recv(message, zmq::recv_flags::dontwait)) {
    const wire::Frame* frame = wire::openFrame(verifier_, message.to_string_view());
    if (frame == nullptr) throw Error("what listens at " + options_.endpoint + " is not a termos monitor");
    handle(*frame);
  }
}

void Sender::handle(const wire::Frame& frame) {
  if (const wire::Stop* stop = frame.body_as_Stop()) throw Error(std::string(wire::view(stop->reason())));
  if (const wire::Credit* credit = frame.body_as_Credit()) acknowledge(credit->received(), credit->limit());
  if (const wire::Welcome* welcome = frame.body_as_Welcome()) {
    acknowledge(welcome->received(), welcome->limit());
    sent_ = received_;
    maxMessageSize_ = welcome->max_message_size();
    monitorKnowsTables_ = welcome->event_kinds() > static_cast<std::uint8_t>(wire::EventKind::Erase);
    joined_ = welcomed_ = true;
  }
}

void Sender::acknowledge(std::uint64_t received, std::uint64_t limit) {
  if (received < received_ || received > sent_) throw Error("the monitor acknowledged what was not sent");
  for (; received_ < received; ++received_) frames_.pop_front();
  limit_ = std::max(limit_, limit);
}

void Sender::send() {
  for (; sent_ < received_ + frames_.size(); ++sent_) {
    const std::string& frame = frames_[sent_ - received_];
    // ZeroMQ would drop the connection without a word.
    if (frame.size() > maxMessageSize_) {
      giveUp("a message of " + std::to_string(frame.size()) + " bytes is over the limit of " +
             std::to_string(maxMessageSize_) + " (the monitor's --max-message-size)");
    }
    if (!socket_.send(zmq::buffer(frame), zmq::send_flags::dontwait)) return;
  }
}

void Sender::sayStop(const std::string& reason) {
  socket_.set(zmq::sockopt::linger, static_cast<int>(kPartingTime.count()));
  socket_.send(zmq::buffer(wire::stopFrame(reason)), zmq::send_flags::dontwait);
}

void Sender::giveUp(const std::string& reason) {
  sayStop(reason);
  throw Error(reason);
}

void Sender::timeOut() const {
  const std::chrono::duration<double> timeout = joined_ ? options_.resumeTimeout : options_.joinTimeout;
  std::ostringstream text;
  if (joined_) {
    text << "the monitor at " << options_.endpoint << " is gone, and did not come back within " << timeout.count()
         << " s";
  } else {
    text << "no monitor answered at " << options_.endpoint << " within " << timeout.count() << " s";
    text << (handshakeFailed_ ? "; what listens there is another program, or the keys (TERMOS_KEY, TERMOS_MONITOR_KEY) "
                                "are missing or wrong"
                              : "; start `termos watch` there");
  }
  throw Error(text.str());
}

}  // namespace termos::client
