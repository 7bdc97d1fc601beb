#pragma once

#include <sys/types.h>

#include "lab/nodes/channel.h"

namespace termos::lab {

/// The process that makes the nodes, and whose end is theirs.
///
///     termos-lab               in the host's namespaces, so that it reaches the monitor
///     └─ nursery               process 1 of its own user, PID, mount and network namespaces
///        └─ a node's init      process 1 of its own PID, mount, network, IPC and host name namespaces
///           └─ its commands
///
/// When process 1 of a PID namespace ends, the kernel kills all others in it. The nursery ends when its channel to the
/// lab closes, so nothing outlives the lab however that dies. In the user namespace the lab's user counts as root, with
/// no rights over anything of the host's.
class Nursery {
 public:
  /// It forks, so the program must not have started a thread yet. Throws Error that says what the system lacks.
  Nursery();
  Nursery(const Nursery&) = delete;
  Nursery& operator=(const Nursery&) = delete;
  /// Returns once every process of every node is gone.
  ~Nursery();

  /// The channel to a new node's init, which ends when that is closed.
  Channel newNode() const;

 private:
  std::optional<Channel> channel_;
  pid_t id_ = -1;
};

}  // namespace termos::lab
