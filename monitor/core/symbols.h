#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/arena.h"
#include "core/ids.h"
#include "core/value.h"

namespace termos {

/// Node ids and names, interned for good. Numbers are given out from 0 in the order of first use.
///
/// One thread at a time interns. Any thread may meanwhile look up a number that was handed to it.
class Symbols {
 public:
  /// `id` is an integer or text.
  NodeId internNode(Value id) {
    const auto number = static_cast<std::uint64_t>(id.asInteger());
    const bool small = id.kind() == Value::Kind::Integer && number < smallNodes_.size();
    return small && smallNodes_[number] != NodeId::None ? smallNodes_[number] : internOtherNode(id);
  }
  NameId internName(std::string_view name);

  /// Both stay valid as long as the table does.
  Value node(NodeId node) const { return nodes_[indexOf(node)]; }
  std::string_view name(NameId name) const { return names_[indexOf(name)]; }

 private:
  /// Grows by segments of doubling size, so that nothing ever moves under a reader.
  template <typename T>
  class Table {
   public:
    const T& operator[](std::size_t index) const {
      const std::size_t segment = std::bit_width(index + 1) - 1;
      return segments_[segment][index + 1 - (std::size_t{1} << segment)];
    }
    std::uint32_t append(T entry, Arena& arena) {
      const std::size_t place = std::size_t{size_} + 1;
      const std::size_t segment = std::bit_width(place) - 1;
      if (std::has_single_bit(place)) segments_[segment] = arena.allocate<T>(place).data();
      segments_[segment][place - (std::size_t{1} << segment)] = entry;
      return size_++;
    }

   private:
    std::array<T*, 33> segments_{};
    std::uint32_t size_ = 0;
  };

  NodeId internOtherNode(Value id);

  Arena arena_;
  Table<Value> nodes_;
  Table<std::string_view> names_;
  std::vector<NodeId> smallNodes_;  ///< Simulators mostly number their nodes from 0, which needs no hashing.
  absl::flat_hash_map<Value, NodeId> nodeIds_;
  absl::flat_hash_map<std::string_view, NameId> nameIds_;
};

}  // namespace termos
