#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>

#include "campaign/plan.h"

namespace termos::campaign {

/// A process without input, in a group of its own. Nothing in that group outlives this object.
class Child {
 public:
  static constexpr std::chrono::milliseconds kPollPeriod{10};

  struct Setup {
    fs::path directory;
    fs::path output;  ///< What it prints is added to these two files, or goes where ours does.
    fs::path errors;
    std::optional<Words> environment;  ///< In place of ours.
  };

  /// Throws Error.
  explicit Child(const Words& command, const Setup& setup = {});
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { stop(); }

  /// Does not wait.
  bool ended();
  /// False if it has not ended when `stopped` is true, or after so many seconds. Time for which this process was
  /// suspended does not count.
  bool await(std::optional<double> seconds, const std::function<bool()>& stopped = {});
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
