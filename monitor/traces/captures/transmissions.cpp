#include "traces/captures/transmissions.h"

namespace termos {
namespace {

/// Captures of one frame on a link differ by no more, unless their clocks are badly set.
constexpr std::uint64_t kSameFrame = kSecond / 10;

}  // namespace

CapturedTransmissions::CapturedTransmissions(AddressBook& book, Symbols& symbols, InstantBatcher& events, bool ofNodes,
                                             bool goesOnLearning)
    : book_(book), symbols_(symbols), events_(events), ofNodes_(ofNodes), goesOnLearning_(goesOnLearning) {}

bool CapturedTransmissions::isSend(const CapturedFrame& frame) const {
  const LinkFrame& link = frame.link;
  if (link.isCooked || link.way == LinkFrame::Way::In) return link.way == LinkFrame::Way::Out;
  return link.transmitter != Mac::None && book_.fileOf(link.transmitter) == frame.file;
}

void CapturedTransmissions::take(const CapturedFrame& frame) {
  // Most of what a radio hears is between others, and need not be read.
  if (ofNodes_ && !goesOnLearning_ && frame.link.receiver != Mac::None && !isSend(frame)) {
    const std::size_t addressee = book_.fileOf(frame.link.receiver);
    if (addressee != frame.file && addressee != AddressBook::kNoFile) return;
  }
  forEachPart(frame.link, [&](const LinkFrame& part) { takePart(frame, part); });
}

void CapturedTransmissions::takePart(const CapturedFrame& frame, const LinkFrame& link) {
  using enum LinkFrame::Holds;
  const std::optional<IpPacket> packet = link.holds == Ip ? readIpPacket(link.payload) : std::nullopt;
  if (goesOnLearning_ && (packet || link.holds == Arp)) book_.learnFrom(link, packet ? &*packet : nullptr, decoders_);
  if (link.holds == Encrypted) ++flaws_.encryptedFrames;
  if (link.holds == Other || (link.holds == Ip && !packet)) ++flaws_.otherFrames;
  // The first fragment stands for a datagram.
  if (!packet || packet->header.fragmentOffset != 0 || isNeighbourDiscovery(*packet)) return;

  const IpAddress& to = packet->header.destination;
  Sight sight{frame, link, *packet, hashOfDatagram(*packet)};
  sight.hop = mixHash(mixHash(sight.datagram, packet->header.ttl), indexOf(link.transmitter));
  sight.broadcast =
      to.isMulticast() || link.toGroup ||
      (link.receiver == Mac::None && to.isV4() && to.bytes()[3] == 255 && book_.ownerOf(to) == NodeId::None);
  return ofNodes_ ? takeOfNode(sight) : takeOfNetwork(sight);
}

void CapturedTransmissions::takeOfNetwork(const Sight& sight) {
  if (isRepeat(sight)) return;
  const Hop& hop = hops_.at(sight.hop, sight.frame.time);
  if (hop.firstId != 0 && hop.file != sight.frame.file && timeBetween(hop.time, sight.frame.time) <= kSameFrame) return;
  if (sight.link.transmitter != Mac::None) {
    const AddressBook::Station& station = book_.station(sight.link.transmitter);
    return send(sight, station.node, station.interface);
  }
  // Without link addresses, only a packet's first hop has a known sender.
  LastAtNode& last = lastAtNodes_.at(sight.datagram, sight.frame.time);
  if (last.ttl > sight.packet.header.ttl) return;
  last.ttl = sight.packet.header.ttl;
  send(sight, nodeAt(sight.packet.header.source), 1);
}

void CapturedTransmissions::takeOfNode(const Sight& sight) {
  const LinkFrame& link = sight.link;
  const std::size_t file = sight.frame.file;
  const NodeId node = book_.nodeOfFile(file);
  if (book_.interfaceOf(file) == 0) return;  // ns-3's loopback
  std::uint32_t interface = link.interface != 0 ? link.interface : book_.interfaceOf(file);
  if (link.isCooked && link.interface == 0 && book_.hasSeveralStations(file)) interface = 0;
  if (goesOnLearning_ && link.way == LinkFrame::Way::Out && link.transmitter != Mac::None)
    book_.assign(link.transmitter, file);
  const bool hasWay = link.transmitter != Mac::None || link.way != LinkFrame::Way::Unknown;
  if (hasWay ? isSend(sight.frame) : leavesNode(sight, node)) {
    if (!isRepeat(sight)) send(sight, node, interface);
  } else if (isForNode(sight, node) && !isRepeat(sight)) {
    receive(sight, node, interface);
  }
}

/// A radio's retry, or the same frame at another of a host's interfaces, such as a bridge and its port.
bool CapturedTransmissions::isRepeat(const Sight& sight) {
  constexpr std::uint64_t kThroughHost = kSecond / 1000;
  const LinkFrame& link = sight.link;
  if (!link.isCooked && (!link.isWifi || link.toGroup)) return false;
  const auto part =
      static_cast<std::uint64_t>(link.isAggregate ? link.payload.data() - sight.frame.link.payload.data() : 0);
  const bool goesOut = ofNodes_ && link.way == LinkFrame::Way::Out;
  const std::uint64_t detail = link.isWifi ? mixHash(link.sequence, part) : static_cast<std::uint64_t>(goesOut);
  const std::uint64_t key = mixHash(mixHash(sight.hop, detail), ofNodes_ ? sight.frame.file : 0);
  const std::optional<Time> before = std::exchange(copies_.at(key, sight.frame.time), sight.frame.time);
  return before && (link.isWifi ? link.isRetry : timeBetween(*before, sight.frame.time) <= kThroughHost);
}

/// On a link without addresses. A node sends its own packets, and those that it has received with a TTL one higher.
bool CapturedTransmissions::leavesNode(const Sight& sight, NodeId node) {
  const int ttl = sight.packet.header.ttl;
  LastAtNode& last = lastAtNodes_.at(mixHash(sight.datagram, indexOf(node)), sight.frame.time);
  const bool own = book_.ownerOf(sight.packet.header.source) == node;
  const bool leaves =
      own ? last.ttl <= ttl || !last.sent : (!last.sent && last.ttl == ttl + 1) || (last.sent && last.ttl == ttl);
  last = {ttl, leaves};
  return leaves;
}

bool CapturedTransmissions::isForNode(const Sight& sight, NodeId node) {
  const LinkFrame& link = sight.link;
  if (link.way == LinkFrame::Way::Overheard) return false;
  if (link.transmitter != Mac::None && book_.station(link.transmitter).node == node) return false;
  if (link.receiver == Mac::None) return true;
  const AddressBook::Station& receiver = book_.station(link.receiver);
  if (receiver.node == node) return receiver.file == sight.frame.file || receiver.file == AddressBook::kNoFile;
  if (receiver.file == AddressBook::kNoFile && receiver.addresses.empty() && !book_.hasStation(sight.frame.file)) {
    flaws_.unaddressed = sight.frame.file;
  }
  return false;
}

void CapturedTransmissions::send(const Sight& sight, NodeId node, std::uint32_t interface) {
  const Time time = sight.frame.time;
  Hop& hop = hops_.at(sight.hop, time);
  const bool wasReceived = hop.firstId != 0 && !hop.sent;
  if (wasReceived) {
    flaws_.unsentReceives -= hop.early;
    if (time > hop.time) ++flaws_.earlyReceives;
    if (timeBetween(hop.time, time) > flaws_.earliest) {
      flaws_.earliest = timeBetween(hop.time, time);
      flaws_.earliestFile = hop.file;
    }
  }
  hop = {wasReceived ? hop.firstId : nextId_,
         wasReceived ? hop.uid : uidOf(sight),
         time,
         node,
         static_cast<std::uint32_t>(sight.frame.file),
         true};
  Event event{.time = time, .kind = EventKind::Send, .node = node};
  if (sight.link.receiver != Mac::None) event.peer = book_.station(sight.link.receiver).node;
  const std::int64_t messages = publish(sight, event, hop, interface);
  if (!wasReceived) nextId_ += messages;
}

void CapturedTransmissions::receive(const Sight& sight, NodeId node, std::uint32_t interface) {
  const Time time = sight.frame.time;
  const auto file = static_cast<std::uint32_t>(sight.frame.file);
  // Equal bytes recur, and the latest send is the one.
  Hop& hop = hops_.at(sight.hop, time);
  const bool isNew = !hop.sent && (hop.firstId == 0 || hop.file == file || timeBetween(hop.time, time) > kSameFrame);
  if (isNew) hop = {nextId_, uidOf(sight), time, NodeId::None, file};
  Event event{.time = time, .kind = EventKind::Receive, .node = node, .peer = hop.sender};
  if (sight.link.transmitter != Mac::None) {
    const AddressBook::Station& station = book_.station(sight.link.transmitter);
    event.peer = station.node;
    if (station.file == AddressBook::kNoFile) {
      flaws_.uncaptured.insert(station.node);
    } else if (!hop.sent) {
      ++hop.early;
      ++flaws_.unsentReceives;
    }
  } else if (!hop.sent && isFirstHop(sight.packet, decoders_)) {
    event.peer = nodeAt(sight.packet.header.source);
  }
  const std::int64_t messages = publish(sight, event, hop, interface);
  if (isNew) nextId_ += messages;
}

std::int64_t CapturedTransmissions::uidOf(const Sight& sight) {
  constexpr std::size_t kMostUnderWay = 64;
  const unsigned ttl = sight.packet.header.ttl;
  std::int64_t uid = 0;
  if (!isFirstHop(sight.packet, decoders_)) {
    auto& waiting = underWay_.at(mixHash(sight.datagram, ttl + 1), sight.frame.time);
    if (!waiting.empty()) uid = sight.broadcast ? waiting.back() : waiting.front();
    if (!waiting.empty() && !sight.broadcast) waiting.erase(waiting.begin());
  }
  if (uid == 0) uid = nextUid_++;
  auto& sent = underWay_.at(mixHash(sight.datagram, ttl), sight.frame.time);
  if (sent.size() == kMostUnderWay) sent.erase(sent.begin());
  sent.push_back(uid);
  return uid;
}

std::int64_t CapturedTransmissions::publish(const Sight& sight, Event event, const Hop& hop, std::uint32_t interface) {
  const IpHeader& header = sight.packet.header;
  const bool isSent = event.kind == EventKind::Send;
  const std::optional<UdpPacket> udp = readUdpPacket(sight.packet);
  const PortDecoder* decoder = udp ? decoders_.find(*udp) : nullptr;
  if (decoder != nullptr && decoder->reach == Reach::OneHop && !sight.broadcast) {
    // IP may route even a one-hop protocol's message. The protocol at the nodes in between never sees it.
    const NodeId end = book_.ownerOf(isSent ? header.source : header.destination);
    if (end != NodeId::None && end != event.node) decoder = nullptr;
    if (decoder != nullptr && isSent && event.peer == NodeId::None) event.peer = nodeAt(header.destination);
  }
  if (decoder != nullptr && udp->cutShort) {
    ++flaws_.partialMessages;
    decoder = nullptr;
  }
  event.id = Value::integer(hop.firstId);
  const IpAddress arrival =
      isSent || decoder == nullptr ? IpAddress() : book_.addressAt(sight.frame.file, header.source.version());
  CapturedDatagram datagram({book_, symbols_, names_, events_}, event, interface, header,
                            udp.value_or(UdpPacket()).payload, arrival);
  if (decoder != nullptr) decoder->decode(datagram);
  if (datagram.messages() == 0) {
    datagram.message("data", {{"src", datagram.source()},
                              {"dst", datagram.destination()},
                              {"uid", hop.uid},
                              {"ttl", header.ttl},
                              {"ip_id", header.source.isV4() ? client::Value(header.identification) : client::Value()},
                              {"broadcast", sight.broadcast}});
  }
  return datagram.messages();
}

NodeId CapturedTransmissions::nodeAt(const IpAddress& address) {
  const NodeId owner = book_.ownerOf(address);
  return owner != NodeId::None ? owner : symbols_.internNode(Value::text(address.text()));
}

}  // namespace termos
