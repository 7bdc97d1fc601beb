#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "core/verdict.h"

namespace termos {

/// Receives results on the thread that feeds the engine. What it is given lives only for the call.
class ResultSink {
 public:
  virtual ~ResultSink() = default;
  virtual void raise(const Verdict& verdict) = 0;
  /// Only with EngineOptions::listMatches: when the last window closes, or at the end.
  virtual void found(const FoundMatch& /*match*/) {}
};

/// A row of the papers' Table I.
struct Tally {
  /// False when no configuration connects all roles: `matches`, `runs` and inconclusive runs are then lower bounds.
  bool exact = true;
  std::uint64_t matches = 0;
  std::uint64_t runs = 0;  ///< Of complete matches, open ones included.
  std::array<std::uint64_t, kOutcomeCount> outcomes{};
  std::uint64_t reachedAssert = 0;
  std::optional<std::string> stopped;  ///< The limit that stopped it, in words for the user.
};

}  // namespace termos
