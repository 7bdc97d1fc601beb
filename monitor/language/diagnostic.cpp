#include "language/diagnostic.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/text.h"

namespace termos {

std::string render(const Diagnostic& diagnostic) {
  const bool placed = diagnostic.line > 0;
  const std::string number = std::to_string(diagnostic.line);
  const std::string margin(number.size(), ' ');
  std::string text = printable(diagnostic.file);
  if (placed) text += fmt::format(":{}:{}", diagnostic.line, diagnostic.column);
  text += fmt::format(": {}: {}", diagnostic.severity == Severity::Error ? "error" : "warning",
                      printable(diagnostic.message));
  text += diagnostic.name.empty() ? "\n" : fmt::format(" [{}]\n", diagnostic.name);
  if (placed) text += fmt::format(" {} | {}\n {} | {}\n", number, diagnostic.excerpt, margin, diagnostic.caret);
  if (!diagnostic.help.empty()) text += fmt::format(" {} = help: {}\n", margin, printable(diagnostic.help));
  return text;
}

std::string render(std::span<const Diagnostic> diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += render(diagnostic);
  return text;
}

bool hasErrors(std::span<const Diagnostic> diagnostics) {
  return std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity) != diagnostics.end();
}

}  // namespace termos
