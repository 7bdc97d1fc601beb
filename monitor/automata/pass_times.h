#pragma once

// Sums up how long a scenario's passing runs took, in a few kilobytes however many there are. The result does not
// depend on the order in which they come, but for which of several runs with the least slack is named.

#include <array>
#include <bit>
#include <vector>

#include "core/results.h"
#include "state/nodes.h"

namespace termos {

/// Finds the duration of a given rank. Each doubling of the duration has 128 buckets, and a bucket keeps the longest
/// duration that fell into it. So an answer is exact unless a longer duration lies within 0.8% of it.
class DurationRanks {
 public:
  void add(Duration duration) {
    const auto nanoseconds = static_cast<std::uint64_t>(duration);
    const auto doublings = static_cast<std::size_t>(std::bit_width(nanoseconds / kBuckets));
    std::vector<Bucket>& row = rows_[doublings];
    if (row.empty()) [[unlikely]]
      row.resize(kBuckets);
    Bucket& bucket = row[(nanoseconds >> (doublings > 0 ? doublings - 1 : 0)) % kBuckets];
    ++bucket.count;
    bucket.longest = std::max(bucket.longest, duration);
  }

  /// The shortest has rank 1.
  Duration at(std::uint64_t rank) const;

 private:
  static constexpr std::size_t kBuckets = 128;
  struct Bucket {
    std::uint64_t count = 0;
    Duration longest = 0;
  };

  std::array<std::vector<Bucket>, 57> rows_;
};

/// Counts durations exactly in a thousand bins, whose width is a power of ten that grows to fit the longest.
class DurationBins {
 public:
  void add(Duration duration) {
    while (static_cast<std::size_t>(duration / width_) >= counts_.size()) widen();
    ++counts_[static_cast<std::size_t>(duration / width_)];
  }

  /// Joined into at most 20 of a round width, from 0 up to the longest duration.
  std::vector<Slack::Bin> histogram() const;

 private:
  void widen();

  Duration width_ = 1;
  std::vector<std::uint64_t> counts_;
};

class PassTimes {
 public:
  /// Stands for the slack of a run that had no deadline.
  static constexpr Duration kNoDeadline = kAfterAll;

  struct Pass {
    Time start;
    Time assertStart;
    Time end;
    Duration slack;
    std::span<const Node> roles;
  };

  void add(const Pass& pass, const Nodes& nodes) {
    Duration inAssert = 0;
    inAssert_.add(__builtin_sub_overflow(pass.end, pass.assertStart, &inAssert) ? kAfterAll : inAssert);
    if (pass.slack == kNoDeadline) return;
    slacks_.add(pass.slack);
    if (pass.slack < tightest_.least) keepAsTightest(pass, nodes);
  }

  /// `passes` is how many were added.
  std::optional<Timing> summary(std::uint64_t passes) const;

 private:
  void keepAsTightest(const Pass& pass, const Nodes& nodes);

  DurationRanks inAssert_;
  DurationBins slacks_;
  Slack tightest_{.least = kNoDeadline};
};

}  // namespace termos
