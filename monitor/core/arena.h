#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace termos {

/// Memory that is handed out piece by piece, never moves, and is given back all at once.
class Arena {
 public:
  /// Room for `count` objects, not initialised.
  template <typename T>
  std::span<T> allocate(std::size_t count) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= kAlignment);
    const std::size_t size = (count * sizeof(T) + kAlignment - 1) / kAlignment * kAlignment;
    if (size > free_.size()) grow(size);
    T* first = reinterpret_cast<T*>(free_.data());
    free_ = free_.subspan(size);
    return {first, count};
  }

  std::string_view copy(std::string_view text) {
    if (text.empty()) return {};
    char* room = allocate<char>(text.size()).data();
    std::memcpy(room, text.data(), text.size());
    return {room, text.size()};
  }

  /// Ends the life of all that was handed out, and keeps the largest block for reuse.
  void reset() {
    if (free_.size() == blockSize_) return;
    if (blocks_.size() > 1) blocks_.erase(blocks_.begin(), blocks_.end() - 1);
    if (!blocks_.empty()) free_ = {blocks_.back().get(), blockSize_};
  }

 private:
  static constexpr std::size_t kAlignment = 8;
  using Block = std::unique_ptr<std::byte[]>;  // NOLINT(*-avoid-c-arrays): a vector would zero it

  void grow(std::size_t size) {
    constexpr std::size_t kFirstBlock = 1024;
    constexpr std::size_t kLargestBlock = 1 << 20;
    blockSize_ = std::max({size, kFirstBlock, std::min(2 * blockSize_, kLargestBlock)});
    blocks_.emplace_back(new std::byte[blockSize_]);
    free_ = {blocks_.back().get(), blockSize_};
  }

  std::vector<Block> blocks_;
  std::size_t blockSize_ = 0;
  std::span<std::byte> free_;
};

}  // namespace termos
