#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.h"

namespace termos::testing {

using Words = std::vector<std::string>;

struct ProcessOptions {
  std::string folder;  ///< To run in, if not the test's own.
  Words environment;   ///< NAME=VALUE, on top of the test's own.
  /// How long any one wait may take before it throws. Generous: it only ends tests that would hang.
  std::chrono::seconds patience{120};
};

struct Finished {
  int status = 0;  ///< The exit status, or 128 plus the signal that ended it.
  std::string out;
  std::string err;
};

/// A real process in a process group of its own, which is killed with this object.
class Process {
 public:
  explicit Process(const Words& command, ProcessOptions options = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  /// To its standard input, which stays open until closeInput.
  void write(std::string_view text) const;
  void closeInput();
  void signal(int number) const;
  bool running();

  /// What it has written so far.
  std::string out() const;
  std::string err() const;
  /// Wait until the text has been written; they throw if the process ends first.
  void awaitOut(std::string_view text);
  void awaitErr(std::string_view text);
  void await(const std::function<bool()>& condition, std::string_view what);

  /// Waits for its end, without closing its input.
  Finished wait();

 private:
  ProcessOptions options_;
  TemporaryFolder outputs_;
  pid_t id_ = -1;
  int input_ = -1;
  std::optional<int> status_;
};

/// Runs a command to its end.
Finished run(const Words& command, std::string_view input = {}, const ProcessOptions& options = {});

/// The path of a program that the project builds.
std::string program(std::string_view name = "termos");

/// What a jq filter makes of the JSON, compact and without line ends.
inline std::string query(const std::string& json, const std::string& filter) {
  return run({"jq", "-cj", filter}, json).out;
}

/// Runs `termos` with these arguments.
Finished runTermos(Words arguments, std::string_view input = {}, const ProcessOptions& options = {});

}  // namespace termos::testing
