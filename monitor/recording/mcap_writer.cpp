#include "recording/mcap_writer.h"

#include <events_bfbs_generated.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <recording_bfbs_generated.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "core/error.h"
#include "io/output_file.h"
#include "recording/mcap_compression.h"
#include "recording/reader.h"

namespace termos::mcap {
namespace {

using namespace std::string_view_literals;

/// Small enough to stay in the processor's cache while it is read.
constexpr std::size_t kChunkBytes = 192 << 10;
/// A third faster than level 1 both ways, for files that are hardly larger.
constexpr int kCompressionLevel = -1;
constexpr std::uint16_t kRunSchema = 1;
constexpr std::uint16_t kEventsSchema = 2;

template <typename Schema>
std::string_view bytesOf() {
  return {reinterpret_cast<const char*>(Schema::data()), Schema::size()};
}

std::string schemaRecords() {
  std::string out;
  putRecord(out, Op::Schema, kRunSchema, "termos.wire.Run"sv, "flatbuffer"sv, bytesOf<wire::RunBinarySchema>());
  putRecord(out, Op::Schema, kEventsSchema, "termos.wire.Events"sv, "flatbuffer"sv,
            bytesOf<wire::EventsBinarySchema>());
  return out;
}

std::string channelRecords() {
  std::string out;
  for (const Channel channel : kChannels) {
    const std::uint16_t schema = channel == Channel::Run ? kRunSchema : kEventsSchema;
    putRecord(out, Op::Channel, channel, schema, topicOf(channel), kEncoding, ""sv);
  }
  return out;
}

void putChunk(std::string& out, std::uint64_t start, std::uint64_t end, std::string_view contents,
              std::string_view stored) {
  putRecord(out, Op::Chunk, start, end, std::uint64_t{contents.size()}, crc(0, contents), kZstd,
            std::uint64_t{stored.size()}, Raw{stored});
}

std::uint32_t crcWithZerosAfter(std::string_view bytes, std::uint64_t zeros) {
  const std::string block(64 << 10, '\0');
  std::uint32_t sum = crc(0, bytes);
  while (zeros > 0) {
    const std::string_view part = std::string_view(block).substr(0, zeros);
    sum = crc(sum, part);
    zeros -= part.size();
  }
  return sum;
}

}  // namespace

Writer::Descriptor::~Descriptor() {
  if (number >= 0) close(number);
}

Writer::Writer(const std::filesystem::path& path, bool overwrite) : path_(path) {
  if (!compressor_) throw std::bad_alloc();
  open(overwrite);
  std::string start(kMcapMagic);
  putRecord(start, Op::Header, kProfile, std::string_view(TERMOS_WRITER));
  write(start + schemaRecords() + channelRecords());
}

void Writer::open(bool overwrite) {
  std::error_code absent;
  const bool losesNothing = std::filesystem::is_other(path_, absent);  // A pipe or a device.
  const int flags = O_WRONLY | O_CREAT | O_CLOEXEC | (overwrite || losesNothing ? O_TRUNC : O_EXCL);
  file_.number = ::open(path_.c_str(), flags, 0666);
  if (file_.number >= 0) return;
  if (errno == EEXIST) throw Error(fmt::format("{}: exists already; pass --overwrite to replace it", path_.string()));
  fail();
}

void Writer::add(Channel channel, Time time, std::string_view message) {
  time_ = std::max(time_, static_cast<std::uint64_t>(std::max<Time>(time, 0)));
  if (chunk_.empty()) chunkStart_ = time_;
  putFields(messageIndexes_[channel], time_, std::uint64_t{chunk_.size()});
  // One count for all channels, so that a reader notices any chunk that is missing.
  putRecord(chunk_, Op::Message, channel, static_cast<std::uint32_t>(messages_++), time_, time_, Raw{message});
  ++messageCounts_[channel];
  if (chunk_.size() >= kChunkBytes) flush();
}

void Writer::replaceFirstMessage(std::string_view message) {
  const auto firstRecord = [&] {
    std::string record;
    putChunk(record, first_.time, first_.time, first_.contents, plainZstdFrame(first_.contents));
    return record;
  };
  const std::string before = firstRecord();
  first_.contents.replace(first_.contents.size() - message.size(), message.size(), message);
  const std::string after = firstRecord();
  errno = EIO;  // Of a write that falls short.
  if (pwrite(file_.number, after.data(), after.size(), static_cast<off_t>(first_.offset)) != std::ssize(after)) {
    if (errno == ESPIPE) return;
    fail();
  }
  // A CRC is linear: that of the file changes as it would if only zeros followed the chunk.
  const std::uint64_t following = offset_ - first_.offset - after.size();
  crc_ ^= crcWithZerosAfter(before, following) ^ crcWithZerosAfter(after, following);
}

std::string_view Writer::compressChunk() {
  if (chunks_ == 0) return compressed_ = plainZstdFrame(chunk_);
  compressed_.resize(std::max(compressed_.size(), ZSTD_compressBound(chunk_.size())));
  const std::size_t size = ZSTD_compressCCtx(compressor_.get(), compressed_.data(), compressed_.size(), chunk_.data(),
                                             chunk_.size(), kCompressionLevel);
  if (ZSTD_isError(size) != 0)
    throw Error(fmt::format("{}: cannot compress: {}", path_.string(), ZSTD_getErrorName(size)));
  return {compressed_.data(), size};
}

void Writer::flush() {
  if (chunk_.empty()) return;
  if (chunks_ == 0) first_ = {offset_, time_, chunk_};
  const std::string_view compressed = compressChunk();
  const std::uint64_t size = chunk_.size();
  const std::uint64_t compressedSize = compressed.size();
  records_.clear();
  putChunk(records_, chunkStart_, time_, chunk_, compressed);
  const std::uint64_t length = records_.size();
  std::string indexOffsets;
  for (const auto& [channel, index] : messageIndexes_) {
    putFields(indexOffsets, channel, std::uint64_t{offset_ + records_.size()});
    putRecord(records_, Op::MessageIndex, channel, index);
  }
  putRecord(chunkIndexes_, Op::ChunkIndex, chunkStart_, time_, offset_, length, indexOffsets,
            std::uint64_t{records_.size() - length}, kZstd, compressedSize, size);
  ++chunks_;
  chunk_.clear();
  messageIndexes_.clear();
  write(records_);
}

void Writer::finish() {
  flush();
  std::string dataEnd;
  putRecord(dataEnd, Op::DataEnd, crc_);
  write(dataEnd);

  std::string counts;
  for (const auto& [channel, count] : messageCounts_) putFields(counts, channel, count);
  std::string statistics;
  // Two schemas, three channels, no attachment, no metadata; the first message is at time 0.
  putRecord(statistics, Op::Statistics, messages_, std::uint16_t{2}, 3U, 0U, 0U, chunks_, std::uint64_t{0}, time_,
            counts);
  std::string summary;
  std::string offsets;
  const std::array<std::string, 4> groups = {schemaRecords(), channelRecords(), statistics, std::move(chunkIndexes_)};
  for (const std::string& group : groups) {
    putRecord(offsets, Op::SummaryOffset, group.front(), std::uint64_t{offset_ + summary.size()},
              std::uint64_t{group.size()});
    summary += group;
  }
  const std::uint64_t offsetsStart = offset_ + summary.size();
  constexpr std::uint64_t kFooterLength = 20;
  putFields(summary, Raw{offsets}, Op::Footer, kFooterLength, offset_, offsetsStart);
  putFields(summary, crc(0, summary), Raw{kMcapMagic});
  write(summary);
  // A network file system may report a full disk only now. A pipe cannot be synced.
  if (fdatasync(file_.number) != 0 && errno != EINVAL && errno != EROFS) fail();
}

void Writer::write(std::string_view bytes) {
  crc_ = crc(crc_, bytes);
  offset_ += bytes.size();
  errno = writeFully(file_.number, bytes);
  if (errno != 0) fail();
}

void Writer::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw Error(fmt::format("{}: cannot write the recording: {}", path_.string(), cause));
}

}  // namespace termos::mcap
