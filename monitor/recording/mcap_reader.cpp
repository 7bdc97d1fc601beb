// An MCAP file is a row of records. Most are chunks, each a compressed row of message records with a CRC of its own. A
// DataEnd record has the CRC of all that came before it, and the summary and footer follow.
//
// The file is read from the front, so a pipe works, and a file that was cut short gives all its whole chunks. If only
// the last CRC is wrong, it matters whether the damage can have touched a message. It cannot if each was in a chunk
// with a good CRC and their numbers rose by one; the damage is then in the indexes, and the events are still trusted.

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

/// A writer that computes no CRC stores 0.
bool agrees(std::uint32_t stored, std::uint32_t computed) { return stored == 0 || stored == computed; }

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
  std::string magic(kMcapMagic.size(), '\0');
  if (!read(magic.data(), magic.size()) || magic != kMcapMagic) {
    throw Error(fmt::format("{}: not a recording: {}", name_, offset_ == 0 ? "it is empty" : "it is no MCAP file"));
  }
  crc_ = crc(0, magic);
  if (readRecord() != Op::Header) damaged("it has no header");
  hasOwnProfile_ = FieldReader(record_.substr(kRecordHeader)).string() == kProfile;
  dataStart_ = offset_;
}

bool Reader::declares(Channel channel) const {
  return std::ranges::any_of(channels_, [&](const auto& declared) { return declared.second == channel; });
}

void Reader::refuseIfForeign() const {
  if (dataStart_ == 0 || hasOwnProfile_ || declares(Channel::Run)) return;
  throw Error(fmt::format("{}: an MCAP file, but not a recording by termos", name_));
}

Op Reader::readRecord() {
  recordStart_ = offset_;
  buffer_.resize(std::max(buffer_.size(), kRecordHeader));
  if (!read(buffer_.data(), kRecordHeader)) cutShort();
  FieldReader header(buffer_);
  const auto op = header.number<Op>();
  const auto length = header.number<std::uint64_t>();
  if (op == Op{}) damaged("a record has no type");
  // Any other, such as an attachment, only passes through the CRC, and may have any size.
  const bool kept = op <= Op::Chunk || op == Op::DataEnd;
  if (kept && length > chunkLimit_) {
    if (size_ && length > *size_) cutShort();
    tooLarge(length);
  }
  crcBeforeRecord_ = std::exchange(crc_, crc(crc_, {buffer_.data(), kRecordHeader}));
  // The length may be wrong, so memory is taken only as the bytes come.
  constexpr std::size_t kStep = 1 << 20;
  for (std::size_t filled = 0; filled < length; filled += kStep) {
    const std::size_t count = std::min<std::size_t>(kStep, length - filled);
    const std::size_t place = kRecordHeader + (kept ? filled : 0);
    buffer_.resize(std::max(buffer_.size(), place + count));
    if (!read(&buffer_[place], count)) cutShort();
    crc_ = crc(crc_, {&buffer_[place], count});
  }
  record_ = std::string_view(buffer_).substr(0, kRecordHeader + (kept ? length : 0));
  return op;
}

void Reader::tooLarge(std::uint64_t size) const {
  throw Flaw(Flaw::Kind::TooLarge,
             fmt::format("has a chunk of {} bytes, over the limit of {} (--max-chunk-size)", size, chunkLimit_));
}

void Reader::unpackChunk(FieldReader fields) {
  fields.bytes(2 * sizeof(std::uint64_t));  // Its first and last time.
  const auto size = fields.number<std::uint64_t>();
  const auto storedCrc = fields.number<std::uint32_t>();
  const std::string_view compression = fields.string();
  const std::string_view packed = fields.bytes(fields.number<std::uint64_t>());
  // No compression reaches this ratio.
  if (size >> 16 > packed.size()) damaged("a chunk's size is wrong");
  if (size > chunkLimit_) tooLarge(size);
  const std::string_view records = decompressor_.unpack(compression, packed, size);
  if (!agrees(storedCrc, crc(0, records))) damaged("a chunk's checksum is wrong");
  vouchedFor_ = vouchedFor_ && storedCrc != 0;
  inChunk_ = FieldReader(records);
}

void Reader::declareChannel(FieldReader fields) {
  const auto id = fields.number<std::uint16_t>();
  fields.number<std::uint16_t>();  // Its schema.
  const auto* known = std::ranges::find(kChannels, fields.string(), topicOf);
  std::optional<Channel> channel;
  if (known != kChannels.end() && fields.string() == kEncoding) channel = *known;
  if (channels_.emplace(id, channel).first->second != channel) damaged("two channels have one id");
}

