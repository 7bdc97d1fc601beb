#pragma once

#include <cstddef>
#include <span>

namespace termos {

/// Asks the processor to fetch memory that is about to be used. It changes no result.
inline void prefetchAt(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // Or GCC finds that the caller does nothing, and drops the call.
}

template <typename T>
void prefetch(std::span<const T> objects) {
  constexpr std::size_t kCacheLine = 64;
  const std::span<const std::byte> bytes = std::as_bytes(objects);
  for (std::size_t at = 0; at < bytes.size(); at += kCacheLine) prefetchAt(&bytes[at]);
  if (!bytes.empty()) prefetchAt(&bytes.back());
}

template <typename T>
void prefetch(const T* object) {
  prefetch(std::span<const T>(object, 1));
}

}  // namespace termos
