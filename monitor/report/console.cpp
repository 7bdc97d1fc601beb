#include "report/console.h"

#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>
#include <mutex>

#include "io/output_file.h"
#include "io/text.h"

namespace termos {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";

struct Screen {
  std::mutex mutex;
  std::string status;
};

Screen& screen() {
  static Screen instance;
  return instance;
}

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::size_t columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
}

class LogSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {
    std::string text = "termos: ";
    if (message.level == spdlog::level::warn) text += highlight(Stream::Err, Colour::Yellow, "warning: ");
    if (message.level > spdlog::level::warn) text += highlight(Stream::Err, Colour::Red, "error: ");
    // Later lines are indented, so that a line end in a name can't pass for another message.
    std::string_view rest(message.payload.data(), message.payload.size());
    for (std::string_view indent; !rest.empty(); indent = "  ") {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      text.append(indent).append(printable(line)).append("\n");
      rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    }
    printLines(Stream::Err, text);
  }

  void flush_() override {}
};

}  // namespace

void startLog() { spdlog::set_default_logger(std::make_shared<spdlog::logger>("termos", std::make_shared<LogSink>())); }

void quietenLog() { spdlog::set_level(spdlog::level::err); }

void logError(std::string_view message) { spdlog::error("{}", message); }

void logWarning(std::string_view message) { spdlog::warn("{}", message); }

void logNews(std::string_view message) { spdlog::info("{}", message); }

int printLines(Stream stream, std::string_view lines) {
  const std::scoped_lock lock(screen().mutex);
  if (!screen().status.empty()) writeFully(STDERR_FILENO, kEraseLine);
  const int error = writeFully(static_cast<int>(stream), lines);
  writeFully(STDERR_FILENO, screen().status);
  return error;
}

bool isInteractive(Stream stream) { return isatty(static_cast<int>(stream)) == 1 && variable("TERM") != "dumb"; }

std::string highlight(Stream stream, Colour colour, std::string_view text) {
  if (!isInteractive(stream) || !variable("NO_COLOR").empty()) return std::string(text);
  return fmt::format("\x1b[1;{}m{}\x1b[0m", static_cast<int>(colour), text);
}

void showStatus(std::string_view line) {
  const std::scoped_lock lock(screen().mutex);
  if (!isInteractive(Stream::Err) || (line.empty() && screen().status.empty())) return;
  // The cursor goes back to the start, so that what a launched simulator prints replaces the line.
  screen().status = line.empty() ? "" : shortened(printable(line), columns() - 1) + '\r';
  writeFully(STDERR_FILENO, std::string(kEraseLine) + screen().status);
}

}  // namespace termos
