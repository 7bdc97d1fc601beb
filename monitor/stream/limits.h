#pragma once

#include <cstddef>

namespace termos {

/// Bounds on what sources and recordings can make the monitor hold. A refusal names the flag in the comment.
struct StreamLimits {
  std::size_t messageBytes = 16 << 20;     ///< --max-message-size: one message from a live source.
  std::size_t chunkBytes = 256 << 20;      ///< --max-chunk-size: one chunk of a recording, decompressed.
  std::size_t instantEvents = 10'000'000;  ///< --max-instant-events: one source's events with one time.
  std::size_t eventsAhead = 2'000'000;     ///< --max-ahead: what is held of a source while another one is silent.
};

}  // namespace termos
