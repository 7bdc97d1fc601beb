#pragma once

#include <flatbuffers/flatbuffers.h>

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace termos::wire {

/// Turns bytes from outside into a FlatBuffers table that is safe to read.
class Verifier {
 public:
  /// Null if the bytes are no such table. The result lives as long as they do, and until the next call.
  template <typename Table>
  const Table* open(std::string_view bytes, const char* identifier = nullptr) {
    if (bytes.size() < sizeof(std::uint64_t) || bytes.size() >= FLATBUFFERS_MAX_BUFFER_SIZE) return nullptr;
    const auto* first = reinterpret_cast<const std::uint8_t*>(bytes.data());
    // Neither ZeroMQ nor MCAP aligns a message, and FlatBuffers takes it for granted.
    if (reinterpret_cast<std::uintptr_t>(first) % sizeof(std::uint64_t) != 0) {
      if (aligned_.size() * sizeof(std::uint64_t) < bytes.size()) aligned_.resize(bytes.size() / 8 + 1);
      first = static_cast<const std::uint8_t*>(std::memcpy(aligned_.data(), first, bytes.size()));
    }
    flatbuffers::Verifier verifier(first, bytes.size());
    return verifier.VerifyBuffer<Table>(identifier) ? flatbuffers::GetRoot<Table>(first) : nullptr;
  }

 private:
  std::vector<std::uint64_t> aligned_;
};

inline std::string_view view(const flatbuffers::String* text) {
  return text != nullptr ? std::string_view(text->c_str(), text->size()) : std::string_view();
}

inline std::string_view view(const flatbuffers::FlatBufferBuilder& finished) {
  return {reinterpret_cast<const char*>(finished.GetBufferPointer()), finished.GetSize()};
}

}  // namespace termos::wire
