#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/event.h"
#include "core/symbols.h"

namespace termos {

/// Counts events in groups that have the same values under some keys.
class EventCounts {
 public:
  /// A key is "node", "peer", "kind", "name" or "row", or else a field's name. ".name" is always the field.
  EventCounts(std::vector<std::string> keys, const Symbols& symbols) : keys_(std::move(keys)), symbols_(symbols) {}

  void add(const Event& event);

  /// A table, or JSON Lines, with the largest group first.
  std::string text(bool json) const;
  /// The keys under which no event had a value.
  std::vector<std::string> keysNeverMet() const;

 private:
  using Group = std::vector<OwnedValue>;
  struct InOrderOfValues {
    bool operator()(const Group& left, const Group& right) const;
  };

  Value valueUnder(std::string_view key, const Event& event) const;

  std::vector<std::string> keys_;
  const Symbols& symbols_;
  std::map<Group, std::uint64_t, InOrderOfValues> counts_;
};

}  // namespace termos
