#pragma once

#include <vector>

#include "core/results.h"

namespace termos {

/// Where one shard's results go. While shards work side by side, each holds its verdicts back here, so that the sink
/// gets them on one thread and in the order of the shards.
class Outlet final : public ResultSink {
 public:
  explicit Outlet(ResultSink& sink) : sink_(sink) {}

  void hold() { holding_ = true; }
  void release() {
    holding_ = false;
    for (const Verdict& verdict : std::span(held_).first(std::exchange(heldCount_, 0))) sink_.raise(verdict);
  }
  /// How many verdicts it has ever been given.
  std::uint64_t count() const { return count_; }

  void raise(const Verdict& verdict) override {
    ++count_;
    if (!holding_) return sink_.raise(verdict);
    if (heldCount_ == held_.size()) held_.emplace_back();
    held_[heldCount_++] = verdict;
  }
  void found(const FoundMatch& match) override { sink_.found(match); }

 private:
  ResultSink& sink_;
  bool holding_ = false;
  std::vector<Verdict> held_;  ///< Those after the first `heldCount_` are kept for their buffers.
  std::size_t heldCount_ = 0;
  std::uint64_t count_ = 0;
};

}  // namespace termos
