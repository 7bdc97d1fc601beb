#include "lab/nodes/node_init.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <deque>
#include <map>

#include "io/output_file.h"
#include "io/process.h"
#include "lab/nodes/node_network.h"

namespace termos::lab {
namespace {

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    must(pipe2(ends.data(), O_CLOEXEC), "make a pipe");
    reading = Descriptor(ends[0]);
    writing = Descriptor(ends[1]);
    fcntl(*reading, F_SETFL, O_NONBLOCK);
  }

  Descriptor reading;
  Descriptor writing;
};

/// Daemons keep sockets, locks and process ids at fixed places, so each node needs its own.
void mountOwnFolders(Number number) {
  const std::string lasting = fmt::format("{}/{}", kNodeFolders, number);
  mkdir(lasting.c_str(), 0755);
  must(chdir(lasting.c_str()), "enter a node's folder");
  must(mount("tmpfs", "/run", "tmpfs", 0, "mode=755"), "mount a node's /run");
  must(mkdir(kOwnFolder, 0755), "make a node's folder");
  must(mount(".", kOwnFolder, nullptr, MS_BIND, nullptr), "mount a node's folder");
  must(chdir(kOwnFolder), "enter a node's folder");
  must(mount("tmpfs", "/dev/shm", "tmpfs", 0, nullptr), "mount a node's /dev/shm");
  // These show the node's own processes and interfaces. A container may forbid them, and few daemons mind.
  mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, nullptr);
  mount("sysfs", "/sys", "sysfs", MS_NOSUID | MS_NODEV | MS_NOEXEC, nullptr);
}

class NodeInit {
 public:
  explicit NodeInit(const Channel& lab) : lab_(lab) {
    sigemptyset(&childSignal_);
    sigaddset(&childSignal_, SIGCHLD);
    std::signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_SETMASK, &childSignal_, nullptr);
    setenv("PATH", commandPath().c_str(), 1);
    for (const char* name : {"TERMOS_ENDPOINT", "TERMOS_KEY", "TERMOS_MONITOR_KEY"}) unsetenv(name);
  }

  void serve() {
    const Descriptor exits(must(signalfd(-1, &childSignal_, SFD_CLOEXEC | SFD_NONBLOCK), "watch a node's processes"));
    while (true) {
      reap();
      std::array<pollfd, 2> watched = {{{lab_.descriptor(), POLLIN, 0}, {*exits, POLLIN, 0}}};
      poll(watched.data(), watched.size(), -1);
      signalfd_siginfo signal{};
      if (read(*exits, &signal, sizeof signal) > 0 || watched[0].revents == 0) continue;
      std::optional<Letter> letter = lab_.receive();
      if (!letter) return;
      obey(std::move(*letter));
    }
  }

 private:
  void obey(Letter letter) {
    using enum Letter::Kind;
    if (letter.kind == File)
      files_.push_back(std::move(letter));
    else if (letter.kind == Build)
      build(static_cast<Number>(std::stoul(letter.words.at(0))), *IpAddress::parse(letter.words.at(1)));
    else if (letter.kind == Go)
      startNext();
    else if (letter.kind == Pause || letter.kind == Resume)
      pause(letter.kind == Pause);
    else
      waiting_.push_back(std::move(letter));
  }

  void build(Number number, const IpAddress& address) {
    const std::string name = fmt::format("node{}", number);
    must(sethostname(name.data(), name.size()), "name a node");
    mountOwnFolders(number);
    for (const Letter& file : files_) {
      OutputFile out(file.words.at(0));
      out.begin();
      out.buffer() = file.words.at(1);
      out.flush();
    }
    // This process keeps the tap open too. The last to close it waits for the kernel, which the hub has no time for.
    network_ = buildNetwork(number, address);
    lab_.send(Letter::Kind::Ready, {std::to_string(network_.interfaceIndex)},
              {*network_.tap, *network_.routeNews, *network_.netlink, *network_.probes});
  }

  /// Starts commands until one is a step of the setup, which the rest must wait for.
  void startNext() {
    if (waiting_.empty() || waiting_.front().kind != Letter::Kind::Setup) lab_.send(Letter::Kind::SetUp);
    while (!waiting_.empty()) {
      Letter command = std::move(waiting_.front());
      waiting_.pop_front();
      const bool isSetup = command.kind == Letter::Kind::Setup;
      const std::vector<std::string> words(command.words.begin() + 1, command.words.end());
      // With pipes of its own, a command's last line ends when it does, and no other command can write into it.
      const Pipe output, errors;
      lab_.send(Letter::Kind::Started, {command.words.front()}, {*output.reading, *errors.reading});
      sigprocmask(SIG_UNBLOCK, &childSignal_, nullptr);  // or the command would inherit the mask
      const pid_t id = startProcess(words, {.output = *output.writing, .errors = *errors.writing});
      sigprocmask(SIG_BLOCK, &childSignal_, nullptr);
      running_.emplace(id, std::move(command));
      if (isSetup) break;
    }
    if (paused_) pause(true);
  }

  void pause(bool paused) {
    paused_ = paused;
    kill(-1, paused ? SIGSTOP : SIGCONT);  // From process 1, that is every other process of this node.
  }

  void reap() {
    int status = 0;
    for (pid_t id = 0; (id = waitpid(-1, &status, WNOHANG)) > 0;) {
      const auto ended = running_.extract(id);
      if (!ended) continue;
      const std::string& name = ended.mapped().words.front();
      if (const auto failure = exitFailure(name, status)) throw Error(*failure);
      if (ended.mapped().kind == Letter::Kind::Daemon) {
        throw Error(name + " exited with status 0, but a daemon must keep running in the foreground");
      }
      if (ended.mapped().kind == Letter::Kind::Setup) startNext();
    }
  }

  const Channel& lab_;
  sigset_t childSignal_{};
  std::vector<Letter> files_;
  std::deque<Letter> waiting_;
  std::map<pid_t, Letter> running_;
  NodeNetwork network_;
  bool paused_ = false;
};

}  // namespace

std::string commandPath() {
  const char* own = std::getenv("PATH");
  return fmt::format("{}:/usr/local/sbin:/usr/sbin:/sbin", own != nullptr ? own : "/usr/bin:/bin");
}

void runNodeInit(const Channel& lab) {
  prctl(PR_SET_NAME, "lab-node");
  std::optional<NodeInit> init;
  try {
    init.emplace(lab).serve();
  } catch (const std::exception& error) {
    lab.send(Letter::Kind::Failed, {error.what()});
    while (lab.receive()) {
    }
  }
  _exit(0);
}

}  // namespace termos::lab
