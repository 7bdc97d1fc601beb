#pragma once

// Each connection takes a file descriptor, and the run's files need some too.

#include <cstddef>
#include <cstdint>
#include <string>

namespace termos {

/// How many connections the process's limit on descriptors leaves room for.
std::size_t mostConnections();

/// That, and how to raise it, for a message.
std::string describeConnectionLimit();

/// The connections that this process has closed at once, for want of that room.
std::uint64_t connectionsTurnedAway();

}  // namespace termos
