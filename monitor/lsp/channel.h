#pragma once

// JSON-RPC on standard input and output, framed as the Language Server Protocol says.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/input.h"
#include "lsp/message.h"

namespace termos::lsp {

/// The protocol's numbers for a request that gets no result.
enum class Refusal : std::int16_t {
  NotJson = -32700,
  InvalidRequest = -32600,
  UnknownMethod = -32601,
  InvalidParams = -32602,
  Internal = -32603,
  NotInitialized = -32002,
};

class Channel {
 public:
  /// The next message's JSON, if all of it comes without a longer wait. Throws Error if the framing is wrong.
  std::optional<std::string> receive(std::chrono::milliseconds patience);
  bool ended() const { return ended_; }

 private:
  std::optional<std::string> takeMessage();

  Input input_{"-"};
  bool ended_ = false;
};

// These take JSON, and throw Error if the editor has gone.
void answer(std::string_view id, std::string_view result);
void refuse(std::string_view id, Refusal refusal, std::string_view why);
void notify(std::string_view method, std::string_view params);

}  // namespace termos::lsp
