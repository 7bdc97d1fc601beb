#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <span>
#include <vector>

#include "engine/shard.h"

namespace termos {

/// Has every shard do one phase of an instant: side by side if there is a crew and the instant is large, and otherwise
/// one after the other. Either way the sink gets the same verdicts in the same order.
class Teamwork {
 public:
  using Shards = std::span<const std::unique_ptr<Shard>>;

  explicit Teamwork(const EngineOptions& options) : options_(options) {}

  /// `changes` counts the nodes, links and rows that the instant changed.
  void run(Shards shards, std::size_t changes, const auto& phase) {
    if (options_.crew != nullptr && changes >= options_.sharedFrom && shards.size() > 1) return runLarge(shards, phase);
    for (const auto& shard : shards) phase(*shard);
  }

 private:
  void runLarge(Shards shards, absl::FunctionRef<void(Shard&)> phase);
  void share(Shards shards, absl::FunctionRef<void(Shard&)> phase);

  const EngineOptions& options_;
  std::vector<Shard*> order_;
  std::uint64_t mostVerdicts_ = 0;  ///< That one phase has raised.
  bool triedAlone_ = false;
};

}  // namespace termos