bool Reader::readMessage(FieldReader fields, Message& message) {
  const auto declared = channels_.find(fields.number<std::uint16_t>());
  if (declared == channels_.end()) damaged("a message has no channel");
  message.sequence = fields.number<std::uint32_t>();
  message.counted = counted_ = counted_ && message.sequence == count_.value_or(message.sequence);
  count_ = message.sequence + 1;
  vouchedFor_ = vouchedFor_ && counted_ && declared->second;
  if (!declared->second) return false;
  message.channel = *declared->second;
  message.time = fields.number<std::uint64_t>();
  fields.number<std::uint64_t>();  // When it was published.
  message.bytes = fields.rest();
  return true;
}

bool Reader::next(Message& message) {
  while (!ended_) {
    const bool chunked = !inChunk_.rest().empty();
    const Op op = chunked ? inChunk_.number<Op>() : readRecord();
    const FieldReader fields(chunked ? inChunk_.bytes(inChunk_.number<std::uint64_t>())
                                     : record_.substr(kRecordHeader));
    if (op == Op::Channel) declareChannel(fields);
    if (op == Op::Message && !chunked) vouchedFor_ = false;
    if (op == Op::Message && readMessage(fields, message)) return true;
    if (op == Op::Chunk && !chunked) unpackChunk(fields);
    if (op == Op::DataEnd && !chunked) readEnd();
  }
  return false;
}

void Reader::readEnd() {
  const auto dataCrc = FieldReader(record_.substr(kRecordHeader)).number<std::uint32_t>();
  const bool dataIsWhole = jumped_ || agrees(dataCrc, crcBeforeRecord_);
  if (!dataIsWhole && !vouchedFor_) throw Flaw(Flaw::Kind::Unsure, "is damaged (its checksum is wrong)");
  crc_ = 0;
  while (readRecord() != Op::Footer) {
  }
  FieldReader footer(record_);
  const std::uint32_t summaryCrc = crc(crcBeforeRecord_, footer.bytes(kRecordHeader + 2 * sizeof(std::uint64_t)));
  const bool summaryIsWhole = agrees(footer.number<std::uint32_t>(), summaryCrc);
  std::string magic(kMcapMagic.size(), '\0');
  if (!read(magic.data(), magic.size())) cutShort();
  if (char more = 0; read(&more, 1)) throw Flaw(Flaw::Kind::CutShort, "is followed by more data, which was not read");
  if (!dataIsWhole || !summaryIsWhole || magic != kMcapMagic) damaged("in its index");
  ended_ = true;
}

void Reader::seek(std::uint64_t offset) {
  file_.clear();
  if (!size_ || !file_.seekg(static_cast<std::streamoff>(offset))) {
    throw Error(fmt::format("{}: only a plain file can be read out of order", name_));
  }
  offset_ = offset;
}

std::vector<Reader::Place> Reader::find(Channel channel) {
  if (std::optional<std::vector<Place>> indexed = findByIndex(channel)) return std::move(*indexed);
  std::vector<Place> places;
  goTo(std::nullopt);
  try {
    for (Message message; next(message);) {
      if (message.channel == channel) places.push_back({message.time, recordStart_});
    }
  } catch (const Flaw&) {  // NOLINT(bugprone-empty-catch): reading on finds it again, and reports it.
  }
  return places;
}

/// Hops from record to record. The summary has the same facts, but a recording that was cut short has no summary.
/// Empty if there are no indexes, or if they name a channel that is declared in a chunk which has not been read.
std::optional<std::vector<Reader::Place>> Reader::findByIndex(Channel channel) {
  std::optional<std::vector<Place>> places;
  std::uint64_t chunk = 0;
  // A message index begins with its channel, its size and the first message's time.
  std::array<char, kRecordHeader + 2 + 4 + 8> start{};
  for (std::uint64_t offset = dataStart_; seek(offset), read(start.data(), start.size());) {
    FieldReader fields({start.data(), start.size()});
    const auto op = fields.number<Op>();
    const auto length = fields.number<std::uint64_t>();
    if (op == Op{} || op == Op::DataEnd || length > size_.value_or(0)) break;
    if (op == Op::Chunk) chunk = offset;
    if (op == Op::MessageIndex) {
      const auto declared = channels_.find(fields.number<std::uint16_t>());
      if (declared == channels_.end()) return std::nullopt;
      if (!places) places.emplace();
      const bool listsMessages = fields.number<std::uint32_t>() > 0;
      if (listsMessages && declared->second == channel) places->push_back({fields.number<std::uint64_t>(), chunk});
    }
    offset += kRecordHeader + length;
  }
  return places;
}

void Reader::goTo(std::optional<std::uint64_t> offset) {
  seek(offset.value_or(dataStart_));
  inChunk_ = FieldReader();
  jumped_ = counted_ = true;
  ended_ = false;
  count_ = offset ? std::nullopt : std::optional<std::uint32_t>(0);
}

}  // namespace termos::mcap
