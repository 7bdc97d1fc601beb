#pragma once

#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "core/crew.h"
#include "engine/engine.h"
#include "report/summary.h"
#include "session/pump.h"

namespace termos {

/// The engine reads no clock and one instant may take any time, so a thread of its own looks at the engine's gauge a
/// hundred times a second. It books the processor time that has passed to whoever the engine is working for, and makes
/// the engine drop its work if an interrupt has gone unheeded for too long.
class EngineMinder {
 public:
  /// Keeps its references. The engine's thread made `crew`.
  EngineMinder(EngineGauge& gauge, const Engine& engine, const Crew& crew, const Interrupted& interrupted);

  /// On the engine's thread. Empty unless the run was slow, and most of its time went to one scenario or one shard.
  std::optional<Slowness> slowness() const;

 private:
  void mind(const std::stop_token& stop);

  EngineGauge& gauge_;
  const Engine& engine_;
  const Crew& crew_;
  const Interrupted& interrupted_;
  mutable std::mutex mutex_;
  std::vector<double> seconds_;  ///< By EngineGauge::Seat::busyWith.
  double totalSeconds_ = 0;
  std::jthread thread_;
};

/// The scenario that took most of `total` seconds or else the scenarios of such a shard, if the run was slow. `seconds`
/// is indexed by EngineGauge::Seat::busyWith, and `leaders` is Engine::shardLeaders.
std::optional<Slowness> findSlowness(std::span<const double> seconds, double total, std::uint64_t events,
                                     std::span<const std::size_t> leaders);

}  // namespace termos
