#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace termos::lab {

/// Random numbers that a seed fixes everywhere. The standard's distributions may differ between libraries.
class Dice {
 public:
  explicit Dice(std::initializer_list<std::uint64_t> seeds) {
    std::vector<std::uint32_t> halves;
    for (const std::uint64_t seed : seeds) {
      halves.insert(halves.end(), {static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32U)});
    }
    std::seed_seq sequence(halves.begin(), halves.end());
    engine_.seed(sequence);
  }

  /// From 0 up to, but not including, 1.
  double share() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }
  std::size_t below(std::size_t count) { return engine_() % count; }
  double exponential(double mean) { return -mean * std::log1p(-share()); }
  const auto& oneOf(const auto& items) { return items[below(items.size())]; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace termos::lab
