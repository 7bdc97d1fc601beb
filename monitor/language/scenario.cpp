#include "language/scenario.h"

#include <string_view>

namespace termos {

std::string quote(const Scenario& scenario, Span span) {
  const SourceFile* file = span.file != nullptr ? span.file : scenario.file.get();
  if (file == nullptr) return {};
  const std::string_view text = std::string_view(file->text).substr(span.begin, span.end - span.begin);
  std::string line;
  bool inString = false;
  bool inComment = false;
  bool owesBlank = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    inComment = !inString && c != '\n' && c != '\r' && (inComment || c == '#');
    if (inComment || (!inString && std::string_view(" \t\r\n\f").find(c) != std::string_view::npos)) {
      owesBlank = !line.empty();
      continue;
    }
    if (std::exchange(owesBlank, false)) line += ' ';
    line += c;
    if (c == '"') inString = !inString;
    if (c == '\\' && i + 1 < text.size()) line += text[++i];
  }
  return line;
}

}  // namespace termos
