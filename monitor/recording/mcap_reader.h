#pragma once

#include <zstd.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "recording/mcap.h"
#include "recording/reader.h"

namespace termos::mcap {

/// Reads a file's messages in order, and only those that a CRC vouches for. It needs no index or footer.
/// Throws Flaw where the file goes wrong, and Error if it is no recording or cannot be read at all.
class Reader {
 public:
  struct Message {
    Channel channel{};
    std::string_view bytes;  ///< Until the next call.
  };
  struct Place {
    std::uint64_t time = 0;
    std::uint64_t offset = 0;
  };

  Reader(const std::filesystem::path& path, std::size_t chunkLimit);
  Reader(std::string name, RecordingReader::ReadBytes read, std::size_t chunkLimit);

  const std::string& name() const { return name_; }
  std::optional<double> progress() const;

  /// The first thing to call.
  void readHeader();
  /// False at the end of a whole file.
  bool next(Message& message);

  /// The chunks that have messages on `channel`. They are only hints: no CRC has been checked. Follow it with goTo.
  std::vector<Place> findChunks(Channel channel);
  /// To a chunk, or with no offset to the first.
  void goTo(std::optional<std::uint64_t> offset);

 private:
  bool read(char* to, std::size_t count);
  void seek(std::uint64_t offset);
  Op readRecord();
  void unpackChunk();
  void readSummary();
  [[noreturn]] void tooLarge(std::uint64_t size) const;

  std::string name_;
  std::ifstream file_;
  RecordingReader::ReadBytes read_;
  std::optional<std::uint64_t> size_;
  std::size_t chunkLimit_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> decompressor_{ZSTD_createDCtx(), ZSTD_freeDCtx};

  std::uint64_t offset_ = 0;
  std::uint64_t dataStart_ = 0;
  std::uint32_t crc_ = 0;
  std::uint32_t crcBeforeRecord_ = 0;
  bool jumped_ = false;
  std::optional<std::uint32_t> sequence_ = 0;  ///< Of the next message.

  std::string buffer_;
  std::string_view record_;  ///< With its header.
  std::string chunk_;
  FieldReader inChunk_;
};

}  // namespace termos::mcap
