#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "language/diagnostic.h"
#include "language/lints.h"
#include "language/scenario.h"

namespace termos {

/// Thrown once it has been reported why the rest of a file is not looked at.
struct GaveUp : std::exception {};

/// Whether a text is the file that is being loaded, or one that it draws on: a used file, or the value of a `--set`.
/// Only the spans of the second kind have a Span::file.
enum class Origin : std::uint8_t { Own, Other };

/// A way to mend what a diagnostic tells of.
struct Help {
  Help(std::string words) : text(std::move(words)) {}
  Help(const char* words) : text(words) {}
  /// For a mistake that is mended by writing `instead` in its place, or else in `elsewhere` of the same file.
  Help(std::string words, std::string instead, std::optional<Span> elsewhere = std::nullopt)
      : text(std::move(words)), replacement(std::move(instead)), replaced(elsewhere) {}

  std::string text;
  std::optional<std::string> replacement;
  std::optional<Span> replaced;
};

/// Turns places in one file, and in those that it draws on, into diagnostics.
class Reporter {
 public:
  static constexpr std::size_t kMaxOfASeverity = 100;

  /// Keeps both references.
  Reporter(const SourceFile& file, std::vector<Diagnostic>& diagnostics, Origin origin = Origin::Own);

  /// Throws GaveUp after too many.
  void error(Span span, std::string message, Help help);
  /// A warning of no kind cannot be acknowledged.
  void warn(std::optional<Lint> kind, Span span, std::string message, Help help);
  [[noreturn]] void giveUp(Span span, std::string message, std::string help);

  /// From now on, the warnings that `accepts` are left out.
  void acknowledge(std::function<bool(Lint, Span)> accepts) { accepts_ = std::move(accepts); }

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
  void add(Severity severity, Span span, std::string message, Help help);

  const SourceFile& file_;
  std::vector<Diagnostic>& diagnostics_;
  Origin origin_;
  std::vector<std::uint32_t> lineStarts_;
  std::vector<Span> errors_;
  std::size_t warnings_ = 0;
  std::function<bool(Lint, Span)> accepts_;
};

/// "did you mean 'x'?" if a candidate is close to `name`, or else `otherwise`.
Help didYouMean(std::string_view name, std::span<const std::string> candidates, std::string otherwise);

/// "a, b or c", with `conjunction` for "or". A long list is cut short.
std::string listOf(std::span<const std::string> items, std::string_view conjunction);

}  // namespace termos
