#include "lab/nodes/nursery.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>

#include "lab/nodes/node_init.h"

namespace termos::lab {
namespace {

/// As fork, but the child is in new namespaces.
pid_t forkInto(int namespaces) { return static_cast<pid_t>(syscall(SYS_clone, namespaces | SIGCHLD, 0, 0, 0, 0)); }

bool kernelSays(const char* path, std::string_view value) {
  std::string word;
  std::ifstream(path) >> word;
  return word == value;
}

std::string howToAllowNamespaces() {
  if (kernelSays("/proc/sys/kernel/unprivileged_userns_clone", "0")) {
    return "As root, run `sysctl kernel.unprivileged_userns_clone=1`";
  }
  if (kernelSays("/proc/sys/user/max_user_namespaces", "0"))
    return "As root, run `sysctl user.max_user_namespaces=10000`";
  if (kernelSays("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1")) {
    return "As root, run `sysctl kernel.apparmor_restrict_unprivileged_userns=0`";
  }
  return "A container must be allowed to make them, as Docker's are with --privileged";
}

[[noreturn]] void refuseWithoutNamespaces(std::string_view why) {
  throw Error(fmt::format("{}. The lab needs user namespaces for its nodes. {}", why, howToAllowNamespaces()));
}

void writeOwn(const std::string& name, std::string_view text) {
  const std::string path = "/proc/self/" + name;
  const Descriptor file(must(open(path.c_str(), O_WRONLY | O_CLOEXEC), "write " + path));
  must(write(*file, text.data(), text.size()), "write " + path);
}

/// A pipe that the lab inherited would otherwise stay open for as long as any node does.
void keepOnly(int descriptor) {
  const int nothing = open("/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nothing, stream);
  for (int other = STDERR_FILENO + 1; other < descriptor; ++other) close(other);
  closefrom(descriptor + 1);
}

void prepareNursery(uid_t user, gid_t group) {
  setpgid(0, 0);  // Ctrl-C is for the lab alone.
  writeOwn("setgroups", "deny");
  writeOwn("uid_map", fmt::format("0 {} 1", user));
  writeOwn("gid_map", fmt::format("0 {} 1", group));
  must(mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "keep the nodes' mounts from the host");
  must(mount("tmpfs", kNodeFolders, "tmpfs", 0, nullptr), "mount a tmpfs for the nodes");
}

[[noreturn]] void runNursery(const Channel& lab, uid_t user, gid_t group) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "lab-nursery");
  keepOnly(lab.descriptor());
  try {
    prepareNursery(user, group);
    lab.send(Letter::Kind::Ready);
    std::signal(SIGCHLD, SIG_IGN);  // so that nodes that end need no waiting for
    while (std::optional<Letter> letter = lab.receive()) {
      const Channel node(std::move(letter->descriptors.at(0)));
      const pid_t id = forkInto(CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS);
      if (id < 0) {
        node.send(Letter::Kind::Failed,
                  {"cannot make its namespaces: " + lastError() + "; see the limits in /proc/sys/user"});
        while (node.receive()) {  // Closing a channel with unread letters would lose this one too.
        }
      }
      if (id != 0) continue;
      close(lab.descriptor());
      runNodeInit(node);
    }
  } catch (const std::exception& error) {
    lab.send(Letter::Kind::Failed, {error.what()});
  }
  _exit(0);
}

}  // namespace

Nursery::Nursery() {
  std::optional<std::pair<Channel, Channel>> ends = Channel::pair();
  const uid_t user = geteuid();
  const gid_t group = getegid();
  id_ = forkInto(CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWNET);
  if (id_ < 0) refuseWithoutNamespaces("cannot make namespaces: " + lastError());
  if (id_ == 0) runNursery(ends->second, user, group);
  channel_ = std::move(ends->first);
  ends.reset();
  const std::optional<Letter> answer = channel_->receive();
  if (answer && answer->kind == Letter::Kind::Ready) return;
  waitpid(id_, nullptr, 0);
  refuseWithoutNamespaces(answer ? answer->words.at(0) : "the process in the new namespaces was killed");
}

Nursery::~Nursery() {
  channel_.reset();
  TEMP_FAILURE_RETRY(waitpid(id_, nullptr, 0));
}

Channel Nursery::newNode() const {
  auto [ours, theirs] = Channel::pair();
  channel_->send(Letter::Kind::NewNode, {}, {theirs.descriptor()});
  return std::move(ours);
}

}  // namespace termos::lab
