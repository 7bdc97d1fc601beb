#pragma once

#include <span>
#include <vector>

#include "evaluation/evaluator.h"
#include "plan/sequence.h"

namespace termos {

/// One FactPlan for every node, as it is now and as it was before the current instant. Missing stands for false.
class FactTable {
 public:
  struct Entry {
    OwnedValue now;
    OwnedValue before;
    Time since = kBeforeAll;  ///< When `before` came about.
    std::uint32_t member = UINT32_MAX;
  };

  FactTable(const FactPlan& plan, std::size_t roleCount);

  void refresh(const Nodes& nodes, Evaluator& evaluator);
  void commit(Time time);

  const Entry& of(Node node) const { return entries_[indexOf(node)]; }
  /// The nodes that have a value now, or had one before.
  std::span<const Node> members() const { return members_; }
  std::span<const Node> changed() const { return changed_; }

 private:
  Value compute(Node node, const Nodes& nodes, Evaluator& evaluator);

  const FactPlan& plan_;
  Assignment subject_;
  std::vector<Entry> entries_;
  std::vector<Node> members_;
  std::vector<Node> changed_;
};

}  // namespace termos
