#include "traces/captures/survey.h"

#include <fmt/format.h>

#include <algorithm>

namespace termos {

void CaptureSurvey::look(const CapturedFrame& frame) {
  const LinkFrame& link = frame.link;
  // What the frame holds, its transmitter's own capture has told.
  if (link.isWifi && link.way == LinkFrame::Way::In && sentInOwnFile_.contains(link.transmitter)) {
    Signs& signs = files_[frame.file].senders[{link.transmitter}];
    files_[frame.file].isWifi = signs.transmits = true;
    ++signs.in;
    return;
  }
  if (link.isWifi && link.way == LinkFrame::Way::Out) sentInOwnFile_.insert(link.transmitter);
  forEachPart(frame.link, [&](const LinkFrame& part) { lookAtPart(frame, part); });
}

void CaptureSurvey::lookAtPart(const CapturedFrame& frame, const LinkFrame& link) {
  using enum LinkFrame::Way;
  const std::optional<IpPacket> packet = link.holds == LinkFrame::Holds::Ip ? readIpPacket(link.payload) : std::nullopt;
  if (!packet && (link.holds != LinkFrame::Holds::Arp || link.transmitter == Mac::None)) return;
  book_.learnFrom(link, packet ? &*packet : nullptr, decoders_);
  const Sender sender{link.transmitter, link.transmitter == Mac::None ? packet->header.source : IpAddress()};
  if (sender.mac == Mac::None && sender.address.isUnspecified()) return;
  File& file = files_[frame.file];
  file.isWifi = link.isWifi;
  if (!link.isWifi && link.receiver != Mac::None) {
    ++file.unicasts;
    ++file.senders[{link.receiver}].unicasts;
    ++file.senders[sender].unicasts;
  }
  Signs& signs = file.senders[sender];
  signs.transmits = true;
  if (const auto udp = sender.mac == Mac::None ? readUdpPacket(*packet) : std::nullopt) {
    signs.routes = signs.routes || decoders_.find(*udp) != nullptr;
  }
  if (link.way == In || link.way == Overheard) ++signs.in;
  if (link.way == Out && (sender.mac != Mac::None || isFirstHop(*packet, decoders_))) ++signs.out;
  if (link.way != Unknown || files_.size() == 1) return;
  constexpr std::size_t kArpSize = 28;
  const std::uint64_t hash =
      packet ? hashOfDatagram(*packet) : hashOfBytes(ByteReader(link.payload).takeUpTo(kArpSize));
  compareTimes(frame, sender, hash, packet ? &*packet : nullptr);
}

void CaptureSurvey::compareTimes(const CapturedFrame& frame, const Sender& sender, std::uint64_t hash,
                                 const IpPacket* packet) {
  Sighting& first = sightings_.at(mixHash(hash, indexOf(sender.mac)), frame.time);
  const std::uint8_t ttl = packet != nullptr ? packet->header.ttl : 0;
  if (first.file == AddressBook::kNoFile || (first.file == frame.file && first.ttl == ttl)) {
    first = {frame.file, frame.file, frame.time, ttl};
    return;
  }
  if (sender.mac == Mac::None) {
    const IpAddress& destination = packet->header.destination;
    const std::size_t before = std::exchange(first.lastFile, frame.file);
    if (!sameNode(before, frame.file)) ++files_[frame.file].arrivals[destination];
    if (before != frame.file && sameNode(before, frame.file)) files_[before].arrivals[destination] = INT32_MIN;
  }
  if (sameNode(first.file, frame.file)) {
    const bool passedOn = sender.mac == Mac::None && ttl + 1 == first.ttl;
    first.forwarded = first.forwarded || (passedOn && files_[first.file].senders[sender].leads == 0);
    if (first.forwarded)
      files_[first.file].senders[sender].forwarded = files_[frame.file].senders[sender].forwarded = true;
    return;
  }
  // Beyond its first hop, a packet's source says nothing of who sent it.
  if (sender.mac == Mac::None && (ttl != first.ttl || !isFirstHop(*packet, decoders_))) return;
  // Two radios hear one frame some microseconds apart. Its sender began it much earlier.
  const std::uint64_t least = frame.link.isWifi ? 10'000 : 1;
  const bool leads = timeBetween(first.time, frame.time) >= least && !first.forwarded;
  Signs& earlier = files_[first.file].senders[sender];
  ++(leads ? earlier.leads : earlier.follows);
  ++files_[frame.file].senders[sender].follows;
}

std::vector<CaptureSurvey::Sender> CaptureSurvey::sendersOf(
    std::size_t file, const std::function<bool(const Sender&, const Signs&)>& fits) const {
  std::vector<Sender> found;
  for (const auto& [sender, signs] : files_[file].senders) {
    if (signs.transmits && fits(sender, signs)) found.push_back(sender);
  }
  std::sort(found.begin(), found.end());
  return found;
}

/// A bridge's capture shows a frame coming and going, and a radio that names no signal shows all frames as going.
bool CaptureSurvey::showsWays(std::size_t file) const {
  const auto count = [&](bool (*fits)(const Signs&)) {
    return sendersOf(file, [&](const Sender& /*sender*/, const Signs& signs) { return fits(signs); }).size();
  };
  return count([](const Signs& signs) { return signs.in + signs.out > 0; }) > 0 &&
         count([](const Signs& signs) { return signs.out > 0 && 2 * signs.in >= signs.out; }) == 0 &&
         (!files_[file].isWifi || count([](const Signs& signs) { return signs.out > 0; }) <= 1);
}

bool CaptureSurvey::firstShowsOneSender() const { return showsWays(0) && ownSenders(0, false).size() == 1; }

std::vector<CaptureSurvey::Sender> CaptureSurvey::ownSenders(std::size_t file, bool byTime) const {
  if (showsWays(file))
    return sendersOf(file, [](const Sender& /*sender*/, const Signs& signs) { return signs.out > 0; });
  std::vector<Sender> own = sendersOf(file, [&](const Sender& sender, const Signs& /*signs*/) {
    return sender.mac != Mac::None ? book_.isGiven(sender.mac, file) : book_.isGiven(sender.address, file);
  });
  if (!own.empty()) return own;
  const std::size_t unicasts = files_[file].unicasts;
  if (byTime) own = sendersOf(file, [](const Sender& /*sender*/, const Signs& signs) { return signs.isLeader(); });
  if (own.size() == 1 || (!own.empty() && own.front().mac == Mac::None)) return own;
  const std::vector<Sender> leaders = std::move(own);
  own = sendersOf(file, [&](const Sender& sender, const Signs& signs) {
    const bool couldLead = leaders.empty() ? !byTime : std::ranges::count(leaders, sender) > 0;
    return couldLead && unicasts > 0 && signs.unicasts == unicasts;
  });
  if (own.size() == 1) return own;
  // A node that nobody hears. Where it hears others, those must have shown their captures by their times.
  own = sendersOf(file, [&](const Sender& sender, const Signs& /*signs*/) {
    return std::ranges::count_if(files_, [&](const File& other) { return other.senders.contains(sender); }) == 1;
  });
  const bool hearsOthers =
      sendersOf(file, [](const Sender& /*sender*/, const Signs& /*signs*/) { return true; }).size() > 1;
  return own.size() == 1 && files_.size() > 1 && (byTime || !hearsOthers) ? own : std::vector<Sender>();
}

bool CaptureSurvey::clocksAgreeWith(const Owners& owners) const {
  for (std::size_t file = 0; file < files_.size(); ++file) {
    for (const auto& [sender, signs] : files_[file].senders) {
      const auto owner = owners.find(sender);
      if (signs.isLeader() && owner != owners.end() && !sameNode(owner->second, file)) return false;
    }
  }
  return true;
}

std::optional<std::string> CaptureSurvey::findOwners(std::span<const CaptureFile> files, bool byTime,
                                                     Owners& owners) const {
  owners.clear();
  std::set<std::size_t> placed;
  for (std::size_t file = 0; file < files_.size(); ++file) {
    for (const Sender& sender : ownSenders(file, byTime)) {
      const std::size_t other = owners.try_emplace(sender, file).first->second;
      if (!sameNode(other, file))
        return fmt::format("{} seems to be both {}'s and {}'s", sender.text(), files[other].path, files[file].path);
      placed.insert(file);
    }
  }
  for (std::size_t file = 0; file < files_.size(); ++file) {
    if (placed.contains(file) || showsWays(file)) continue;
    std::vector<std::string> choices;
    for (const Sender& sender : sendersOf(
             file, [&](const Sender& one, const Signs& signs) { return !owners.contains(one) && !signs.forwarded; })) {
      if (choices.size() < 4) choices.push_back(sender.text());
    }
    if (!choices.empty())
      return fmt::format("{} does not show which address is its own ({})", files[file].path, fmt::join(choices, ", "));
  }
  if (owners.empty() && files_.size() > 1) return "none of the captures shows a frame of its own";
  return std::nullopt;
}

std::optional<std::string> CaptureSurvey::assignOwners(std::span<const CaptureFile> files) {
  Owners owners;
  if (findOwners(files, true, owners) || !clocksAgreeWith(owners)) {
    if (std::optional<std::string> why = findOwners(files, false, owners)) return why;
  }
  book_.takeFilesForNodes();
  for (const auto& [sender, file] : owners) {
    if (sender.mac != Mac::None) book_.assign(sender.mac, file);
    if (sender.mac == Mac::None) book_.assign(sender.address, file);
  }
  for (std::size_t file = 0; file < files_.size(); ++file) {
    for (const Sender& sender :
         sendersOf(file, [](const Sender& /*sender*/, const Signs& signs) { return signs.routes; })) {
      const auto owner = owners.find(sender);
      if (owner != owners.end() && sameNode(owner->second, file)) book_.placeAt(sender.address, file);
    }
  }
  assignSinks(owners);
  return std::nullopt;
}

/// On a link without addresses, a node that only receives has the one address whose packets end with it.
void CaptureSurvey::assignSinks(const Owners& owners) {
  for (std::size_t file = 0; file < files_.size(); ++file) {
    const std::map<IpAddress, std::int64_t>& arrivals = files_[file].arrivals;
    const bool sends = std::ranges::any_of(owners, [&](const auto& owner) { return sameNode(owner.second, file); });
    if (sends || arrivals.size() != 1 || arrivals.begin()->second <= 0) continue;
    const IpAddress& address = arrivals.begin()->first;
    if (!address.isMulticast() && address.bytes()[3] != 255) book_.assign(address, file);
  }
}

}  // namespace termos
