#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <memory>

#include "core/ending.h"
#include "core/symbols.h"
#include "traces/mapping/mapping.h"

namespace termos {

/// Gives events the names that a mapping asks for. Only the constructor interns, so a live source's thread may go on
/// doing that.
class Renamer {
 public:
  Renamer(const Mapping& mapping, Symbols& symbols);

  /// Whether it would never change anything.
  bool isIdle() const { return names_.empty() && fields_.empty() && nodes_.empty(); }
  void apply(Batch& batch);
  /// Warns if nothing was renamed.
  void remarkOn(Ending& ending) const;

 private:
  void rename(Event& event, Arena& arena);
  void renameFields(Event& event, Arena& arena);
  NodeId renamed(NodeId node);
  Value renamed(Value value, bool isNode, Arena& arena);

  const Symbols& symbols_;
  std::string file_;
  absl::flat_hash_map<NameId, NameId> names_;
  absl::flat_hash_map<std::pair<NameId, NameId>, NameId> fields_;  ///< By message, or None for any, and field.
  absl::flat_hash_map<Value, NodeId> nodes_;
  absl::flat_hash_set<NameId> nodeFields_;
  bool used_ = false;
};

/// The source itself if the mapping renames nothing.
std::unique_ptr<EventSource> renamed(std::unique_ptr<EventSource> source, const Mapping& mapping, Symbols& symbols);

}  // namespace termos
