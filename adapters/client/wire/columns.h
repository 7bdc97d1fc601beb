#pragma once

#include <events_generated.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace termos::wire {

/// In place of a node's or a name's number.
inline constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();
inline constexpr std::int64_t kNoPromise = std::numeric_limits<std::int64_t>::min();

/// Gathers the columns of one Events message after another. An event is its values and slots, then addEvent.
class Columns {
 public:
  /// Both return the new entry's number.
  std::uint32_t addNode(std::string_view id);
  std::uint32_t addName(std::string_view name);
  /// Empties the tables of nodes and names. Only between two messages.
  void restart();

  void addInteger(std::int64_t number) { values_.push_back(number); }
  void addReal(double number) {
    std::int64_t bits = 0;
    std::memcpy(&bits, &number, sizeof bits);
    values_.push_back(bits);
  }
  void addText(std::string_view text) {
    values_.push_back(static_cast<std::int64_t>(text.size()));
    text_.append(text);
  }
  /// Each member's value is then followed by addMember.
  std::size_t beginSet() {
    values_.push_back(0);
    return values_.size() - 1;
  }
  void addMember(std::size_t set, ValueKind kind) {
    ++values_[set];
    memberKinds_.push_back(kind);
  }
  void addSlot(std::uint32_t name, ValueKind kind) {
    slots_.emplace_back(name, kind);
    slotHash_ = mix(slotHash_, name, static_cast<std::uint64_t>(kind));
  }
  void addEvent(std::int64_t time, EventKind kind, std::uint32_t node, std::uint32_t peer, std::uint32_t name,
                ValueKind id);

  void promise(std::int64_t time) { promise_ = time; }
  void markEarlyEnd(std::string_view source, std::int64_t time);

  bool empty() const { return events_.empty() && promise_ == kNoPromise && !endedEarly_; }
  /// Roughly, of the message so far.
  std::size_t bytes() const {
    return events_.size() * sizeof(Event) + values_.size() * sizeof(std::int64_t) + instants_.size() * sizeof(Instant) +
           slots_.size() * sizeof(Slot) + text_.size() + tableBytes_;
  }

  /// Writes the message, and begins the next.
  flatbuffers::Offset<Events> finish(flatbuffers::FlatBufferBuilder& out);

 private:
  static std::uint64_t mix(std::uint64_t hash, std::uint32_t name, std::uint64_t kinds) {
    return (hash + ((kinds << 32) | name) + 1) * 0x9e3779b97f4a7c15ULL;
  }
  std::uint32_t findShape(EventKind kind, std::uint32_t name, ValueKind id);
  void clear();

  std::vector<std::string> newNodes_;
  std::vector<std::string> newNames_;
  std::uint32_t nodeCount_ = 0;
  std::uint32_t nameCount_ = 0;
  std::size_t tableBytes_ = 0;
  bool restart_ = false;

  std::vector<Shape> shapes_;
  std::vector<Slot> slots_;                 ///< Those of the shapes, then those of the event in hand.
  std::vector<std::size_t> firstSlots_{0};  ///< By shape, and one more for the event in hand.
  std::uint64_t slotHash_ = 0;
  std::array<std::uint32_t, 1024> shapesByHash_{};  ///< Numbers plus 1. A collision only repeats a shape.

  std::vector<Instant> instants_;
  std::vector<Event> events_;
  std::vector<std::int64_t> values_;
  std::vector<ValueKind> memberKinds_;
  std::string text_;
  std::int64_t promise_ = kNoPromise;
  bool endedEarly_ = false;
  std::string earlySource_;
  std::int64_t earlyTime_ = 0;
};

}  // namespace termos::wire
