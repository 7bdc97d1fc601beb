#pragma once

// A formula's value can change only if something that it read has changed. Which attributes and tables it reads is in
// its text. Which nodes and rows it reads is not: `exists v in neighbours(a) : …` reads whoever was near. So each
// evaluation leaves a note at each cell that it read, and a change to a cell calls up the notes there. They are used up
// by that, and the next evaluation leaves new ones.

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

  /// The state must already have been told to keep what `reads` names. Keeps the reference.
  ChangeWatch(const Reads& reads, const World& world);

  /// `isLive` tells which readers still exist: now and then, the notes of the others are cleared away.
  void note(Cell read, Reader reader, IsLive isLive);
  void note(std::span<const Cell> read, Reader reader, IsLive isLive) {
    for (const Cell cell : read) note(cell, reader, isLive);
  }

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
  void callUp(Cell cell);
  void callUpNetwork();
  static void tidy(Notes& notes, IsLive isLive);

  World world_;
  unsigned changes_ = Nodes::kPresence;
  Nodes::AttributeMask attributes_ = 0;
  const Reads& reads_;
  absl::flat_hash_map<Cell, Notes> notes_;
  std::size_t sweepAt_ = 0;
  std::size_t knownNodes_ = 0;
  std::vector<Node> changed_;
  std::vector<bool> listed_;  ///< By node; all false between two calls.
  std::vector<Reader> readers_;
};

}  // namespace termos
