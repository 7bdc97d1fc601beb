#include "gmp/transport.h"

#include <algorithm>
#include <tuple>

#include "gmp/geometry.h"

namespace termos::gmp {
namespace {

constexpr Round kSightingLife = 3;
constexpr int kTriesInDelayBound = 4;
constexpr int kTries = 4 * kTriesInDelayBound;
constexpr Time kDeliveryMemory = std::chrono::seconds(30);

}  // namespace

Transport::Transport(NodeId self, const Settings& settings, Host& host, Receiver receiver)
    : self_(self), settings_(settings), host_(host), receiver_(std::move(receiver)) {}

void Transport::learn(const Sighting& sighting) {
  Sighting& known = sightings_.emplace(sighting.node, sighting).first->second;
  if (std::tie(sighting.fix.round, sighting.viewNumber) > std::tie(known.fix.round, known.viewNumber)) known = sighting;
}

std::vector<Sighting> Transport::sightings() const {
  const Round now = sightings_.at(self_).fix.round;
  std::vector<Sighting> recent;
  for (const auto& [node, sighting] : sightings_) {
    if (sighting.fix.round + kSightingLife > now) recent.push_back(sighting);
  }
  return recent;
}

std::optional<Sighting> Transport::sightingOf(NodeId node) const {
  const auto found = sightings_.find(node);
  return found == sightings_.end() ? std::nullopt : std::optional(found->second);
}

void Transport::send(const Message& message, NodeId to) {
  const std::uint32_t serial = nextSerial_++;
  host_.sent(message, to, serial);
  if (to == self_) {
    host_.after({}, [this, message, serial] { deliver(message, self_, serial); });
    return;
  }
  unacknowledged_.insert(serial);
  attempt({.serial = serial, .message = message}, to, kTries);
}

void Transport::attempt(Packet packet, NodeId to, int triesLeft) {
  if (triesLeft == 0) unacknowledged_.erase(packet.serial);
  if (!unacknowledged_.contains(packet.serial)) return;
  Places places;
  for (const Sighting& sighting : sightings()) places[sighting.node] = sighting.fix.at;
  packet.route = findRoute(places, self_, to, settings_);
  if (!packet.route.empty()) host_.transmit(packet, packet.route[1]);
  host_.after(settings_.delayBound / kTriesInDelayBound,
              [this, packet, to, triesLeft] { attempt(packet, to, triesLeft - 1); });
}

void Transport::receive(const Packet& packet) {
  const auto here = std::ranges::find(packet.route, self_);
  if (here == packet.route.end() || here == packet.route.begin()) return;
  if (here + 1 != packet.route.end()) {
    host_.transmit(packet, here[1]);
  } else if (packet.isAck) {
    unacknowledged_.erase(packet.serial);
  } else {
    host_.transmit({{packet.route.rbegin(), packet.route.rend()}, packet.serial, true}, here[-1]);
    deliver(packet.message, packet.route.front(), packet.serial);
  }
}

void Transport::deliver(const Message& message, NodeId from, std::uint32_t serial) {
  if (!delivered_.emplace(from, serial).second) return;
  host_.after(kDeliveryMemory, [this, from, serial] { delivered_.erase({from, serial}); });
  host_.delivered(message, from, serial);
  receiver_(message, from);
}

}  // namespace termos::gmp
