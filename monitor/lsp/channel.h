#pragma once

// JSON-RPC on standard input and output, framed as the Language Server Protocol says.

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/input.h"

namespace termos::lsp {

/// A message from the editor. Its parts are named by JSON pointers, such as "/params/textDocument/uri".
class Message {
 public:
  explicit Message(std::string_view json);
  ~Message();

  bool isJson() const;
  /// Empty if the part is missing, or of another kind.
  std::optional<std::string> text(const std::string& pointer) const;
  std::optional<std::int64_t> integer(const std::string& pointer) const;
  /// 0 if the part is no list.
  std::size_t length(const std::string& pointer) const;
  bool isTrue(const std::string& pointer) const;
  bool has(const std::string& pointer) const;
  /// As JSON. A notification has none.
  std::optional<std::string> id() const;

 private:
  struct Tree;
  std::unique_ptr<Tree> tree_;
};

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
