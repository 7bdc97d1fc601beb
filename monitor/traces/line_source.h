#pragma once

#include <optional>
#include <string_view>

#include "traces/stream_source.h"

namespace termos {

/// Lines that were left out for one reason.
struct SkippedLines {
  std::size_t count = 0;
  std::size_t first = 0;

  void note(std::size_t line) { first = count++ == 0 ? line : first; }
};

/// A trace in a text format. It deals with line ends, byte-order marks and blank lines, and puts the file and line
/// before errors.
class LineSource : public StreamSource {
 public:
  using StreamSource::StreamSource;

 protected:
  /// Adds or keeps the line's events, or throws Error with the cause. The line is not blank, has no blanks around it,
  /// and is followed by Input::kPadding readable bytes.
  virtual void readLine(std::string_view line) = 0;
  /// For a format in which blanks count.
  virtual void readUntrimmedLine(std::string_view line);
  /// After the last line. Its errors have no place but the one that fail() gives them.
  virtual void endLines() {}
  /// The lines that have come so far are read. Its errors are like those of endLines.
  virtual void endPiece() {}

  /// Of the line that is being read, from 1.
  std::size_t lineNumber() const { return lineNumber_; }
  /// Whether it is the last, and has no line end.
  bool lineIsOpen() const { return lineIsOpen_; }
  /// "skipped 3 lines, from line 7 on: `why`", if there were any.
  void warnOf(const SkippedLines& skipped, std::string_view why);

 private:
  void readBytes() final;
  void readEnd() final;
  void takeLine(std::string_view line);

  std::optional<char> lineEnd_;
  std::size_t lineNumber_ = 0;
  bool lineIsOpen_ = false;
  std::size_t searched_ = 0;  ///< So many of the input's bytes hold no line end.
};

/// Without a byte-order mark, and the blanks and line ends around it.
std::string_view trimmed(std::string_view text);
std::string_view withoutByteOrderMark(std::string_view text);

/// LF, or CR if that alone ends the first lines, as spreadsheets on a Mac save them.
char lineEndOf(std::string_view head);

}  // namespace termos
