#pragma once

#include <termos/client.h>

#include <chrono>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <zmq.hpp>

#include "sending/outbox.h"
#include "wire/frames.h"

namespace termos::client {

/// The source's side of the protocol: it joins, sends what the credit allows, keeps each frame until the monitor has
/// it, and resumes on a new connection when one drops.
class Sender {
 public:
  /// Throws if the endpoint or the keys are unusable.
  Sender(const Options& options, Outbox& outbox);

  /// Until the source has ended or failed, which the outbox is told.
  void run();

 private:
  using Clock = std::chrono::steady_clock;

  void connect();
  /// False when there is nothing more to do.
  bool step();
  void wait();
  bool connectionDropped();
  void receive();
  void handle(const wire::Frame& frame);
  void acknowledge(std::uint64_t received, std::uint64_t limit);
  void send();
  void sayStop(const std::string& reason);
  [[noreturn]] void giveUp(const std::string& reason);
  [[noreturn]] void timeOut() const;

  const Options& options_;
  Outbox& outbox_;
  std::string secretKey_;
  std::string monitorKey_;
  std::uint64_t session_ = 0;

  zmq::context_t context_;
  zmq::socket_t socketEvents_;
  zmq::socket_t socket_;
  std::uint64_t connections_ = 0;
  wire::Verifier verifier_;

  bool joined_ = false;    ///< On any connection so far.
  bool welcomed_ = false;  ///< On this connection.
  bool handshakeFailed_ = false;
  Clock::time_point deadline_;  ///< By when a Welcome must come.
  Clock::time_point nextFlush_;
  Clock::time_point lastStep_ = Clock::now();

  std::deque<std::string> frames_;  ///< From number received_ + 1 on.
  std::uint64_t received_ = 0;
  std::uint64_t sent_ = 0;
  std::uint64_t limit_ = 0;
  std::uint64_t maxMessageSize_ = 0;
  bool monitorKnowsTables_ = false;
};

}  // namespace termos::client
