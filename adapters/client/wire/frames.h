#pragma once

#include <wire_generated.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "wire/verifier.h"

namespace termos::wire {

/// Rises only with a change that the other side can neither ignore nor refuse by itself.
inline constexpr std::uint32_t kProtocolVersion = 1;
/// For Welcome::event_kinds.
inline constexpr std::uint8_t kEventKinds = static_cast<std::uint8_t>(EventKind::MAX) + 1;

/// The bytes of a frame around `body`, which live in `out`.
template <typename Table>
std::string_view finishFrame(flatbuffers::FlatBufferBuilder& out, flatbuffers::Offset<Table> body) {
  FinishFrameBuffer(out, CreateFrame(out, BodyTraits<Table>::enum_value, body.Union()));
  return view(out);
}

inline std::string stopFrame(const std::string& reason) {
  flatbuffers::FlatBufferBuilder out;
  return std::string(finishFrame(out, CreateStop(out, out.CreateString(reason))));
}

/// Null if the bytes are no frame. The body may be of a type that a later version added.
inline const Frame* openFrame(Verifier& verifier, std::string_view bytes) {
  const auto* frame = verifier.open<Frame>(bytes, FrameIdentifier());
  return frame != nullptr && frame->body() != nullptr ? frame : nullptr;
}

}  // namespace termos::wire
