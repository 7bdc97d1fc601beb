#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/event_source.h"
#include "core/symbols.h"
#include "wire/columns.h"

namespace termos {

/// Turns events into the Events messages that a Decoder reads.
class Encoder {
 public:
  explicit Encoder(const Symbols& symbols) : symbols_(symbols) {}

  void add(const Event& event);
  void promise(Time time) { columns_.promise(time); }
  void mark(const EarlyEnd& end) { columns_.markEarlyEnd(end.source, end.time); }
  /// Between two messages: what follows can be read without what came before.
  void restart();

  bool empty() const { return columns_.empty(); }
  std::size_t bytes() const { return columns_.bytes(); }
  /// The message with all that was added since the last one. It lives until the next call.
  std::string_view finish();
  /// The same, as a part of another message.
  flatbuffers::Offset<wire::Events> finish(flatbuffers::FlatBufferBuilder& out) { return columns_.finish(out); }

 private:
  std::uint32_t number(NodeId node) {
    if (node == NodeId::None) return wire::kNone;
    return indexOf(node) < nodes_.size() && nodes_[indexOf(node)] != wire::kNone ? nodes_[indexOf(node)]
                                                                                 : introduce(node);
  }
  std::uint32_t number(NameId name) {
    if (name == NameId::None) return wire::kNone;
    return indexOf(name) < names_.size() && names_[indexOf(name)] != wire::kNone ? names_[indexOf(name)]
                                                                                 : introduce(name);
  }
  std::uint32_t introduce(NodeId node);
  std::uint32_t introduce(NameId name);
  wire::ValueKind addValue(Value value);

  const Symbols& symbols_;
  wire::Columns columns_;
  flatbuffers::FlatBufferBuilder message_;
  std::vector<std::uint32_t> nodes_;
  std::vector<std::uint32_t> names_;
};

}  // namespace termos
