#pragma once

#include <zstd.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "core/time.h"
#include "recording/mcap.h"

namespace termos::mcap {

/// Writes messages in indexed zstd chunks with CRCs. Throws Error if it cannot.
class Writer {
 public:
  Writer(const std::filesystem::path& path, bool overwrite);

  /// MCAP's times have no sign, so earlier ones are written as 0.
  void add(Channel channel, Time time, std::string_view message);
  /// Overwrites the first message, which was flushed alone, with one of the same size. A pipe is left as it is.
  void replaceFirstMessage(std::string_view message);
  /// Ends the chunk, and gives it to the operating system.
  void flush();
  /// Adds the summary, and waits until all is on the disk.
  void finish();

 private:
  struct Descriptor {
    int number = -1;
    ~Descriptor();
  };

  void open(bool overwrite);
  std::string_view compressChunk();
  void write(std::string_view bytes);
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  Descriptor file_;
  std::uint64_t offset_ = 0;
  std::uint32_t crc_ = 0;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> compressor_{ZSTD_createCCtx(), ZSTD_freeCCtx};

  std::string chunk_;
  std::string compressed_;
  std::string records_;
  std::map<Channel, std::string> messageIndexes_;
  std::uint64_t chunkStart_ = 0;
  std::uint64_t time_ = 0;

  /// It is a plainZstdFrame, so that its size stays the same when its message is replaced.
  struct FirstChunk {
    std::uint64_t offset = 0;
    std::uint64_t time = 0;
    std::string contents;
  };
  FirstChunk first_;

  std::string chunkIndexes_;
  std::uint32_t chunks_ = 0;
  std::uint64_t messages_ = 0;
  std::map<Channel, std::uint64_t> messageCounts_;
};

}  // namespace termos::mcap
