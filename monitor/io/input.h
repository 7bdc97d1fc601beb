#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace termos {

/// The bytes of a file or a pipe, unpacked if they are gzipped. It hands on what has come, and never waits for more.
class Input {
 public:
  /// So many bytes after the end of bytes() may be read, as vectorised parsers do.
  static constexpr std::size_t kPadding = 64;
  /// How long a source waits before it gives its reader a turn.
  static constexpr std::chrono::milliseconds kPatience{100};

  enum class Arrival : std::uint8_t { More, NothingYet, End };

  /// "-" is standard input. Throws Error if it can't be opened.
  explicit Input(const std::string& path);
  ~Input();

  /// For messages.
  const std::string& name() const { return name_; }
  /// Whether it never makes its reader wait.
  bool isFile() const { return size_.has_value(); }
  /// Whether name() opens it again.
  bool isNamedFile() const { return isFile() && named_; }
  /// Known once there are bytes.
  bool isGzipped() const { return gzip_ != nullptr; }
  std::optional<double> progress() const;

  /// What has been read and not consumed. Valid until the next read.
  std::string_view bytes() const { return buffer_.held(); }
  void consume(std::size_t count) { buffer_.begin += count; }
  /// Adds to bytes(). Throws Error.
  Arrival read(std::chrono::milliseconds patience);

 private:
  struct Buffer {
    std::vector<char> memory = std::vector<char>(kPadding);
    std::size_t begin = 0;
    std::size_t end = 0;

    std::string_view held() const { return {memory.data() + begin, end - begin}; }
    char* makeRoom();
  };
  struct Gzip;

  Arrival readRaw(Buffer& into, std::chrono::milliseconds patience);
  Arrival readFirst(std::chrono::milliseconds patience);
  Arrival unpack(std::chrono::milliseconds patience);
  [[noreturn]] void fail(std::string_view why) const;

  std::string name_;
  bool named_;
  int descriptor_ = -1;
  std::optional<std::uint64_t> size_;
  std::uint64_t offset_ = 0;
  bool started_ = false;
  bool ended_ = false;
  Buffer buffer_;
  Buffer packed_;
  std::unique_ptr<Gzip> gzip_;
};

}  // namespace termos
