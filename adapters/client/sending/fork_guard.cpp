#include "sending/fork_guard.h"

#include <pthread.h>
#include <sys/mman.h>

#include <cerrno>
#include <new>
#include <system_error>

namespace termos::client {

ForkGuard::ForkGuard() {
  static const int kFailure = pthread_atfork(nullptr, nullptr, [] { ++forks_; });
  if (kFailure != 0) throw std::system_error(kFailure, std::generic_category(), "pthread_atfork");
  void* memory = mmap(nullptr, sizeof *state_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  state_ = new (memory) std::atomic<State>(State::Open);
}

ForkGuard::~ForkGuard() { munmap(state_, sizeof *state_); }

}  // namespace termos::client
