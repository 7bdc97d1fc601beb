#include "stream/connection_limit.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>

namespace termos {
namespace {

/// So many descriptors are taken to be open before the first connection, and as many again are kept for later files.
constexpr std::size_t kSpareDescriptors = 32;

std::atomic<std::uint64_t> turnedAway{0};

std::size_t descriptorLimit() { return static_cast<std::size_t>(sysconf(_SC_OPEN_MAX)); }

}  // namespace

std::size_t mostConnections() { return std::max(descriptorLimit(), 2 * kSpareDescriptors + 1) - 2 * kSpareDescriptors; }

std::string describeConnectionLimit() {
  return fmt::format("the limit of {} open files leaves room for {} sources (`ulimit -Hn` sets it)", descriptorLimit(),
                     mostConnections());
}

std::uint64_t connectionsTurnedAway() { return turnedAway; }

}  // namespace termos

/// Takes the place of the C library's. ZeroMQ has no bound on connections, and aborts the process when a Unix socket's
/// accept4 runs out of descriptors, but it passes over a connection that was aborted.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int accept4(int listener, sockaddr* address, socklen_t* size, int flags) {
  const auto connection = static_cast<int>(syscall(SYS_accept4, listener, address, size, flags));
  const bool hasRoom =
      connection < 0 ? errno != EMFILE
                     : static_cast<std::size_t>(connection) < termos::mostConnections() + termos::kSpareDescriptors;
  if (hasRoom) return connection;
  if (connection >= 0) close(connection);
  ++termos::turnedAway;
  errno = ECONNABORTED;
  return -1;
}
