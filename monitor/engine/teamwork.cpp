#include "engine/teamwork.h"

#include <algorithm>

#include "core/crew.h"

namespace termos {

// Verdicts that are held back take memory. So the first large instant is done alone, and after one that has raised a
// flood of them, all are.
void Teamwork::runLarge(Shards shards, absl::FunctionRef<void(Shard&)> phase) {
  constexpr std::uint64_t kFlood = 100'000;
  const auto countVerdicts = [&] {
    std::uint64_t count = 0;
    for (const auto& shard : shards) count += shard->outlet().count();
    return count;
  };
  const std::uint64_t before = countVerdicts();
  if (std::exchange(triedAlone_, true) && mostVerdicts_ < kFlood && !options_.listMatches) {
    share(shards, phase);
  } else {
    for (const auto& shard : shards) phase(*shard);
  }
  mostVerdicts_ = std::max(mostVerdicts_, countVerdicts() - before);
}

void Teamwork::share(Shards shards, absl::FunctionRef<void(Shard&)> phase) {
  order_.clear();
  for (const auto& shard : shards) order_.emplace_back(shard.get())->outlet().hold();
  // The busiest begins first, so that nobody waits for it at the end.
  std::ranges::stable_sort(order_, std::greater(), &Shard::effort);
  std::exception_ptr failure;
  try {
    options_.crew->share(order_.size(), [&](std::size_t place) {
      phase(*order_[place]);
      options_.gauge->show(EngineGauge::kNobody);
    });
  } catch (...) {
    failure = std::current_exception();  // What was found before an interrupt is still told.
  }
  for (const auto& shard : shards) shard->outlet().release();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace termos
