#pragma once

// A formula's value can change only if something that it read has changed. Which attributes it reads is in its text.
// Which nodes it reads is not: `exists v in neighbours(a) : …` reads whoever was near. So each evaluation leaves a note
// at the nodes that it read, and a change to a node calls up the notes there. They are used up by that, and the next
// evaluation leaves new ones.

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <absl/functional/function_ref.h>

#include <vector>

#include "evaluation/world.h"
#include "plan/formula.h"

namespace termos {

/// Tells who must evaluate one formula again after an instant.
class ChangeWatch {
 public:
  /// Whoever evaluated it, by a number of the caller's.
  using Reader = std::uint64_t;
  using IsLive = absl::FunctionRef<bool(Reader)>;

  /// The state must have been told already to keep the attributes in `reads`.
  ChangeWatch(const Reads& reads, const World& world);

  /// Notes that `reader` has read the node `read`, which is None for an id that no node has had. Notes would pile up at
  /// a node that never changes, so now and then those of readers that fail `isLive` are dropped.
  void note(Node read, Reader reader, IsLive isLive);

  /// Between State::apply and State::commit: finds the next two lists.
  void refresh();
  /// The nodes of which the instant changed something that the formula reads, or whether they are present. Each once.
  std::span<const Node> changedNodes() const { return changed_; }
  /// Those who had read one of them, in order and each once.
  std::span<const Reader> readers() const { return readers_; }

 private:
  struct Notes {
    absl::InlinedVector<Reader, 2> readers;
    std::size_t tidied = 0;  ///< How many readers were left after dead ones were last dropped.
  };

  void addLinkEnds();
  void callUp(Node node);

  World world_;
  unsigned changes_ = Nodes::kPresence;
  Nodes::AttributeMask attributes_ = 0;
  bool readsLinks_;
  absl::flat_hash_map<Node, Notes> notes_;
  std::size_t knownNodes_ = 0;
  std::vector<Node> changed_;
  std::vector<bool> listed_;  ///< By node; all false between two calls.
  std::vector<Reader> readers_;
};

}  // namespace termos
