#pragma once

#include <termos/client.h>

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <string>

#include "sending/encoder.h"
#include "wire/wakeup.h"

namespace termos::client {

/// Where the simulation's thread leaves events and the sender's thread picks them up.
class Outbox {
 public:
  struct Progress {
    bool last = false;                     ///< Every frame that there will be has been taken.
    std::optional<std::string> abandoned;  ///< Why the source does not end cleanly.
    bool usesTables = false;
  };

  explicit Outbox(const Options& options) : options_(options) {}

  /// For the simulation's thread. False means that the source has failed.
  bool add(const Event& event);
  bool promise(Time time);
  /// Waits for the monitor's acknowledgement.
  bool end();
  /// Does nothing after an end or a failure.
  void abandon(const std::string& why);
  /// Abandons the source, and makes the next call fail.
  void refuse(const std::string& why);
  std::string failure();

  /// For the sender's thread. Appends frames up to number `limit`. Events that fill no frame come with `flush`, or
  /// after a promise.
  Progress take(std::deque<std::string>& frames, std::uint64_t limit, bool flush);
  void acknowledgeEnd();
  void fail(const std::string& why);
  const wire::Wakeup& wakeup() const { return wakeup_; }

 private:
  void seal(bool end);
  void wakeSender();
  bool refuseLocked(const std::string& why);
  void abandonLocked(const std::string& why);
  void failLocked(const std::string& why);

  const Options& options_;
  wire::Wakeup wakeup_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Encoder encoder_;
  std::deque<std::string> sealed_;
  std::uint64_t lastSealed_ = 0;
  bool promised_ = false;
  bool senderWaits_ = false;  ///< The sender has credit and no frame, so a new one should wake it.
  bool closed_ = false;
  bool acknowledged_ = false;
  std::optional<std::string> abandoned_;
  std::string failure_;
};

}  // namespace termos::client
