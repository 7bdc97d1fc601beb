#pragma once

// The part of MCAP (https://mcap.dev/spec) that recordings use.

#include <libdeflate.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace termos::mcap {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::string_view kProfile = "termos";
inline constexpr std::string_view kZstd = "zstd";
/// An opcode and a length.
inline constexpr std::size_t kRecordHeader = 9;

enum class Op : std::uint8_t {
  Header = 0x01,
  Footer = 0x02,
  Schema = 0x03,
  Channel = 0x04,
  Message = 0x05,
  Chunk = 0x06,
  MessageIndex = 0x07,
  ChunkIndex = 0x08,
  Statistics = 0x0B,
  SummaryOffset = 0x0E,
  DataEnd = 0x0F,
};

/// With the ids that termos gives them. A file that another tool has rewritten keeps only their topics.
enum class Channel : std::uint16_t { Run = 1, Events = 2, Topology = 3 };
inline constexpr std::array kChannels = {Channel::Run, Channel::Events, Channel::Topology};
inline constexpr std::string_view kEncoding = "flatbuffer";

constexpr std::string_view topicOf(Channel channel) {
  return channel == Channel::Run ? "run" : channel == Channel::Events ? "events" : "topology";
}

inline std::uint32_t crc(std::uint32_t before, std::string_view bytes) {
  return bytes.empty() ? before : libdeflate_crc32(before, bytes.data(), bytes.size());
}

/// Bytes that are written as they are, where a string_view gets its length in front.
struct Raw {
  std::string_view bytes;
};

inline void put(std::string& out, Raw raw) { out.append(raw.bytes); }

template <typename T>
  requires std::is_integral_v<T> || std::is_enum_v<T>
void put(std::string& out, T number) {
  out.append(reinterpret_cast<const char*>(&number), sizeof number);
}

/// A string, an array or a map.
inline void put(std::string& out, std::string_view bytes) {
  put(out, static_cast<std::uint32_t>(bytes.size()));
  out.append(bytes);
}

template <typename... Fields>
void putFields(std::string& out, const Fields&... fields) {
  (put(out, fields), ...);
}

template <typename... Fields>
void putRecord(std::string& out, Op op, const Fields&... fields) {
  putFields(out, op, std::uint64_t{0});
  const std::size_t start = out.size();
  putFields(out, fields...);
  const std::uint64_t length = out.size() - start;
  std::memcpy(&out[start - sizeof length], &length, sizeof length);
}

/// Why a file cannot be read any further, in words that follow "the recording".
class Flaw : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    CutShort,
    Damaged,
    TooLarge,
    Unsure,  ///< Even if the run's result has been read, its events may not be whole.
  };
  Flaw(Kind which, const std::string& what) : std::runtime_error(what), kind(which) {}
  Kind kind;
};

[[noreturn]] inline void damaged(std::string_view how) {
  throw Flaw(Flaw::Kind::Damaged, "is damaged (" + std::string(how) + ")");
}

/// Takes a record's fields one after the other.
class FieldReader {
 public:
  explicit FieldReader(std::string_view bytes = {}) : rest_(bytes) {}

  std::string_view bytes(std::uint64_t count) {
    if (count > rest_.size()) damaged("a record is too short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  template <typename T>
  T number() {
    T value{};
    std::memcpy(&value, bytes(sizeof value).data(), sizeof value);
    return value;
  }
  std::string_view string() { return bytes(number<std::uint32_t>()); }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

}  // namespace termos::mcap
