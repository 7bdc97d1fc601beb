#include "automata/pass_times.h"

#include <algorithm>

namespace termos {

Duration DurationRanks::at(std::uint64_t rank) const {
  for (const std::vector<Bucket>& row : rows_) {
    for (const Bucket& bucket : row) {
      if (rank <= bucket.count) return bucket.longest;
      rank -= bucket.count;
    }
  }
  return 0;
}

[[gnu::noinline]] void DurationBins::widen() {
  constexpr std::size_t kBins = 1000;
  if (counts_.empty()) return counts_.resize(kBins);
  for (std::size_t bin = 0; bin < kBins; ++bin) {
    const std::uint64_t count = std::exchange(counts_[bin], 0);
    counts_[bin / 10] += count;
  }
  width_ *= 10;
}

std::vector<Slack::Bin> DurationBins::histogram() const {
  constexpr std::size_t kMostBins = 20;
  constexpr std::array<std::size_t, 6> kRoundSizes = {1, 2, 5, 10, 20, 50};
  std::size_t used = counts_.size();
  while (used > 0 && counts_[used - 1] == 0) --used;
  const std::size_t joined =
      *std::ranges::find_if(kRoundSizes, [&](std::size_t size) { return used <= kMostBins * size; });
  const auto edge = [&](std::size_t bin) {
    return static_cast<Duration>(std::min<__int128>(static_cast<__int128>(bin) * width_, kAfterAll));
  };
  std::vector<Slack::Bin> bins;
  for (std::size_t bin = 0; bin < used; ++bin) {
    if (bin % joined == 0) bins.push_back({edge(bin), edge(bin + joined)});
    bins.back().count += counts_[bin];
  }
  return bins;
}

[[gnu::noinline]] void PassTimes::keepAsTightest(const Pass& pass, const Nodes& nodes) {
  tightest_ = {pass.slack, pass.start, pass.end};
  for (const Node node : pass.roles) tightest_.roles.emplace_back(nodes.idValue(node));
}

std::optional<Timing> PassTimes::summary(std::uint64_t passes) const {
  if (passes == 0) return std::nullopt;
  Timing timing{passes, inAssert_.at(passes - passes / 2), inAssert_.at(passes - passes / 100), inAssert_.at(passes)};
  if (tightest_.least == kNoDeadline) return timing;
  timing.slack = tightest_;
  timing.slack->histogram = slacks_.histogram();
  return timing;
}

}  // namespace termos
