#pragma once

#include <sys/types.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "session/pump.h"

namespace termos {

/// A simulator that the monitor starts. Neither it nor anything that it starts outlives this object.
///
/// It stays in the monitor's process group, so that it can use the terminal, as a debugger must.
class LaunchedCommand {
 public:
  /// Sets TERMOS_ENDPOINT for it. Throws Error if it cannot be started.
  LaunchedCommand(const std::vector<std::string>& words, const std::string& endpoint, bool outputToStandardError,
                  Interrupted interrupted);
  LaunchedCommand(const LaunchedCommand&) = delete;
  LaunchedCommand& operator=(const LaunchedCommand&) = delete;
  ~LaunchedCommand() { terminate(); }

  /// Notices the command's exit, and clears away the orphans that it left and that have ended. Does not wait.
  void reap();
  bool exited() const { return exited_; }
  /// How the command failed, once reap() has seen it exit. Empty if it succeeded.
  std::optional<remark::CommandFailed> failure() const { return failure_; }
  /// Sends SIGTERM and, two seconds later or half a second after an interrupt, SIGKILL. That is no failure of the
  /// command's.
  void terminate();

 private:
  std::set<pid_t> running() const;

  Interrupted interrupted_;
  std::set<pid_t> inherited_;  ///< Children from before, such as a shell's `>(…)`, which are not ours to end.
  pid_t id_ = -1;
  bool exited_ = false;
  std::optional<remark::CommandFailed> failure_;
};

}  // namespace termos
