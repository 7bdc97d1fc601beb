#include "recording/mcap_compression.h"

#include <lz4frame.h>

#include <algorithm>

#include "recording/mcap.h"

namespace termos::mcap {

// RFC 8878, section 3.1.1.
std::string plainZstdFrame(std::string_view bytes) {
  constexpr std::uint8_t kOneSegmentWithSize = 0xA0;
  std::string frame;
  putFields(frame, std::uint32_t{ZSTD_MAGICNUMBER}, kOneSegmentWithSize, static_cast<std::uint32_t>(bytes.size()));
  do {
    const std::string_view block = bytes.substr(0, ZSTD_BLOCKSIZE_MAX);
    bytes.remove_prefix(block.size());
    // Three bytes: whether it is the last block, its type (0, raw) and its size.
    const std::size_t header = (bytes.empty() ? 1 : 0) | block.size() << 3;
    putFields(frame, static_cast<std::uint8_t>(header), static_cast<std::uint16_t>(header >> 8), Raw{block});
  } while (!bytes.empty());
  return frame;
}

std::string_view Decompressor::unpack(std::string_view compression, std::string_view packed, std::size_t size) {
  if (compression.empty()) {
    if (packed.size() != size) damaged("a chunk's size is wrong");
    return packed;
  }
  if (compression != kZstd && compression != "lz4") damaged("a chunk's compression is not zstd, lz4 or none");
  unpacked_.resize(std::max(unpacked_.size(), size));
  if (!(compression == kZstd ? unpackZstd(packed, size) : unpackLz4(packed, size))) {
    damaged("a chunk cannot be decompressed");
  }
  return {unpacked_.data(), size};
}

bool Decompressor::unpackZstd(std::string_view packed, std::size_t size) {
  if (!zstd_) throw std::bad_alloc();
  return ZSTD_decompressDCtx(zstd_.get(), unpacked_.data(), size, packed.data(), packed.size()) == size;
}

bool Decompressor::unpackLz4(std::string_view packed, std::size_t size) {
  LZ4F_dctx* context = nullptr;
  if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)) != 0) throw std::bad_alloc();
  const std::unique_ptr<LZ4F_dctx, decltype(&LZ4F_freeDecompressionContext)> owner(context,
                                                                                   LZ4F_freeDecompressionContext);
  std::size_t filled = 0;
  // Each call takes one frame, and returns 0 if that was whole.
  while (!packed.empty()) {
    std::size_t written = size - filled;
    std::size_t taken = packed.size();
    if (LZ4F_decompress(context, &unpacked_[filled], &written, packed.data(), &taken, nullptr) != 0) return false;
    filled += written;
    packed.remove_prefix(taken);
  }
  return filled == size;
}

}  // namespace termos::mcap
