#pragma once

#include <cstddef>

namespace termos {

/// The threads that work for one engine have seats. The one that feeds it has 0, and those of its Crew the next.
inline constexpr std::size_t kMostSeats = 8;
inline thread_local constinit std::size_t ownSeat = 0;

}  // namespace termos
