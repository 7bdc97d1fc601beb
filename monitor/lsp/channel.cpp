#include "lsp/channel.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <unistd.h>

#include "core/error.h"
#include "io/json_object.h"
#include "io/output_file.h"

namespace termos::lsp {
namespace {

constexpr std::size_t kLongestHeader = 4096;
constexpr std::size_t kLongestMessage = std::size_t{64} << 20;

[[noreturn]] void failOnFraming() {
  throw Error(
      "standard input: this is no message of the Language Server Protocol, which begins with Content-Length\n"
      "`termos lsp` is for an editor to start; `termos lint` checks files from a terminal.");
}

std::size_t contentLength(const std::string& header) {
  constexpr absl::string_view kName = "Content-Length:";
  for (const absl::string_view line : absl::StrSplit(header, "\r\n")) {
    std::size_t length = 0;
    if (!absl::StartsWithIgnoreCase(line, kName) || !absl::SimpleAtoi(line.substr(kName.size()), &length)) continue;
    if (length <= kLongestMessage) return length;
    throw Error(fmt::format("standard input: a message has at most {} bytes, not {}", kLongestMessage, length));
  }
  failOnFraming();
}

void send(JsonObject& message) {
  const std::string json = message.text("jsonrpc", "2.0").done();
  if (const int error = writeFully(STDOUT_FILENO, fmt::format("Content-Length: {}\r\n\r\n{}", json.size(), json))) {
    throw Error("cannot write to the editor: " + std::generic_category().message(error));
  }
}

}  // namespace

std::optional<std::string> Channel::receive(std::chrono::milliseconds patience) {
  while (true) {
    if (std::optional<std::string> message = takeMessage()) return message;
    const Input::Arrival arrival = input_.read(patience);
    ended_ = arrival == Input::Arrival::End;
    if (arrival != Input::Arrival::More) return std::nullopt;
  }
}

std::optional<std::string> Channel::takeMessage() {
  constexpr std::string_view kBlankLine = "\r\n\r\n";
  const std::string_view bytes = input_.bytes();
  const std::size_t headerEnd = bytes.substr(0, kLongestHeader).find(kBlankLine);
  if (headerEnd == std::string_view::npos) {
    // A line that a person typed ends without the \r.
    const std::size_t lineEnd = bytes.find('\n');
    const bool typed = lineEnd != std::string_view::npos && !bytes.substr(0, lineEnd).ends_with('\r');
    if (typed || bytes.size() >= kLongestHeader) failOnFraming();
    return std::nullopt;
  }
  const std::size_t begin = headerEnd + kBlankLine.size();
  const std::size_t length = contentLength(std::string(bytes.substr(0, headerEnd)));
  if (bytes.size() < begin + length) return std::nullopt;
  std::string message(bytes.substr(begin, length));
  input_.consume(begin + length);
  return message;
}

void answer(std::string_view id, std::string_view result) { send(JsonObject().json("id", id).json("result", result)); }

void refuse(std::string_view id, Refusal refusal, std::string_view why) {
  const std::string error = JsonObject().number("code", static_cast<int>(refusal)).text("message", why).done();
  send(JsonObject().json("id", id).json("error", error));
}

void notify(std::string_view method, std::string_view params) {
  send(JsonObject().text("method", method).json("params", params));
}

}  // namespace termos::lsp
