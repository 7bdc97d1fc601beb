#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "recording/mcap.h"
#include "recording/mcap_compression.h"
#include "recording/reader.h"

namespace termos::mcap {

/// Reads the messages of termos's channels as they stand in any valid MCAP file, and checks each CRC that is set. It
/// needs no index or footer.
/// Throws Flaw where the file goes wrong, and Error if it is no recording or cannot be read at all.
class Reader {
 public:
  struct Message {
    Channel channel{};
    std::uint32_t sequence = 0;
    bool counted = false;    ///< The numbers of all messages up to this one, on any channel, rise by 1.
    std::uint64_t time = 0;  ///< Its log time.
    std::string_view bytes;  ///< Until the next call.
  };
  struct Place {
    std::uint64_t time = 0;
    std::uint64_t offset = 0;  ///< Of a chunk, or of a message outside any.
  };

  Reader(const std::filesystem::path& path, std::size_t chunkLimit);
  Reader(std::string name, RecordingReader::ReadBytes read, std::size_t chunkLimit);

  const std::string& name() const { return name_; }
  std::optional<double> progress() const;

  /// The first thing to call.
  void readHeader();
  /// False at the end of a whole file.
  bool next(Message& message);

  /// Whether the part that has been read has this channel.
  bool declares(Channel channel) const;
  /// Throws Error unless the header or a channel says that termos made the file.
  void refuseIfForeign() const;

  /// Places of the channel's messages, maybe only the first of each chunk. They are hints, which no CRC need vouch for.
  /// Follow it with goTo.
  std::vector<Place> find(Channel channel);
  /// To a place's offset, or with none to the first record after the header.
  void goTo(std::optional<std::uint64_t> offset);

 private:
  bool read(char* to, std::size_t count);
  void seek(std::uint64_t offset);
  Op readRecord();
  void unpackChunk(FieldReader fields);
  void declareChannel(FieldReader fields);
  bool readMessage(FieldReader fields, Message& message);
  void readEnd();
  std::optional<std::vector<Place>> findByIndex(Channel channel);
  [[noreturn]] void tooLarge(std::uint64_t size) const;

  std::string name_;
  std::ifstream file_;
  RecordingReader::ReadBytes read_;
  std::optional<std::uint64_t> size_;
  std::size_t chunkLimit_;
  Decompressor decompressor_;

  bool hasOwnProfile_ = false;
  std::map<std::uint16_t, std::optional<Channel>> channels_;  ///< By id. Empty for a channel that is not termos's.

  std::uint64_t offset_ = 0;
  std::uint64_t dataStart_ = 0;
  std::uint64_t recordStart_ = 0;
  std::uint32_t crc_ = 0;
  std::uint32_t crcBeforeRecord_ = 0;
  bool jumped_ = false;
  bool ended_ = false;
  std::optional<std::uint32_t> count_ = 0;  ///< The next message's number, if they go on rising by 1.
  bool counted_ = true;
  /// The chunks' CRCs and the count show, without the CRC of the whole, that every message was read as it was written.
  bool vouchedFor_ = true;

  std::string buffer_;
  std::string_view record_;  ///< With its header.
  FieldReader inChunk_;
};

}  // namespace termos::mcap
