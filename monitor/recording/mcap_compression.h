#pragma once

#include <zstd.h>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace termos::mcap {

/// A zstd frame that holds the bytes as they are, so that its size depends only on theirs. The library cannot be told
/// to write one, and the first versions of termos read no chunk that is not zstd.
std::string plainZstdFrame(std::string_view bytes);

/// Unpacks chunks in each compression that MCAP names: zstd, lz4 and none.
class Decompressor {
 public:
  /// The `size` bytes that `packed` stands for, valid until the next call and while `packed` is. Throws Flaw.
  std::string_view unpack(std::string_view compression, std::string_view packed, std::size_t size);

 private:
  bool unpackZstd(std::string_view packed, std::size_t size);
  bool unpackLz4(std::string_view packed, std::size_t size);

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::string unpacked_;
};

}  // namespace termos::mcap
