#pragma once

#include <cstddef>
#include <cstdint>

namespace termos {

/// Reads numbers in network byte order. Past the end it gives zeros, and ok() turns false.
class ByteReader {
 public:
  ByteReader(const std::uint8_t* bytes, std::size_t size) : next_(bytes), left_(size) {}

  std::uint8_t u8() { return static_cast<std::uint8_t>(number<1>()); }
  std::uint16_t u16() { return static_cast<std::uint16_t>(number<2>()); }
  std::uint32_t u32() { return static_cast<std::uint32_t>(number<4>()); }
  std::uint64_t u64() { return number<8>(); }
  void skip(std::size_t count) { advance(count); }

  /// The next `count` bytes, as a reader of their own.
  ByteReader take(std::size_t count) {
    ByteReader part(next_, count);
    if (!advance(count)) {
      part.left_ = 0;
      part.ok_ = false;
    }
    return part;
  }

  /// The same, or all that is left if that is less.
  ByteReader takeUpTo(std::size_t count) { return take(count < left_ ? count : left_); }

  const std::uint8_t* data() const { return next_; }
  std::size_t left() const { return left_; }
  bool ok() const { return ok_; }

 private:
  bool advance(std::size_t count) {
    if (count > left_) {
      ok_ = false;
      left_ = 0;
      return false;
    }
    next_ += count;
    left_ -= count;
    return true;
  }

  template <std::size_t Size>
  std::uint64_t number() {
    const std::uint8_t* const first = next_;
    if (!advance(Size)) return 0;
    std::uint64_t value = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Size; ++i) value = value << 8U | first[i];
    return value;
  }

  const std::uint8_t* next_;
  std::size_t left_;
  bool ok_ = true;
};

}  // namespace termos
