#include "support/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>
#include <thread>
#include <utility>

namespace termos::testing {
namespace {

/// `env` sets the folder and the variables, and undoes the signals that the test, or what started it, ignores.
Words throughEnv(const Words& command, const ProcessOptions& options) {
  Words words = {"env", "--default-signal"};
  if (!options.folder.empty()) words.push_back("--chdir=" + options.folder);
  words.insert(words.end(), options.environment.begin(), options.environment.end());
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

pid_t spawn(Words words, int input, const TemporaryFolder& outputs) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, outputs.write("out", "").c_str(), O_WRONLY | O_APPEND, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, outputs.write("err", "").c_str(), O_WRONLY | O_APPEND, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  pid_t id = -1;
  const int error = posix_spawnp(&id, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "posix_spawn");
  return id;
}

}  // namespace

Process::Process(const Words& command, ProcessOptions options) : options_(std::move(options)) {
  std::signal(SIGPIPE, SIG_IGN);  // A process may end without reading its input.
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  input_ = ends[1];
  id_ = spawn(throughEnv(command, options_), ends[0], outputs_);
  close(ends[0]);
}

Process::~Process() {
  closeInput();
  // It has not been reaped, so its id can't have passed to another process.
  kill(-id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::write(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t written = ::write(input_, text.data(), text.size());
    if (written < 0) return;
    text.remove_prefix(static_cast<std::size_t>(written));
  }
}

void Process::closeInput() {
  if (input_ >= 0) close(std::exchange(input_, -1));
}

void Process::signal(int number) const { kill(id_, number); }

bool Process::running() {
  siginfo_t info{};
  if (!status_ && waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0) {
    status_ = info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
  }
  return !status_;
}

std::string Process::out() const { return readFile(outputs_ / "out"); }

std::string Process::err() const { return readFile(outputs_ / "err"); }

void Process::awaitOut(std::string_view text) {
  await([&] { return contains(out(), text); }, text);
}

void Process::awaitErr(std::string_view text) {
  await([&] { return contains(err(), text); }, text);
}

void Process::await(const std::function<bool()>& condition, std::string_view what) {
  const auto deadline = std::chrono::steady_clock::now() + options_.patience;
  while (true) {
    const bool hopeless = !running() || std::chrono::steady_clock::now() > deadline;
    if (condition()) return;
    if (hopeless) {
      throw std::runtime_error(fmt::format("waited in vain for {}\nout: {}\nerr: {}", what, out(), err()));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

Finished Process::wait() {
  await([&] { return !running(); }, "the process to end");
  return {status_.value_or(-1), out(), err()};
}

Finished run(const Words& command, std::string_view input, const ProcessOptions& options) {
  Process process(command, options);
  process.write(input);
  process.closeInput();
  return process.wait();
}

std::string program(std::string_view name) { return std::filesystem::path(TERMOS_BIN_DIR) / name; }

Finished runTermos(Words arguments, std::string_view input, const ProcessOptions& options) {
  arguments.insert(arguments.begin(), program());
  return run(arguments, input, options);
}

}  // namespace termos::testing
