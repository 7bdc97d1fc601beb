#include "language/acknowledgements.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>

namespace termos {
namespace {

constexpr std::string_view kLintMark = "lint:";

/// What follows `# lint:`, if the comment begins so.
std::optional<std::string_view> orderIn(const Lexeme& lexeme) {
  const std::size_t first = lexeme.text.find_first_not_of("# \t");
  if (lexeme.kind != Lexeme::Kind::Comment || first == std::string::npos) return std::nullopt;
  const std::string_view words = lexeme.text.substr(first);
  return words.starts_with(kLintMark) ? std::optional(words.substr(kLintMark.size())) : std::nullopt;
}

/// The lexemes of the line of code that a comment speaks of. There are none at the end of the file.
std::span<const Lexeme> lineMeantBy(std::span<const Lexeme> all, std::size_t comment) {
  std::size_t first = comment;
  while (!all[first].beginsLine) --first;
  while (first < all.size() && all[first].kind == Lexeme::Kind::Comment) ++first;
  if (first == all.size()) return {};
  std::size_t end = first + 1;
  while (end < all.size() && !all[end].beginsLine) ++end;
  return all.subspan(first, end - first);
}

}  // namespace

Acknowledgements::Acknowledgements(const syntax::File& file, Reporter& reporter) {
  // With neither scenarios nor rules there is nothing to warn of. Nor is there in a file that was refused as a whole.
  if (file.source->text.find(kLintMark) == std::string::npos || file.scenarios.size() + file.rules.size() == 0) return;
  const std::vector<Lexeme> lexemes = lexemesOf(file.source->text);
  for (std::size_t i = 0; i < lexemes.size(); ++i) {
    if (!orderIn(lexemes[i])) continue;
    Span covered;
    if (const std::span<const Lexeme> line = lineMeantBy(lexemes, i); !line.empty()) {
      covered = {line.front().begin, line.back().end()};
      const auto begun = std::ranges::find(file.scenarios, covered.begin, [](auto& each) { return each.span.begin; });
      if (begun != file.scenarios.end()) covered.end = std::max(covered.end, begun->span.end);
    }
    add(lexemes[i], covered, reporter);
  }
}

void Acknowledgements::add(const Lexeme& comment, Span covered, Reporter& reporter) {
  const std::string_view order = *orderIn(comment);
  const std::string beforeReason(order.substr(0, order.find("--")));
  const std::vector<absl::string_view> words = absl::StrSplit(beforeReason, absl::ByAnyChar(", \t"), absl::SkipEmpty());
  if (words.size() < 2 || words.front() != "allow") {
    reporter.warn(std::nullopt, reporter.span(comment.begin, comment.end()), "this comment allows no warning",
                  fmt::format("write it like: {}no-index -- the reason, if you wish", kAllowComment));
    return;
  }
  const std::vector<std::string> known(kLintNames.begin(), kLintNames.end());
  for (const absl::string_view word : std::span(words).subspan(1)) {
    const auto offset = static_cast<std::size_t>(word.data() - beforeReason.data());
    const std::string_view name = order.substr(offset, word.size());
    const std::size_t begin = comment.end() - order.size() + offset;
    const Span written = reporter.span(begin, begin + name.size());
    if (std::ranges::count(known, name) > 0) {
      allowances_.push_back({name, written, covered});
    } else {
      reporter.warn(std::nullopt, written, fmt::format("no warning is named '{}'", name),
                    didYouMean(name, known, "a warning's name ends its message, in brackets; a reason follows '--'"));
      return;
    }
  }
}

bool Acknowledgements::accept(Lint lint, Span span) {
  bool accepted = false;
  for (Allowance& allowance : allowances_) {
    const Span& covered = allowance.covered;
    if (allowance.name != spelling(lint) || span.file != nullptr) continue;
    if (span.begin >= covered.begin && span.begin < covered.end) accepted = allowance.used = true;
  }
  return accepted;
}

void Acknowledgements::warnOfIdle(Reporter& reporter) const {
  for (const Allowance& allowance : allowances_) {
    if (allowance.used) continue;
    reporter.warn(std::nullopt, allowance.written, fmt::format("there is no '{}' warning to allow", allowance.name),
                  "remove it, or move it above the line that has the warning");
  }
}

}  // namespace termos
