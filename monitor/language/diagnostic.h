#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace termos {

enum class Severity : std::uint8_t { Error, Warning };

/// New text for some bytes of a file.
struct Fix {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::string text;
};

/// What is wrong with a scenario file, and where.
struct Diagnostic {
  Severity severity = Severity::Error;
  std::string file;
  int line = 0;    ///< From 1; 0 when it concerns the whole file.
  int column = 0;  ///< From 1, in characters.
  std::string message;
  std::string help;     ///< A way to mend it.
  std::string excerpt;  ///< The source line, shortened if it is long, and safe to print.
  std::string caret;    ///< Blanks and marks that, printed under the excerpt, point at the place.
  std::string name;     ///< Of a warning that the file may acknowledge.
  /// The place in bytes. Like those of the fix, they are counted after any byte-order mark.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::optional<Fix> fix;  ///< What the help says, if an editor can do that alone.
};

/// "file:line:column: error: message", then the source line, the caret and the help. Ends with a line end, and holds
/// no other control character.
std::string render(const Diagnostic& diagnostic);
std::string render(std::span<const Diagnostic> diagnostics);

bool hasErrors(std::span<const Diagnostic> diagnostics);

}  // namespace termos
