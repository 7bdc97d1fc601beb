#pragma once

// Standard output and standard error, as people read them. Any thread may call these: all output to the terminal goes
// through here, so that it never collides with the status line.

#include <cstdint>
#include <string>
#include <string_view>

namespace termos {

enum class Stream : std::uint8_t { Out = 1, Err = 2 };
enum class Colour : std::uint8_t { Red = 31, Green = 32, Yellow = 33 };

/// Sends spdlog's messages to standard error as printable text: "termos: warning: …".
void startLog();
/// Leaves only the errors.
void quietenLog();

/// For files that need no more of spdlog, which is slow to compile.
void logError(std::string_view message);
void logWarning(std::string_view message);
void logNews(std::string_view message);

/// Whole lines that are printable already. Gives 0 or the errno.
int printLines(Stream stream, std::string_view lines);

/// Whether the stream is a terminal that can redraw a line.
bool isInteractive(Stream stream);
/// Bold and in colour on a terminal, unless NO_COLOR is set.
std::string highlight(Stream stream, Colour colour, std::string_view text);

/// Keeps this line below all other output, if standard error is interactive. Empty removes it.
void showStatus(std::string_view line);

}  // namespace termos
