#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace termos::wire {

enum class KeyKind : std::uint8_t { Public, Secret };

/// A key file is one line: this word, a space, and the CURVE key as 40 characters of Z85.
constexpr std::string_view keyLabel(KeyKind kind) {
  return kind == KeyKind::Public ? "termos-public-key" : "termos-secret-key";
}

/// The key, in Z85. Throws std::runtime_error with a message for the user.
std::string readKey(const std::string& path, KeyKind kind);

std::string publicKeyOf(const std::string& secretKey);

}  // namespace termos::wire
