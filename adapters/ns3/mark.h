#pragma once

// A mark is a small struct that travels on a packet as a byte tag, as ns-3's FlowMonitor does it. Tags take no room on
// the air, and survive fragmentation and aggregation. Each kind of mark has a `kName`, and a `number` that only grows.

#include <ns3/packet.h>
#include <ns3/tag.h>

#include <optional>

namespace termos {

template <typename Mark>
class MarkTag final : public ns3::Tag {
 public:
  explicit MarkTag(Mark mark = {}) : mark_(mark) {}

  static ns3::TypeId GetTypeId() {  // NOLINT(readability-identifier-naming): ns-3 looks for this name
    static const ns3::TypeId id = ns3::TypeId(Mark::kName).SetParent<ns3::Tag>().AddConstructor<MarkTag>();
    return id;
  }
  ns3::TypeId GetInstanceTypeId() const override { return GetTypeId(); }
  std::uint32_t GetSerializedSize() const override { return sizeof mark_; }
  void Serialize(ns3::TagBuffer buffer) const override {
    buffer.Write(reinterpret_cast<const std::uint8_t*>(&mark_), sizeof mark_);
  }
  void Deserialize(ns3::TagBuffer buffer) override {
    buffer.Read(reinterpret_cast<std::uint8_t*>(&mark_), sizeof mark_);
  }
  void Print(std::ostream& out) const override { out << "number=" << mark_.number; }

  const Mark& mark() const { return mark_; }

 private:
  Mark mark_;
};

template <typename Mark>
void addMark(const ns3::Packet& packet, const Mark& mark) {
  packet.AddByteTag(MarkTag<Mark>(mark));
}

/// Marks are never taken off, so a packet may have several of a kind.
template <typename Mark>
std::optional<Mark> latestMark(const ns3::Packet& packet) {
  std::optional<Mark> latest;
  for (auto tags = packet.GetByteTagIterator(); tags.HasNext();) {
    const auto item = tags.Next();
    if (item.GetTypeId() != MarkTag<Mark>::GetTypeId()) continue;
    MarkTag<Mark> tag;
    item.GetTag(tag);
    if (!latest || tag.mark().number > latest->number) latest = tag.mark();
  }
  return latest;
}

}  // namespace termos
