// Events that have the same kind, name, and names and kinds of fields share one shape, which a message holds once
// (schemas/events.fbs). An event's slots are appended as its values come, as if its shape were new, and are hashed on
// the way. If the hash leads to an equal shape, they are taken off again.

#include "wire/columns.h"

#include <algorithm>
#include <utility>

namespace termos::wire {
namespace {

constexpr std::size_t kStringOverhead = 12;

bool sameSlot(const Slot& left, const Slot& right) {
  return left.name() == right.name() && left.kind() == right.kind();
}

}  // namespace

std::uint32_t Columns::addNode(std::string_view id) {
  newNodes_.emplace_back(id);
  tableBytes_ += id.size() + kStringOverhead;
  return nodeCount_++;
}

std::uint32_t Columns::addName(std::string_view name) {
  newNames_.emplace_back(name);
  tableBytes_ += name.size() + kStringOverhead;
  return nameCount_++;
}

void Columns::restart() {
  restart_ = true;
  nodeCount_ = 0;
  nameCount_ = 0;
}

void Columns::addEvent(std::int64_t time, EventKind kind, std::uint32_t node, std::uint32_t peer, std::uint32_t name,
                       ValueKind id) {
  events_.emplace_back(findShape(kind, name, id), node, peer);
  if (!instants_.empty() && instants_.back().time() == time) {
    instants_.back() = Instant(time, instants_.back().count() + 1);
  } else {
    instants_.emplace_back(time, 1);
  }
}

inline std::uint32_t Columns::findShape(EventKind kind, std::uint32_t name, ValueKind id) {
  const std::uint64_t kinds = static_cast<std::uint64_t>(kind) << 8 | static_cast<std::uint64_t>(id);
  std::uint32_t& entry = shapesByHash_[mix(std::exchange(slotHash_, 0), name, kinds) >> 54];
  const auto fieldCount = static_cast<std::uint32_t>(slots_.size() - firstSlots_.back());
  if (entry != 0) {
    const Shape& known = shapes_[entry - 1];
    const Slot* wanted = slots_.data() + firstSlots_.back();
    if (known.name() == name && known.kind() == kind && known.id() == id && known.field_count() == fieldCount &&
        std::equal(wanted, wanted + fieldCount, slots_.data() + firstSlots_[entry - 1], sameSlot)) {
      slots_.erase(slots_.end() - fieldCount, slots_.end());
      return entry - 1;
    }
  }
  shapes_.emplace_back(name, fieldCount, kind, id);
  firstSlots_.push_back(slots_.size());
  entry = static_cast<std::uint32_t>(shapes_.size());
  return entry - 1;
}

void Columns::markEarlyEnd(std::string_view source, std::int64_t time) {
  endedEarly_ = true;
  earlySource_ = source;
  earlyTime_ = time;
}

flatbuffers::Offset<Events> Columns::finish(flatbuffers::FlatBufferBuilder& out) {
  const auto newNodes = out.CreateVectorOfStrings(newNodes_);
  const auto newNames = out.CreateVectorOfStrings(newNames_);
  const auto shapes = out.CreateVectorOfStructs(shapes_);
  const auto slots = out.CreateVectorOfStructs(slots_);
  const auto instants = out.CreateVectorOfStructs(instants_);
  const auto events = out.CreateVectorOfStructs(events_);
  const auto values = out.CreateVector(values_);
  const auto memberKinds = out.CreateVector(memberKinds_);
  const auto text = out.CreateVector(reinterpret_cast<const std::uint8_t*>(text_.data()), text_.size());
  const auto earlySource = endedEarly_ ? out.CreateString(earlySource_) : flatbuffers::Offset<flatbuffers::String>();
  const auto message = CreateEvents(out, restart_, newNodes, newNames, shapes, slots, instants, events, values,
                                    memberKinds, text, promise_, earlySource, earlyTime_);
  clear();
  return message;
}

void Columns::clear() {
  newNodes_.clear();
  newNames_.clear();
  tableBytes_ = 0;
  restart_ = false;
  shapes_.clear();
  slots_.clear();
  firstSlots_.resize(1);
  shapesByHash_.fill(0);
  instants_.clear();
  events_.clear();
  values_.clear();
  memberKinds_.clear();
  text_.clear();
  promise_ = kNoPromise;
  endedEarly_ = false;
  earlyTime_ = 0;
}

}  // namespace termos::wire
