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

Child::Child(const Words& command, const fs::path& directory, const fs::path& output, const fs::path& errors) {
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
  ProcessSetup setup{.directory = directory, .input = opened("/dev/null", O_RDONLY), .ownGroup = true};
  if (!output.empty()) setup.output = opened(output, kAppend);
  if (!errors.empty()) setup.errors = opened(errors, kAppend);
  id_ = startProcess(command, setup);
}

bool Child::ended() {
  // It stays unreaped, so that its group's id can't pass to another process.
  siginfo_t info{};
  return status_ || waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

void Child::askToStop() {
  if (!ended() && !std::exchange(asked_, true)) kill(id_, SIGTERM);
}

int Child::stop() {
  if (status_) return *status_;
  askToStop();
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!ended() && std::chrono::steady_clock::now() < deadline) std::this_thread::sleep_for(kPollPeriod);
  kill(-id_, SIGKILL);
  waitpid(id_, &status_.emplace(), 0);
  return *status_;
}

}  // namespace termos::campaign
