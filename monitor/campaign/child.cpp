#include "campaign/child.h"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>
#include <utility>

#include "core/error.h"
#include "io/process.h"

namespace termos::campaign {

Child::Child(const Words& command, const Setup& setup) {
  std::vector<int> descriptors;
  const absl::Cleanup closing = [&] {
    for (const int descriptor : descriptors) close(descriptor);
  };
  const auto opened = [&](const fs::path& file, int flags) {
    const int descriptor = open(file.c_str(), flags | O_CLOEXEC, DEFFILEMODE);
    if (descriptor < 0)
      throw Error(fmt::format("{}: cannot open: {}", file.string(), std::generic_category().message(errno)));
    return descriptors.emplace_back(descriptor);
  };
  constexpr int kAppend = O_WRONLY | O_CREAT | O_APPEND;
  ProcessSetup process{setup.environment, setup.directory, opened("/dev/null", O_RDONLY)};
  process.ownGroup = true;
  if (!setup.output.empty()) process.output = opened(setup.output, kAppend);
  if (!setup.errors.empty()) process.errors = opened(setup.errors, kAppend);
  id_ = startProcess(command, process);
}

bool Child::ended() {
  // It stays unreaped, so that its group's id can't pass to another process.
  siginfo_t info{};
  return status_ || waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

bool Child::await(std::optional<double> seconds, const std::function<bool()>& stopped) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kSuspension{500};
  std::chrono::duration<double> waited{};
  while (!ended()) {
    if ((stopped && stopped()) || (seconds && waited.count() > *seconds)) return false;
    const Clock::time_point before = Clock::now();
    std::this_thread::sleep_for(kPollPeriod);
    // Time spent suspended must not count, and no clock leaves it out. A short sleep that took very long shows it.
    if (const Clock::duration slept = Clock::now() - before; slept < kSuspension) waited += slept;
  }
  return true;
}

void Child::askToStop() {
  if (ended() || std::exchange(asked_, true)) return;
  kill(id_, SIGTERM);
  kill(id_, SIGCONT);
}

int Child::stop() {
  if (status_) return *status_;
  askToStop();
  constexpr double kPatienceSeconds = 10;
  await(kPatienceSeconds);
  kill(-id_, SIGKILL);
  waitpid(id_, &status_.emplace(), 0);
  return *status_;
}

}  // namespace termos::campaign
