#pragma once

#include <array>
#include <atomic>
#include <bitset>
#include <cstddef>
#include <cstdint>

#include "core/seat.h"
#include "core/verdict.h"

namespace termos {

/// A scenario that outgrows one of these is stopped; the others go on.
struct EngineLimits {
  std::size_t runs = 10'000'000;     ///< Open runs, and ended ones that wait for their match to complete.
  std::size_t matches = 10'000'000;  ///< Stored matches, partial or complete.
  std::size_t keys = 50'000'000;     ///< What `once per` remembers.
  std::size_t repeats = 10'000'000;  ///< Copies of `repeat` blocks that a run goes through between two of its events.
};

/// What another thread may see of an engine at work, and tell it.
struct EngineGauge {
  static constexpr std::uint32_t kNobody = UINT32_MAX;

  /// Each has a cache line to itself, since its thread writes it all the time.
  struct alignas(64) Seat {
    /// The scenario that the thread is working for. Work on a configuration sequence that several scenarios share is
    /// shown as that of the first, plus the number of scenarios.
    std::atomic<std::uint32_t> busyWith = kNobody;
  };

  void show(std::size_t busyWith) {
    seats[ownSeat].busyWith.store(static_cast<std::uint32_t>(busyWith), std::memory_order_relaxed);
  }

  std::array<Seat, kMostSeats> seats;
  /// Makes the engine drop its work at once, even within an instant. It raises nothing more.
  std::atomic<bool> abandon = false;
};

class Crew;
class EngineProbe;  // In automata/probe.h.

struct EngineOptions {
  /// By Outcome. The others are only counted, which is much cheaper.
  std::bitset<kOutcomeCount> raised = 0b11011;
  /// Every fail and error has a witness; so have this many of each other outcome that is raised, per scenario.
  std::size_t sampledWitnesses = 0;
  /// Those samples are raised even of an outcome that is only counted.
  bool raisesSamples = false;
  bool strictEnd = false;
  /// GraphSeq alone: every match is enumerated and reported, and no run starts.
  bool listMatches = false;
  /// No instant or timer is handled after the one in which the first violation is raised.
  bool failFast = false;
  EngineLimits limits;
  EngineGauge* gauge = nullptr;
  /// A pass says when its `assert` began, and has its variables.
  bool passDetails = false;
  /// Is shown the engine's inner work. Only for an engine with one scenario.
  EngineProbe* probe = nullptr;
  /// Shares out the shards' work on an instant that changes at least `sharedFrom` nodes, links and rows. The results
  /// and their order stay the same.
  Crew* crew = nullptr;
  std::size_t sharedFrom = 256;
  /// GraphSeq considers one search from every node once an instant changes so many. Tests lower it.
  std::size_t censusFrom = 32;
};

}  // namespace termos
