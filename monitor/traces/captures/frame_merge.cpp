#include "traces/captures/frame_merge.h"

#include <fmt/core.h>
#include <termos/ip_packet.h>

#include <algorithm>

#include "core/error.h"
#include "traces/captures/capture_files.h"

namespace termos {

FrameMerge::FrameMerge(std::vector<CaptureFile> files, std::vector<std::unique_ptr<Input>> inputs)
    : files_(std::move(files)) {
  for (std::unique_ptr<Input>& input : inputs) lanes_.push_back({openPackets(std::move(input))});
  restart();
}

void FrameMerge::restart() {
  turns_.clear();
  headless_.clear();
  late_ = 0;
  for (std::size_t i = lanes_.size(); i-- > 0;) {
    lanes_[i].head = {i, kBeforeAll};
    lanes_[i].count = 0;
    headless_.push_back(i);
  }
}

void FrameMerge::rewind(Preference isPreferred) {
  isPreferred_ = std::move(isPreferred);
  for (Lane& lane : lanes_) lane.packets->rewind();
  restart();
}

PacketArrival FrameMerge::next() {
  while (!headless_.empty()) {
    current_ = headless_.back();
    const PacketArrival arrival = advance(current_);
    if (arrival == PacketArrival::NothingYet) return arrival;
    headless_.pop_back();
    if (arrival == PacketArrival::CutShort) return arrival;
  }
  if (turns_.empty()) return PacketArrival::End;
  std::pop_heap(turns_.begin(), turns_.end(), std::greater());
  headless_.push_back(current_ = turns_.back().lane);
  turns_.pop_back();
  return PacketArrival::Packet;
}

PacketArrival FrameMerge::advance(std::size_t index) {
  Lane& lane = lanes_[index];
  RawPacket packet;
  const PacketArrival arrival = lane.packets->next(packet);
  if (arrival != PacketArrival::Packet) return arrival;
  if (++lane.count == 1 && !isKnownLinkType(packet.linkType)) {
    throw Error(fmt::format(
        "{}: termos does not decode the link type {} itself; a mapping can, through tshark, as --map rpl does for RPL",
        nameOfCaptures({&files_[index], 1}), linkTypeName(packet.linkType)));
  }
  // A host with several processors stamps and stores packets in slightly different orders.
  const Time time = shifted(packet.time, files_[index].shift);
  if (time < lane.head.time) {
    const std::uint64_t lateness = static_cast<std::uint64_t>(lane.head.time) - static_cast<std::uint64_t>(time);
    if (lateness > kSecond) {
      throw Error(fmt::format("{}: packet {}: time goes back, from {} to {}; Wireshark's reordercap sorts a capture",
                              nameOfCaptures({&files_[index], 1}), lane.count, formatSeconds(lane.head.time),
                              formatSeconds(time)));
    }
    if (lateness > kSecond / 1000) ++late_;
  }
  lane.head.time = std::max(lane.head.time, time);
  lane.head.link = readLinkFrame(packet);
  const LinkFrame& link = lane.head.link;
  const bool byTtl = link.transmitter == Mac::None && link.holds == LinkFrame::Holds::Ip;
  const int ttl = byTtl ? readIpPacket(link.payload).value_or(IpPacket()).header.ttl : 0;
  turns_.push_back({lane.head.time, isPreferred_ && !isPreferred_(lane.head), -ttl, index});
  std::push_heap(turns_.begin(), turns_.end(), std::greater());
  return arrival;
}

std::optional<double> FrameMerge::progress() const {
  double sum = 0;
  for (const Lane& lane : lanes_) {
    const std::optional<double> share = lane.packets->progress();
    if (!share) return std::nullopt;
    sum += *share;
  }
  return sum / static_cast<double>(lanes_.size());
}

}  // namespace termos
