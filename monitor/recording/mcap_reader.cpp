#include "recording/mcap_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <system_error>
#include <utility>

#include "core/error.h"

namespace termos::mcap {
namespace {

[[noreturn]] void cutShort() { throw Flaw(Flaw::Kind::CutShort, "is cut short"); }

[[noreturn]] void cannotRead(const std::string& name) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(fmt::format("{}: cannot read it: {}", name, cause));
}

}  // namespace

Reader::Reader(const std::filesystem::path& path, std::size_t chunkLimit)
    : name_(path.string()), file_(path, std::ios::binary), chunkLimit_(chunkLimit) {
  if (!file_) cannotRead(name_);
  std::error_code unknown;
  if (const std::uintmax_t size = std::filesystem::file_size(path, unknown); !unknown) size_ = size;
  read_ = [this](std::span<char> to) {
    if (file_.read(to.data(), std::ssize(to)).bad()) cannotRead(name_);
    return static_cast<std::size_t>(file_.gcount());
  };
}

Reader::Reader(std::string name, RecordingReader::ReadBytes read, std::size_t chunkLimit)
    : name_(std::move(name)), read_(std::move(read)), chunkLimit_(chunkLimit) {}

std::optional<double> Reader::progress() const {
  if (size_.value_or(0) == 0) return std::nullopt;
  return std::min(1.0, static_cast<double>(offset_) / static_cast<double>(*size_));
}

bool Reader::read(char* to, std::size_t count) {
  for (std::span<char> room(to, count); !room.empty();) {
    const std::size_t got = read_(room);
    if (got == 0) return false;
    offset_ += got;
    room = room.subspan(got);
  }
  return true;
}

void Reader::readHeader() {
  if (!decompressor_) throw std::bad_alloc();
  std::string magic(kMcapMagic.size(), '\0');
  if (!read(magic.data(), magic.size()) || magic != kMcapMagic) {
    throw Error(fmt::format("{}: not a recording: {}", name_, offset_ == 0 ? "it is empty" : "it is no MCAP file"));
  }
  crc_ = crc(0, magic);
  if (readRecord() != Op::Header) damaged("it has no header");
  if (FieldReader(record_.substr(kRecordHeader)).string() != kProfile) {
    throw Error(fmt::format("{}: an MCAP file, but not a recording by termos", name_));
  }
  dataStart_ = offset_;
}

Op Reader::readRecord() {
  buffer_.resize(std::max(buffer_.size(), kRecordHeader));
  if (!read(buffer_.data(), kRecordHeader)) cutShort();
  FieldReader header(buffer_);
  const auto op = header.number<Op>();
  const auto length = header.number<std::uint64_t>();
  if (op == Op{}) damaged("a record has no type");
  if (length > chunkLimit_) {
    if (size_ && length > *size_) cutShort();
    tooLarge(length);
  }
  // The length may be wrong, so memory is taken only as the bytes come.
  constexpr std::size_t kStep = 1 << 20;
  for (std::size_t filled = 0; filled < length; filled += kStep) {
    const std::size_t count = std::min<std::size_t>(kStep, length - filled);
    buffer_.resize(std::max(buffer_.size(), kRecordHeader + filled + count));
    if (!read(&buffer_[kRecordHeader + filled], count)) cutShort();
  }
  record_ = std::string_view(buffer_).substr(0, kRecordHeader + length);
  crcBeforeRecord_ = std::exchange(crc_, crc(crc_, record_));
  return op;
}

void Reader::tooLarge(std::uint64_t size) const {
  throw Flaw(Flaw::Kind::TooLarge,
             fmt::format("has a chunk of {} bytes, over the limit of {} (--max-chunk-size)", size, chunkLimit_));
}

