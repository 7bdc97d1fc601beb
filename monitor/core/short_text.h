#pragma once

// Names of lanes, vehicles and messages are a few bytes long, and a call to the library's memcmp or hash costs more
// than the work. Two words that may overlap cover any text of up to 16 bytes.

#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

namespace termos {

/// Folds `part` into a running hash.
inline std::uint64_t mixHash(std::uint64_t hash, std::uint64_t part) {
  const __uint128_t product = static_cast<__uint128_t>(hash ^ 0xa0761d6478bd642fULL) * (part ^ 0x9e3779b97f4a7c15ULL);
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

inline constexpr std::size_t kShortText = 16;

/// Short texts of one length are equal if and only if these are.
inline std::pair<std::uint64_t, std::uint64_t> endsOfText(std::string_view text) {
  const auto ends = [&](auto first) {
    auto last = first;
    std::memcpy(&first, text.data(), sizeof first);
    std::memcpy(&last, text.data() + text.size() - sizeof last, sizeof last);
    return std::pair<std::uint64_t, std::uint64_t>(first, last);
  };
  if (text.size() >= 8) return ends(std::uint64_t{});
  if (text.size() >= 4) return ends(std::uint32_t{});
  if (text.size() >= 2) return ends(std::uint16_t{});
  return {text.empty() ? 0 : text.front(), 0};
}

/// For texts of one length.
inline bool haveSameBytes(std::string_view left, std::string_view right) {
  if (left.size() > kShortText) return left == right;
  return endsOfText(left) == endsOfText({right.data(), left.size()});
}

inline std::uint64_t hashOf(std::string_view text) {
  if (text.size() > kShortText) return std::hash<std::string_view>()(text);
  const auto [first, last] = endsOfText(text);
  return mixHash(mixHash(text.size(), first), last);
}

}  // namespace termos
