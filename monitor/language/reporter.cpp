#include "language/reporter.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/text.h"
#include "language/suggest.h"

namespace termos {
namespace {

bool beginsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

/// The last place at or before `offset` that does not split a character.
std::size_t boundary(std::string_view text, std::size_t offset) {
  if (offset >= text.size()) return text.size();
  while (offset > 0 && !beginsCharacter(text[offset])) --offset;
  return offset;
}

/// With tabs as blanks, so that the caret lines up whatever the terminal's tab stops.
std::string printableSource(std::string_view text) {
  std::string spaced;
  for (const char byte : text) spaced.append(byte == '\t' ? 4 : 1, byte == '\t' ? ' ' : byte);
  return printable(spaced);
}

void pointAt(Diagnostic& diagnostic, std::string_view line, std::size_t begin, std::size_t end) {
  constexpr std::size_t kContext = 100;
  const std::size_t from = begin > kContext ? boundary(line, begin - kContext) : 0;
  const std::size_t to = std::max(begin, boundary(line, begin + kContext));
  end = std::min(end, to);
  const std::string before = (from > 0 ? "..." : "") + printableSource(line.substr(from, begin - from));
  const std::size_t width = displayWidth(printableSource(line.substr(begin, end - begin)));
  diagnostic.column = 1 + static_cast<int>(std::ranges::count_if(line.substr(0, begin), beginsCharacter));
  diagnostic.excerpt = before + printableSource(line.substr(begin, to - begin)) + (to < line.size() ? "..." : "");
  diagnostic.caret = std::string(displayWidth(before), ' ') + '^' + std::string(width > 0 ? width - 1 : 0, '~');
}

}  // namespace

Reporter::Reporter(const SourceFile& file, std::vector<Diagnostic>& diagnostics, Origin origin)
    : file_(file), diagnostics_(diagnostics), origin_(origin), lineStarts_{0} {
  const std::string& text = file.text;
  for (std::uint32_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) lineStarts_.push_back(i + 1);
  }
}

void Reporter::error(Span span, std::string message, Help help) {
  if (errors_.size() == kMaxOfASeverity) {
    giveUp({}, fmt::format("more than {} errors; the rest of the file is not checked", kMaxOfASeverity),
           "mend these first");
  }
  errors_.push_back(span);
  add(Severity::Error, span, std::move(message), std::move(help));
}

void Reporter::warn(std::optional<Lint> kind, Span span, std::string message, Help help) {
  if (kind && accepts_ && accepts_(*kind, span)) return;
  if (++warnings_ <= kMaxOfASeverity) {
    add(Severity::Warning, span, std::move(message), std::move(help));
    if (kind) diagnostics_.back().name = spelling(*kind);
  } else if (warnings_ == kMaxOfASeverity + 1) {
    add(Severity::Warning, {}, fmt::format("more than {} warnings; the rest are not shown", kMaxOfASeverity),
        "mend these first");
  }
}

void Reporter::giveUp(Span span, std::string message, std::string help) {
  add(Severity::Error, span, std::move(message), std::move(help));
  throw GaveUp();
}

bool Reporter::hasErrorOnLine(int line) const { return std::ranges::find(errors_, line, &Span::line) != errors_.end(); }

bool Reporter::hasErrorIn(Span span) const {
  return std::ranges::any_of(errors_, [&](Span error) { return error.begin >= span.begin && error.begin < span.end; });
}

Span Reporter::span(std::size_t begin, std::size_t end) const {
  const auto line = std::ranges::upper_bound(lineStarts_, begin) - lineStarts_.begin();
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end), static_cast<int>(line),
          origin_ == Origin::Other ? &file_ : nullptr};
}

std::string_view Reporter::text(Span span) const {
  return std::string_view(fileOf(span).text).substr(span.begin, span.end - span.begin);
}

std::string Reporter::brief(Span span) const {
  constexpr std::size_t kLongest = 48;
  const std::string_view whole = text(span);
  const std::size_t kept = std::min(boundary(whole, kLongest), whole.find_first_of("\r\n"));
  return std::string(whole.substr(0, kept)) + (kept < whole.size() ? "..." : "");
}

std::string Reporter::describeLine(Span span, Span seenFrom) const {
  return fmt::format("line {}{}", span.line, span.file != seenFrom.file ? " of " + fileOf(span).path : "");
}

void Reporter::add(Severity severity, Span span, std::string message, Help help) {
  Diagnostic diagnostic{severity, fileOf(span).path, span.line, 0, std::move(message), std::move(help.text)};
  diagnostic.begin = span.begin;
  diagnostic.end = span.end;
  if (help.replacement) {
    const Span replaced = help.replaced.value_or(span);
    diagnostic.fix = {replaced.begin, replaced.end, std::move(*help.replacement)};
  }
  if (span.line > 0) {
    const std::string_view whole = fileOf(span).text;
    const std::size_t start = whole.substr(0, span.begin).find_last_of("\r\n") + 1;
    const std::string_view rest = whole.substr(start);
    const std::size_t begin = span.begin - start;
    pointAt(diagnostic, rest.substr(0, rest.find_first_of("\r\n", begin)), begin, span.end - start);
  }
  diagnostics_.push_back(std::move(diagnostic));
}

Help didYouMean(std::string_view name, std::span<const std::string> candidates, std::string otherwise) {
  const std::optional<std::string> meant = likelyMeant(name, candidates);
  return meant ? Help(fmt::format("did you mean '{}'?", *meant), *meant) : Help(std::move(otherwise));
}

std::string listOf(std::span<const std::string> items, std::string_view conjunction) {
  constexpr std::size_t kLongest = 12;
  if (items.size() > kLongest) return fmt::format("{}, ...", fmt::join(items.first(kLongest), ", "));
  if (items.size() < 2) return items.empty() ? "" : items.front();
  return fmt::format("{} {} {}", fmt::join(items.first(items.size() - 1), ", "), conjunction, items.back());
}

}  // namespace termos
