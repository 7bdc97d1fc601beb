#include "io/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>
#include <utility>

#include "core/error.h"

namespace termos {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path result = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : result;
}

/// Devices and pipes, such as /dev/null, may be named any number of times.
bool sameFile(const fs::path& left, const fs::path& right) {
  std::error_code ignored;
  if (!fs::exists(left, ignored)) return resolved(left) == resolved(right);
  return fs::is_regular_file(left, ignored) && fs::equivalent(left, right, ignored);
}

void checkOutput(const std::string& output, std::span<const std::string> others, std::span<const std::string> inputs) {
  const auto pathOf = [](const std::string& name, const char* stream) { return fs::path(name == "-" ? stream : name); };
  const fs::path path = pathOf(output, "/dev/stdout");
  for (const std::string& input : inputs) {
    if (sameFile(path, pathOf(input, "/dev/stdin"))) {
      throw Error(fmt::format("{}: an output may not overwrite an input; give it another name", output));
    }
  }
  if (path.extension() == ".termos" && fs::exists(path)) {
    throw Error(
        fmt::format("{}: an output may not overwrite a scenario file. If an earlier --write-waivers wrote it, "
                    "remove it, or write to -. If not, was a file name left out?",
                    output));
  }
  for (const std::string& other : others) {
    if (isStandardOutput(output) && isStandardOutput(other)) throw Error("only one output can go to standard output");
    if (!other.empty() && sameFile(path, pathOf(other, "/dev/stdout"))) {
      throw Error(fmt::format("{}: two outputs go to this file; give each its own", output == "-" ? other : output));
    }
  }
}

}  // namespace

bool isStandardOutput(std::string_view path) { return path == "-" || path == "/dev/stdout" || path == "/dev/fd/1"; }

void checkOutputs(std::span<const std::string> outputs, std::span<const std::string> inputs) {
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (!outputs[i].empty()) checkOutput(outputs[i], outputs.first(i), inputs);
  }
}

int writeFully(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd writable{descriptor, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

bool readerIsGone(int descriptor) {
  pollfd state{descriptor, 0, 0};
  return poll(&state, 1, 0) > 0 && (state.revents & (POLLERR | POLLHUP)) != 0 && isatty(descriptor) == 0;
}

OutputFile::OutputFile(std::string path, std::string name) : path_(std::move(path)), name_(std::move(name)) {
  if (isStandardOutput(path_)) {
    descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else {
    constexpr int kFlags = O_WRONLY | O_CREAT | O_CLOEXEC;
    descriptor_ = open(path_.c_str(), kFlags | O_EXCL, DEFFILEMODE);
    unwanted_ = descriptor_ >= 0;
    if (descriptor_ < 0 && errno == EEXIST) descriptor_ = open(path_.c_str(), kFlags, DEFFILEMODE);
  }
  if (descriptor_ < 0) fail(errno);
}

OutputFile::~OutputFile() {
  close(descriptor_);
  if (unwanted_) unlink(path_.c_str());
}

void OutputFile::begin() {
  unwanted_ = false;
  if (isRewritable() && (ftruncate(descriptor_, 0) != 0 || lseek(descriptor_, 0, SEEK_SET) != 0)) fail(errno);
}

void OutputFile::flush() {
  writeBuffer();
  if (error_ != 0) fail(error_);
}

void OutputFile::sync() {
  flush();
  if (isRewritable() && fsync(descriptor_) != 0 && errno != EINVAL) fail(errno);
}

void OutputFile::checkReader() const {
  if (readerIsGone(descriptor_)) fail(EPIPE);
}

bool OutputFile::isRewritable() const {
  struct stat status {};
  return !isStandardOutput(path_) && fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode);
}

void OutputFile::writeBuffer() {
  if (error_ == 0) error_ = writeFully(descriptor_, buffer_);
  buffer_.clear();
}

void OutputFile::fail(int error) const {
  throw Error(fmt::format("{}: cannot write: {}", isStandardOutput(path_) ? "standard output" : name_,
                          std::generic_category().message(error)));
}

void checkWritable(const std::string& path) {
  std::error_code ignored;
  // Opening and closing a named pipe would end its reader.
  if (!fs::is_fifo(path, ignored)) const OutputFile writable(path);
}

void refuseToOverwrite(const std::string& path, bool overwrite) {
  std::error_code ignored;
  if (!overwrite && fs::is_regular_file(path, ignored))
    throw Error(path + ": the file exists; --overwrite replaces it");
}

bool namesFolder(const std::string& path) {
  return !isStandardOutput(path) && (fs::is_directory(path) || !fs::path(path).has_extension());
}

}  // namespace termos
