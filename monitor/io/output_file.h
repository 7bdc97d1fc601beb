#pragma once

#include <span>
#include <string>
#include <string_view>

namespace termos {

/// "-", or another name of standard output.
bool isStandardOutput(std::string_view path);

/// Throws Error if two outputs are one file, or one is an input. Empty paths are passed over.
void checkOutputs(std::span<const std::string> outputs, std::span<const std::string> inputs);

/// Writes all of it, and gives 0 or the errno.
int writeFully(int descriptor, std::string_view bytes);

/// Whether it is a pipe or a socket whose reader has left, so that the next write would fail.
bool readerIsGone(int descriptor);

/// A file that is known to be writable from the start, but is left as it was, or not there, until begin().
class OutputFile {
 public:
  /// Throws Error if it can't be written.
  explicit OutputFile(const std::string& path) : OutputFile(path, path) {}
  /// `name` is what messages call the file.
  OutputFile(std::string path, std::string name);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Empties the file.
  void begin();

  /// What is appended here is written by the next spill or flush.
  std::string& buffer() { return buffer_; }
  /// Keeps the buffer small. A failure waits for the next flush, so that this may be called from within the engine.
  void spill() {
    if (buffer_.size() >= kSpillSize) writeBuffer();
  }
  /// Throws Error if anything could not be written.
  void flush();
  /// Flushes, and waits for the disk, which may be the first to know that it is full.
  void sync();
  /// Throws Error if it is a pipe that nobody reads any more.
  void checkReader() const;
  /// Whether begin() can take back what was written.
  bool isRewritable() const;

 private:
  static constexpr std::size_t kSpillSize = 1 << 16;
  void writeBuffer();
  [[noreturn]] void fail(int error) const;

  std::string path_;
  std::string name_;
  int descriptor_ = -1;
  bool unwanted_ = false;  ///< Made by this object, and not begun.
  int error_ = 0;
  std::string buffer_;
};

/// Throws Error if the file could not be written, and leaves it as it is.
void checkWritable(const std::string& path);

/// Throws Error if there is a file at the path and `overwrite` is false.
void refuseToOverwrite(const std::string& path, bool overwrite);

/// Whether what follows -o is a folder: one that exists, or a name without an extension.
bool namesFolder(const std::string& path);

}  // namespace termos
