#pragma once

#include <cstdint>

namespace termos {

/// Keeps the time for explaining in step with the size of the input. Work is counted in tests, and never by a clock, so
/// that the same input gives the same funnel. A small input never uses up what there is to begin with.
class Allowance {
 public:
  explicit Allowance(bool unlimited) : unlimited_(unlimited) {}

  /// For each event or change of the input.
  void earn(std::size_t tests = kTestsPerEvent) { left_ += static_cast<std::int64_t>(tests); }
  void spend(std::size_t tests) {
    left_ -= static_cast<std::int64_t>(tests);
    spent_ += tests;
  }

  bool covers(std::uint64_t tests) const { return unlimited_ || left_ >= static_cast<std::int64_t>(tests); }
  bool isUnlimited() const { return unlimited_; }
  std::uint64_t spent() const { return spent_; }

 private:
  static constexpr std::size_t kTestsPerEvent = 50;

  bool unlimited_;
  std::int64_t left_ = 3'000'000;
  std::uint64_t spent_ = 0;
};

}  // namespace termos
