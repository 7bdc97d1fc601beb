// The simulation's thread encodes each event into the frame in hand, and seals that when it is full. The sender's
// thread takes sealed frames as the monitor's credit allows. If too many pile up, the simulation waits: that is how a
// slow monitor slows the simulation and loses nothing.
//
// A frame that is not full is sealed by the sender, every 20 ms or after a promise, and only if there is
// credit for it. So frames are small while the monitor keeps up, and grow when it falls behind.

#include "sending/outbox.h"

#include <cstdio>
#include <utility>

namespace termos::client {
namespace {

/// Some 2,000 events, which the monitor decodes and checks without leaving the processor's cache.
constexpr std::size_t kFrameBytes = 64 << 10;
constexpr std::size_t kWaitingFrames = 16;

}  // namespace

bool Outbox::add(const Event& event) {
  std::unique_lock lock(mutex_);
  if (!failure_.empty()) return false;
  if (!encoder_.add(event)) return refuseLocked(encoder_.problem());
  if (encoder_.bytes() < kFrameBytes) return true;
  seal(false);
  wakeSender();
  changed_.wait(lock, [&] { return sealed_.size() < kWaitingFrames || !failure_.empty(); });
  return failure_.empty();
}

bool Outbox::promise(Time time) {
  std::unique_lock lock(mutex_);
  if (!failure_.empty()) return false;
  if (!encoder_.promise(time)) return refuseLocked(encoder_.problem());
  promised_ = true;
  const bool wake = std::exchange(senderWaits_, false);
  lock.unlock();
  if (wake) wakeup_.ring();
  return true;
}

bool Outbox::end() {
  std::unique_lock lock(mutex_);
  if (!failure_.empty()) return false;
  seal(true);
  closed_ = true;
  wakeup_.ring();
  changed_.wait(lock, [&] { return acknowledged_ || !failure_.empty(); });
  return acknowledged_;
}

void Outbox::abandon(const std::string& why) {
  const std::lock_guard lock(mutex_);
  abandonLocked(why);
}

void Outbox::refuse(const std::string& why) {
  const std::lock_guard lock(mutex_);
  if (failure_.empty()) refuseLocked(why);
}

std::string Outbox::failure() {
  const std::lock_guard lock(mutex_);
  return failure_;
}

Outbox::Progress Outbox::take(std::deque<std::string>& frames, std::uint64_t limit, bool flush) {
  const std::lock_guard lock(mutex_);
  if ((flush || promised_) && lastSealed_ < limit && !encoder_.empty()) seal(false);
  while (!sealed_.empty() && lastSealed_ - sealed_.size() < limit) {
    frames.push_back(std::move(sealed_.front()));
    sealed_.pop_front();
  }
  changed_.notify_one();
  senderWaits_ = lastSealed_ < limit;
  return {closed_ && sealed_.empty(), abandoned_, encoder_.usesTables()};
}

void Outbox::acknowledgeEnd() {
  const std::lock_guard lock(mutex_);
  acknowledged_ = true;
  changed_.notify_one();
}

void Outbox::fail(const std::string& why) {
  const std::lock_guard lock(mutex_);
  if (!abandoned_) failLocked(why);
}

void Outbox::seal(bool end) {
  sealed_.emplace_back(encoder_.finish(++lastSealed_, end));
  promised_ = false;
}

void Outbox::wakeSender() {
  if (std::exchange(senderWaits_, false)) wakeup_.ring();
}

bool Outbox::refuseLocked(const std::string& why) {
  abandonLocked(why);
  failLocked(why);
  return false;
}

void Outbox::abandonLocked(const std::string& why) {
  if (closed_ || !failure_.empty()) return;
  if (!encoder_.empty()) seal(false);
  closed_ = true;
  abandoned_ = why;
  wakeup_.ring();
}

void Outbox::failLocked(const std::string& why) {
  failure_ = "source " + options_.name + ": " + why;
  // Said here, on whichever thread, because the simulation may not call again for a long time.
  if (options_.onLoss == OnLoss::Continue) {
    std::fprintf(stderr, "termos: %s; the simulation goes on unmonitored\n", failure_.c_str());
  }
  changed_.notify_one();
}

}  // namespace termos::client
