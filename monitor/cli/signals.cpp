#include "cli/signals.h"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>

namespace termos {
namespace {

/// When the first interrupt came, in milliseconds. 0 until one has.
std::atomic<std::int64_t> firstInterrupt{0};

/// Negative until the run is settled.
std::atomic<int> settledStatus{-1};

void onInterrupt(int number) {
  if (settledStatus >= 0) std::_Exit(settledStatus);
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const std::int64_t now = clock.tv_sec * 1000 + clock.tv_nsec / 1'000'000 + 1;
  std::int64_t first = 0;
  // `timeout` and shells may deliver one interrupt twice: to the process, and to its group.
  if (!firstInterrupt.compare_exchange_strong(first, now) && now - first >= 1000) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

void handle(int number, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(number, &action, nullptr);
}

}  // namespace

void catchInterrupts() {
  handle(SIGINT, onInterrupt);
  handle(SIGTERM, onInterrupt);
  struct sigaction hangUp {};
  sigaction(SIGHUP, nullptr, &hangUp);
  const bool underNohup = hangUp.sa_handler == SIG_IGN;
  if (!underNohup) handle(SIGHUP, onInterrupt);
}

bool interrupted() { return firstInterrupt != 0; }

ExitStatus settle(ExitStatus status) {
  settledStatus = static_cast<int>(status);
  if (interrupted()) std::_Exit(settledStatus);
  return status;
}

void stopWhenAsked() {
  handle(SIGTSTP, [](int) { std::raise(SIGSTOP); });
}

void catchWriteSignals() {
  // Unlike an ignored signal, a handler is not inherited by a launched simulator.
  for (const int number : {SIGPIPE, SIGXFSZ}) handle(number, [](int) {});
}

}  // namespace termos
