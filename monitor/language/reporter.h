#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "language/diagnostic.h"
#include "language/scenario.h"

namespace termos {

/// Thrown once it has been reported why the rest of a file is not looked at.
struct GaveUp : std::exception {};

/// Whether a text is the file that is being loaded, or one that it draws on: a used file, or the value of a `--set`.
/// Only the spans of the second kind have a Span::file.
enum class Origin : std::uint8_t { Own, Other };

/// Turns places in one file, and in those that it draws on, into diagnostics.
class Reporter {
 public:
  static constexpr std::size_t kMaxOfASeverity = 100;

  /// Keeps both references.
  Reporter(const SourceFile& file, std::vector<Diagnostic>& diagnostics, Origin origin = Origin::Own);

  /// Throws GaveUp after too many.
  void error(Span span, std::string message, std::string help);
  void warn(Span span, std::string message, std::string help);
  [[noreturn]] void giveUp(Span span, std::string message, std::string help);

  std::size_t errorCount() const { return errors_.size(); }
  bool hasErrorOnLine(int line) const;
  bool hasErrorIn(Span span) const;

  Span span(std::size_t begin, std::size_t end) const;
  std::string_view text(Span span) const;
  /// For a message: on one line, and shortened.
  std::string brief(Span span) const;
  /// "line 3", with its file if that is not the one of `seenFrom`.
  std::string describeLine(Span span, Span seenFrom) const;

 private:
  const SourceFile& fileOf(Span span) const { return span.file != nullptr ? *span.file : file_; }
  void add(Severity severity, Span span, std::string message, std::string help);

  const SourceFile& file_;
  std::vector<Diagnostic>& diagnostics_;
  Origin origin_;
  std::vector<std::uint32_t> lineStarts_;
  std::vector<Span> errors_;
  std::size_t warnings_ = 0;
};

/// "did you mean 'x'?" if a candidate is close to `name`, or else `otherwise`.
std::string didYouMean(std::string_view name, std::span<const std::string> candidates, std::string otherwise);

/// "a, b or c", with `conjunction` for "or". A long list is cut short.
std::string listOf(std::span<const std::string> items, std::string_view conjunction);

}  // namespace termos
