#pragma once

#include <random>
#include <set>
#include <string>

namespace termos::testing {

inline std::string linkLine(const std::string& time, const std::string& event, unsigned a, unsigned b) {
  return R"({"t":)" + time + R"(,"event":")" + event + R"(","node":)" + std::to_string(a) + R"(,"peer":)" +
         std::to_string(b) + "}\n";
}

/// Six nodes in a ring, then 60 random changes of their links, one in each second from 10.25 on. It ends at 90.
inline std::string randomChurn(unsigned seed) {
  constexpr unsigned kNodes = 6;
  std::mt19937 random(seed);
  std::set<std::pair<unsigned, unsigned>> links;
  std::string trace;
  const auto flip = [&](const std::string& time, unsigned a, unsigned b) {
    const std::pair<unsigned, unsigned> ends = {std::min(a, b) + 1, std::max(a, b) + 1};
    const bool up = links.insert(ends).second;
    if (!up) links.erase(ends);
    trace += linkLine(time, up ? "link" : "unlink", ends.first, ends.second);
  };
  for (unsigned node = 0; node < kNodes; ++node) flip("0", node, (node + 1) % kNodes);
  for (unsigned change = 0; change < 60; ++change) {
    const auto node = static_cast<unsigned>(random() % kNodes);
    flip(std::to_string(10 + change) + ".25", node, static_cast<unsigned>(node + 1 + random() % (kNodes - 1)) % kNodes);
  }
  return trace + R"({"t":90,"event":"tick"})" + "\n";
}

}  // namespace termos::testing
