#include "traces/line_source.h"

#include <fmt/core.h>

#include <utility>

#include "core/error.h"
#include "io/text.h"

namespace termos {

std::string_view withoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  return text.starts_with(kByteOrderMark) ? text.substr(kByteOrderMark.size()) : text;
}

std::string_view trimmed(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  text = withoutByteOrderMark(text);
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

char lineEndOf(std::string_view head) {
  const std::string_view text = trimmed(head);
  return text.find('\n') == std::string_view::npos && text.find('\r') != std::string_view::npos ? '\r' : '\n';
}

void LineSource::readUntrimmedLine(std::string_view line) {
  line = trimmed(line);
  if (!line.empty()) readLine(line);
}

void LineSource::warnOf(const SkippedLines& skipped, std::string_view why) {
  if (skipped.count == 1) warn(fmt::format("skipped line {}: {}", skipped.first, why));
  if (skipped.count > 1) {
    warn(fmt::format("skipped {}, from line {} on: {}", counted(skipped.count, "line"), skipped.first, why));
  }
}

void LineSource::readBytes() {
  if (!lineEnd_) lineEnd_ = lineEndOf(input().bytes());
  while (!full()) {
    const std::string_view bytes = input().bytes();
    const std::size_t end = bytes.find(*lineEnd_, std::exchange(searched_, 0));
    if (end == std::string_view::npos && bytes.size() <= options().maxLineBytes) {
      searched_ = bytes.size();
      return endPiece();
    }
    takeLine(bytes.substr(0, end));
    input().consume(end + 1);
  }
}

void LineSource::readEnd() {
  lineIsOpen_ = true;
  takeLine(input().bytes());
  endLines();
}

void LineSource::takeLine(std::string_view line) {
  ++lineNumber_;
  try {
    if (line.size() > options().maxLineBytes) {
      throw Error(fmt::format("the line is longer than {}; --max-line-size raises the limit",
                              counted(options().maxLineBytes, "byte")));
    }
    readUntrimmedLine(line);
  } catch (const PlacedError&) {
    throw;
  } catch (const Error& error) {
    fail(lineNumber_, error.what());
  }
}

}  // namespace termos
