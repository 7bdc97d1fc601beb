#include "session/engine_minder.h"

#include <algorithm>
#include <condition_variable>
#include <utility>

namespace termos {

EngineMinder::EngineMinder(EngineGauge& gauge, const Engine& engine, const Crew& crew, const Interrupted& interrupted)
    : gauge_(gauge),
      engine_(engine),
      crew_(crew),
      interrupted_(interrupted),
      seconds_(2 * engine.shardLeaders().size()) {
  thread_ = std::jthread([this](const std::stop_token& stop) { mind(stop); });
}

void EngineMinder::mind(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kPeriod(10);
  // An ordinary batch ends well within this, and then the open runs still get their verdicts.
  constexpr std::chrono::milliseconds kPatience(300);

  std::optional<Clock::time_point> interruptedAt;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex_);
  std::vector<double> before;
  for (std::size_t seat = 0; seat < crew_.seats(); ++seat) before.push_back(crew_.processorSeconds(seat));
  while (!stop.stop_requested()) {
    stopped.wait_for(lock, stop, kPeriod, [] { return false; });
    for (std::size_t seat = 0; seat < before.size(); ++seat) {
      const std::uint32_t busyWith = gauge_.seats[seat].busyWith;
      const double now = crew_.processorSeconds(seat);
      const double spent = now - std::exchange(before[seat], now);
      if (seat > 0 && busyWith == EngineGauge::kNobody) continue;  // A helper that waits for work.
      totalSeconds_ += spent;
      if (busyWith < seconds_.size()) seconds_[busyWith] += spent;
    }
    if (!interruptedAt && interrupted_()) interruptedAt = Clock::now();
    if (interruptedAt && Clock::now() - *interruptedAt >= kPatience) gauge_.abandon = true;
  }
}

std::optional<Slowness> EngineMinder::slowness() const {
  const std::scoped_lock lock(mutex_);
  return findSlowness(seconds_, totalSeconds_, engine_.progress().events, engine_.shardLeaders());
}

std::optional<Slowness> findSlowness(std::span<const double> seconds, double total, std::uint64_t events,
                                     std::span<const std::size_t> leaders) {
  // A long run is not a slow one: an ordinary rule needs a tenth of this for an event.
  constexpr double kSlowSecondsPerEvent = 3e-6;
  if (total < 1 || total < kSlowSecondsPerEvent * static_cast<double>(events)) return std::nullopt;

  const std::size_t count = leaders.size();
  std::vector<Slowness> shards(count, {.totalSeconds = total});
  for (std::size_t scenario = 0; scenario < count; ++scenario) {
    if (seconds[scenario] > total / 2) return Slowness{{scenario}, seconds[scenario], total};
    Slowness& shard = shards[leaders[scenario]];
    shard.scenarios.push_back(scenario);
    shard.seconds += seconds[scenario] + seconds[count + scenario];
  }
  const auto slowest = std::ranges::find_if(shards, [&](const Slowness& shard) { return shard.seconds > total / 2; });
  return slowest == shards.end() ? std::nullopt : std::optional(*slowest);
}

}  // namespace termos