void Reader::unpackChunk() {
  FieldReader fields(record_.substr(kRecordHeader));
  fields.bytes(2 * sizeof(std::uint64_t));  // Its first and last time.
  const auto size = fields.number<std::uint64_t>();
  const auto expectedCrc = fields.number<std::uint32_t>();
  if (fields.string() != kZstd) damaged("a chunk is not compressed with zstd");
  const std::string_view compressed = fields.bytes(fields.number<std::uint64_t>());
  if (ZSTD_getFrameContentSize(compressed.data(), compressed.size()) != size) damaged("a chunk's size is wrong");
  if (size > chunkLimit_) tooLarge(size);
  chunk_.resize(std::max<std::size_t>(chunk_.size(), size));
  const std::string_view records(chunk_.data(), size);
  if (ZSTD_decompressDCtx(decompressor_.get(), chunk_.data(), size, compressed.data(), compressed.size()) != size ||
      crc(0, records) != expectedCrc) {
    damaged("a chunk's checksum is wrong");
  }
  inChunk_ = FieldReader(records);
}

bool Reader::next(Message& message) {
  while (true) {
    while (inChunk_.rest().empty()) {
      const Op op = readRecord();
      if (op == Op::Chunk) unpackChunk();
      if (op != Op::DataEnd) continue;
      readSummary();
      return false;
    }
    const auto op = inChunk_.number<Op>();
    FieldReader fields(inChunk_.bytes(inChunk_.number<std::uint64_t>()));
    if (op != Op::Message) continue;
    message.channel = fields.number<Channel>();
    const auto sequence = fields.number<std::uint32_t>();
    if (sequence != sequence_.value_or(sequence)) damaged("a chunk is missing");
    sequence_ = sequence + 1;
    fields.bytes(2 * sizeof(std::uint64_t));  // Its two times.
    message.bytes = fields.rest();
    return true;
  }
}

void Reader::readSummary() {
  const auto dataCrc = FieldReader(record_.substr(kRecordHeader)).number<std::uint32_t>();
  const bool dataIsWhole = jumped_ || dataCrc == crcBeforeRecord_;
  crc_ = 0;
  while (readRecord() != Op::Footer) {
  }
  FieldReader footer(record_);
  const std::uint32_t summaryCrc = crc(crcBeforeRecord_, footer.bytes(kRecordHeader + 2 * sizeof(std::uint64_t)));
  const bool summaryIsWhole = footer.number<std::uint32_t>() == summaryCrc;
  std::string magic(kMcapMagic.size(), '\0');
  if (!read(magic.data(), magic.size())) cutShort();
  if (char more = 0; read(&more, 1)) throw Flaw(Flaw::Kind::CutShort, "is followed by more data, which was not read");
  if (!dataIsWhole || !summaryIsWhole || magic != kMcapMagic) damaged("in its index");
}

void Reader::seek(std::uint64_t offset) {
  file_.clear();
  if (!size_ || !file_.seekg(static_cast<std::streamoff>(offset))) {
    throw Error(fmt::format("{}: only a plain file can be read out of order", name_));
  }
  offset_ = offset;
}

// The summary has the same facts, but a recording that was cut short has no summary, and this is quick.
std::vector<Reader::Place> Reader::findChunks(Channel channel) {
  std::vector<Place> places;
  std::uint64_t chunk = 0;
  // A message index begins with its channel, its size and the first message's time.
  std::array<char, kRecordHeader + 2 + 4 + 8> start{};
  for (std::uint64_t offset = dataStart_; seek(offset), read(start.data(), start.size());) {
    FieldReader fields({start.data(), start.size()});
    const auto op = fields.number<Op>();
    const auto length = fields.number<std::uint64_t>();
    if (op == Op{} || op == Op::DataEnd || length > size_.value_or(0)) break;
    if (op == Op::Chunk) chunk = offset;
    if (op == Op::MessageIndex && fields.number<Channel>() == channel) {
      fields.number<std::uint32_t>();
      places.push_back({fields.number<std::uint64_t>(), chunk});
    }
    offset += kRecordHeader + length;
  }
  return places;
}

void Reader::goTo(std::optional<std::uint64_t> offset) {
  seek(offset.value_or(dataStart_));
  inChunk_ = FieldReader();
  jumped_ = true;
  sequence_ = offset ? std::nullopt : std::optional<std::uint32_t>(0);
}

}  // namespace termos::mcap
