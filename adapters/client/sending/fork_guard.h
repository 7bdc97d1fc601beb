#pragma once

#include <atomic>
#include <cstdint>

namespace termos::client {

/// A forked process inherits a client but not its sending thread, so its events would go nowhere. This tells it so, and
/// carries word of the attempt back to the owner, in memory that the two share.
class ForkGuard {
 public:
  static constexpr const char* kMisuse = "a forked process used its parent's client; make a Client in each process";

  ForkGuard();
  ForkGuard(const ForkGuard&) = delete;
  ForkGuard& operator=(const ForkGuard&) = delete;
  ~ForkGuard();

  bool inForkedProcess() const { return forks_ != forksAtStart_; }

  /// For the forked process. False if the owner has ended the source, and will not look again.
  bool reportMisuse() { return state_->exchange(State::Misused) != State::Closed; }

  /// For the owner: whether a forked process has tried to use the client.
  bool misused() const { return state_->load(std::memory_order_relaxed) == State::Misused; }
  /// The owner's last look. False after a misuse.
  bool close() { return state_->exchange(State::Closed) != State::Misused; }

 private:
  enum class State : std::uint8_t { Open, Misused, Closed };

  /// The forks between the program's start and this process. Comparing process ids would cost a system call an event.
  static inline unsigned forks_ = 0;
  unsigned forksAtStart_ = forks_;
  std::atomic<State>* state_;
};

}  // namespace termos::client
