#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "language/scenario.h"
#include "lsp/skim.h"

namespace termos::lsp {

/// The path of a `file:` URI. Any other, such as that of a buffer with no name, stands for itself.
std::string pathOf(const std::string& uri);
std::string uriOf(const std::string& path);

/// As the protocol counts: both from 0, and the character in UTF-16 code units.
struct TextPosition {
  std::size_t line = 0;
  std::size_t character = 0;
};

/// One version of a scenario file. All offsets count bytes of its text.
class Document {
 public:
  /// `version` is the editor's. A file that is read from the disk has none.
  Document(std::string uri, SourceFile source, std::optional<std::int64_t> version = {});
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  const std::string& uri() const { return uri_; }
  const SourceFile& source() const { return source_; }
  std::string_view text() const { return source_.text; }
  std::optional<std::int64_t> version() const { return version_; }
  const Skim& skim() const { return skim_; }

  /// A position past the end of its line, or of the text, means that end.
  std::size_t offsetOf(TextPosition position) const;
  TextPosition positionOf(std::size_t offset) const;
  std::size_t startOfLine(std::size_t offset) const { return lineStarts_[lineOf(offset)]; }
  /// Of an offset in a Diagnostic, which leaves out a byte-order mark.
  std::size_t offsetOfDiagnostic(std::size_t offset) const;

  /// The protocol's Range, Location and TextEdit, as JSON.
  std::string range(std::size_t begin, std::size_t end) const;
  std::string location(std::size_t begin, std::size_t end) const;
  std::string edit(std::size_t begin, std::size_t end, std::string_view text) const;

 private:
  std::size_t lineOf(std::size_t offset) const;

  std::string uri_;
  SourceFile source_;
  std::optional<std::int64_t> version_;
  std::vector<std::size_t> lineStarts_;
  Skim skim_;
};

using DocumentPointer = std::shared_ptr<const Document>;

/// Items that are JSON already.
std::string jsonList(const std::vector<std::string>& items);

}  // namespace termos::lsp
