#pragma once

#include <algorithm>
#include <cstddef>

namespace termos {

/// Asks the processor for objects that are about to be used. For Pool and Prefetcher.
template <typename T>
void prefetch(const T* first, std::size_t count = 1) {
  constexpr std::size_t kCacheLine = 64;
  constexpr std::size_t kMostBytes = 8 * kCacheLine;
  const auto* bytes = reinterpret_cast<const char*>(first);
  const std::size_t size = std::min(count * sizeof(T), kMostBytes);  // NOLINT(bugprone-sizeof-expression)
  for (std::size_t at = 0; at < size; at += kCacheLine) __builtin_prefetch(bytes + at);
  if (size > 0) __builtin_prefetch(bytes + size - 1);
  asm volatile("");  // Or GCC finds that the caller does nothing, and drops the call.
}

}  // namespace termos
