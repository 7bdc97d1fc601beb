#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <span>
#include <vector>

#include "evaluation/change_watch.h"
#include "evaluation/shortcut.h"
#include "plan/sequence.h"

namespace termos {

/// One FactPlan for every node, as it is now and as it was before the current instant.
class FactTable {
 public:
  struct Entry {
    OwnedValue now;  ///< Missing stands for false.
    OwnedValue before;
    Time since = kBeforeAll;  ///< When `before` came about.
    bool errsNow = false;     ///< It is false only because its filter cannot be evaluated.
    bool erredBefore = false;
    bool changed = false;               ///< By the current instant.
    bool due = false;                   ///< Within refresh: a node that it read has changed.
    std::uint32_t member = UINT32_MAX;  ///< Its place in members().
  };

  FactTable(const FactPlan& plan, std::size_t roleCount, const World& world);

  /// Computes the entries whose inputs the instant changed. `tables` has this one's guards, refreshed already.
  void refresh(Evaluator& evaluator, std::span<const FactTable> tables);
  void commit(Time time);

  const FactPlan& plan() const { return plan_; }
  const Entry& of(Node node) const { return entries_[indexOf(node)]; }
  /// The nodes that have a value or an error now, or had one before.
  std::span<const Node> members() const { return members_; }
  /// Those whose value is `value` now, or was before. The first call builds an index, which is then kept up.
  std::span<const Node> membersWith(Value value);
  /// Of an attribute, by node: keyOf its value now. Nodes whose keys differ have different values.
  std::span<const std::uint32_t> keys() const { return keys_; }
  static std::uint32_t keyOf(Value value) { return static_cast<std::uint32_t>(mixHash(0, value.hash())); }
  std::span<const Node> changed() const { return changed_; }
  /// The last instant that changed any entry.
  Time changedAt() const { return changedAt_; }

 private:
  /// Where a node stands in the lists of its two values.
  struct Places {
    std::uint32_t now = 0;
    std::uint32_t before = 0;
  };
  struct ByValue {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
    static Value of(Value value) { return value; }
    static Value of(const OwnedValue& value) { return *value; }
    std::size_t operator()(const auto& key) const { return mixHash(0, of(key).hash()); }
    bool operator()(const auto& left, const auto& right) const { return of(left) == of(right); }
  };

  void recompute(Node node, Evaluator& evaluator, std::span<const FactTable> tables);
  std::optional<bool> passesFilter(Node node, Evaluator& evaluator, std::span<const FactTable> tables);
  std::uint32_t list(Node node, Value value);
  void unlist(Value value, std::uint32_t place);

  const FactPlan& plan_;
  const Nodes& nodes_;
  ChangeWatch watch_;
  Shortcut shortcut_;
  Assignment subject_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> keys_;
  std::vector<Node> members_;
  std::vector<Node> changed_;
  Time changedAt_ = kBeforeAll;
  std::vector<Node> due_;
  bool askedForAll_ = false;
  std::optional<bool> holdsForAll_;  ///< Of a filter that names no role, and is evaluated once for all nodes.
  bool indexed_ = false;
  absl::flat_hash_map<OwnedValue, std::vector<Node>, ByValue, ByValue> byValue_;
  std::vector<Places> places_;  ///< By node, once it is indexed.
};

}  // namespace termos
