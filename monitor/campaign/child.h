#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>

#include "campaign/plan.h"

namespace termos::campaign {

/// A process without input, in a group of its own. Nothing in that group outlives this object.
class Child {
 public:
  static constexpr std::chrono::milliseconds kPollPeriod{10};

  /// What it prints is added to those files, or goes where ours does. Throws Error.
  explicit Child(const Words& command, const fs::path& directory = {}, const fs::path& output = {},
                 const fs::path& errors = {});
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { stop(); }

  /// Does not wait.
  bool ended();
  /// Sends SIGTERM, once.
  void askToStop();
  /// Asks, and kills it if that takes long. Gives waitpid's status.
  int stop();

 private:
  pid_t id_ = -1;
  std::optional<int> status_;
  bool asked_ = false;
};

}  // namespace termos::campaign
