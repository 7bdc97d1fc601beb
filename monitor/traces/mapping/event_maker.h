#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/symbols.h"
#include "traces/mapping/record_times.h"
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
  /// The first cells of a field in which a comma was the decimal mark, and in which it grouped digits.
  struct Commas {
    std::string decimal;
    std::string grouping;
  };

  struct KnownNode {
    NodeId id = NodeId::None;
    bool isBroadcast = false;
    bool acts = false;  ///< It was written so as an event's node.
  };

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
  void checkSeparators(std::string_view what, std::string_view text, std::string_view number);

  const Mapping& mapping_;
  Symbols& symbols_;
  TraceOptions options_;
  char delimiter_;
  Decimals decimals_;
  RecordTimes times_;
  Coordinates metres_;
  Coordinates degrees_;
  absl::flat_hash_map<std::string, KnownNode> nodes_;
  bool hasNumberedNodes_ = false;
  std::set<NodeId> peers_;
  const MappedValue* reading_ = nullptr;  ///< For errors.
  std::map<const MappedValue*, Commas> commas_;
  std::map<std::string, std::string> warnings_;  ///< By the field that each is about.
};

}  // namespace termos
