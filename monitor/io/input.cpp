#include "io/input.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <system_error>

#include "core/error.h"

namespace termos {
namespace {

constexpr std::size_t kReadSize = 1 << 18;
constexpr std::string_view kGzipMagic = "\x1f\x8b";

std::string describe(int error) { return std::generic_category().message(error); }

}  // namespace

struct Input::Gzip {
  Gzip() {
    constexpr int kGzipHeader = 16;
    if (inflateInit2(&stream, MAX_WBITS + kGzipHeader) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() { inflateEnd(&stream); }

  z_stream stream{};
  bool whole = false;  ///< A member has just ended; another may follow.
};

char* Input::Buffer::makeRoom() {
  if (begin > 0) std::memmove(memory.data(), memory.data() + begin, end - begin);
  end -= begin;
  begin = 0;
  memory.resize(std::max(memory.size(), end + kReadSize + kPadding));
  return memory.data() + end;
}

Input::Input(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      named_(path != "-"),
      descriptor_(named_ ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)) {
  struct stat status {};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) fail(describe(errno));
  if (S_ISDIR(status.st_mode)) {
    close(descriptor_);
    fail("it is a folder");
  }
  if (S_ISREG(status.st_mode)) size_ = status.st_size;
}

Input::~Input() { close(descriptor_); }

std::optional<double> Input::progress() const {
  if (!size_ || *size_ == 0) return std::nullopt;
  return std::min(1.0, static_cast<double>(offset_) / static_cast<double>(*size_));
}

Input::Arrival Input::read(std::chrono::milliseconds patience) {
  if (!started_) return readFirst(patience);
  return gzip_ ? unpack(patience) : readRaw(buffer_, patience);
}

Input::Arrival Input::readFirst(std::chrono::milliseconds patience) {
  const Arrival arrival = readRaw(packed_, patience);
  if (arrival != Arrival::End && packed_.held().size() < kGzipMagic.size()) return Arrival::NothingYet;
  started_ = true;
  if (packed_.held().starts_with(kGzipMagic)) {
    gzip_ = std::make_unique<Gzip>();
    return unpack(patience);
  }
  std::swap(buffer_, packed_);
  return bytes().empty() ? Arrival::End : Arrival::More;
}

Input::Arrival Input::readRaw(Buffer& into, std::chrono::milliseconds patience) {
  if (ended_) return Arrival::End;
  pollfd readable{descriptor_, POLLIN, 0};
  if (!isFile() && poll(&readable, 1, static_cast<int>(patience.count())) <= 0) return Arrival::NothingYet;
  const ssize_t count = ::read(descriptor_, into.makeRoom(), kReadSize);
  if (count < 0 && (errno == EINTR || errno == EAGAIN)) return Arrival::NothingYet;
  if (count < 0) fail(describe(errno));
  into.end += static_cast<std::size_t>(count);
  offset_ += static_cast<std::size_t>(count);
  ended_ = count == 0;
  return ended_ ? Arrival::End : Arrival::More;
}

Input::Arrival Input::unpack(std::chrono::milliseconds patience) {
  z_stream& stream = gzip_->stream;
  while (true) {
    if (gzip_->whole && !packed_.held().empty()) {
      inflateReset(&stream);
      gzip_->whole = false;
    }
    stream.next_in = reinterpret_cast<Bytef*>(packed_.memory.data() + packed_.begin);
    stream.avail_in = static_cast<uInt>(packed_.held().size());
    stream.next_out = reinterpret_cast<Bytef*>(buffer_.makeRoom());
    stream.avail_out = kReadSize;
    const int result = inflate(&stream, Z_SYNC_FLUSH);
    if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR) fail("its gzip data is damaged");
    gzip_->whole = result == Z_STREAM_END;
    packed_.begin = packed_.end - stream.avail_in;
    buffer_.end += kReadSize - stream.avail_out;
    if (stream.avail_out < kReadSize) return Arrival::More;
    if (!packed_.held().empty()) continue;

    const Arrival arrival = readRaw(packed_, patience);
    if (arrival == Arrival::End && !gzip_->whole) fail("its gzip data is cut short");
    if (arrival != Arrival::More) return arrival;
  }
}

void Input::fail(std::string_view why) const { throw Error(fmt::format("{}: cannot read: {}", name_, why)); }

}  // namespace termos
