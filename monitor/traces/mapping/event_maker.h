#pragma once

#include <absl/container/flat_hash_map.h>

#include <set>
#include <string>
#include <vector>

#include "core/symbols.h"
#include "traces/mapping/records.h"
#include "traces/parsing/decimals.h"
#include "traces/positions/coordinates.h"

namespace termos {

struct PlacedEvent {
  Event event;
  RecordPlace place;
};

/// Turns the texts that a mapping's rules took into events.
class EventMaker {
 public:
  /// `delimiter` is a table's, which hints at its decimal mark.
  EventMaker(const Mapping& mapping, Symbols& symbols, TraceOptions options, char delimiter);

  /// In the same order. What they point to is put into the arena. Throws RecordError.
  std::vector<PlacedEvent> make(std::span<const Taken> records, Arena& arena);

  std::vector<std::string> warnings() const;

 private:
  struct KnownNode {
    NodeId id = NodeId::None;
    bool isBroadcast = false;
    bool acts = false;  ///< It was written so as an event's node.
  };

  std::vector<Time> readTimes(std::span<const Taken> records);
  std::vector<Time> readTimeCells(const Texts& cells, const TextPattern& pattern);
  Event eventOf(const Taken& taken, Arena& arena);
  std::optional<Position> placeIn(const Taken& taken);
  std::span<const Field> fieldsOf(const Taken& taken, std::optional<Position> place, Arena& arena);
  NodeId peerOf(const Taken& taken);

  KnownNode& nodeNamed(std::string_view text);
  std::string_view nodeTextOf(const Taken& taken) const;
  std::string_view withoutFraction(std::string_view text) const;
  Value valueOf(std::string_view what, std::string_view text, const MappedValue& how, Arena& arena);
  Value memberOf(std::string_view what, std::string_view text, const MappedValue& how);
  std::string_view plain(std::string_view text);

  const Mapping& mapping_;
  Symbols& symbols_;
  TraceOptions options_;
  Decimals decimals_;
  Coordinates metres_;
  Coordinates degrees_;
  absl::flat_hash_map<std::string, KnownNode> nodes_;
  bool hasNumberedNodes_ = false;
  std::set<NodeId> peers_;
  const MappedValue* reading_ = nullptr;  ///< For errors.
  std::set<std::string> warnings_;
};

}  // namespace termos
