#pragma once

// Each connection takes a file descriptor, and the run's files need some too.

#include <cstddef>
#include <cstdint>
#include <string>

namespace termos {

/// How many connections the process's limit on descriptors leaves room for.
std::size_t mostConnections();

/// The limit and how to raise it, in words for a message.
std::string describeConnectionLimit();

/// How many connections this process has closed at once, because it had no descriptors to spare.
std::uint64_t connectionsTurnedAway();

}  // namespace termos
