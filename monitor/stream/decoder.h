#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <vector>

#include "core/event_source.h"
#include "core/symbols.h"
#include "stream/limits.h"

namespace termos {

namespace wire {
struct Events;
}  // namespace wire

/// What is wrong with a message, in words that follow the name of its source.
class BadMessage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Turns one sender's Events messages into events. Nothing in a message is trusted beyond its FlatBuffers framing.
class Decoder {
 public:
  Decoder(Symbols& symbols, const StreamLimits& limits);

  /// Appends the events of a verified message of `bytes` bytes, and sets the promise, which is before the last event
  /// if its instant may go on. They do not point into the message. After BadMessage, `batch` and the decoder are
  /// spoilt.
  void decode(const wire::Events& message, std::size_t bytes, Batch& batch);

  /// The latest time of an event or a promise.
  Time reached() const { return std::max(latest_, promise_); }

 private:
  class ArenaPool;
  class Values;
  struct Slot {
    NameId name;
    std::uint8_t kind;
  };
  /// A shape that has been checked.
  struct Shape {
    EventKind kind;
    std::uint8_t idKind;
    bool mayHavePeer;
    bool needsPeer;
    NameId name;
    std::uint32_t firstSlot;
    std::uint32_t fieldCount;
  };

  void extendTables(const wire::Events& message, std::size_t bytes);
  void readShapes(const wire::Events& message);
  void readSlots(const wire::Events& message, const Shape& shape);
  NameId name(std::uint32_t number) const;
  void readEvents(const wire::Events& message, Values& values, std::vector<Event>& events);
  void beginInstant(Time time, std::size_t count);
  void readNodes(std::uint32_t node, std::uint32_t peer, const Shape& shape, Event& event) const;

  Symbols& symbols_;
  StreamLimits limits_;
  std::shared_ptr<ArenaPool> arenas_;
  std::vector<NodeId> nodes_;
  std::vector<NameId> names_;
  std::vector<Shape> shapes_;
  std::vector<Slot> slots_;
  std::vector<NameId> sortedNames_;
  Time promise_ = kBeforeAll;
  Time latest_ = kBeforeAll;
  std::size_t instantEvents_ = 0;
  std::size_t instantBytes_ = 0;
};

bool isUtf8(std::string_view text);

}  // namespace termos
