#include "lab/hub/machine.h"

#include <fmt/format.h>
#include <linux/neighbour.h>
#include <poll.h>

#include "lab/news.h"
#include "lab/nodes/netlink.h"

namespace termos::lab {
namespace {

/// Room for any frame or datagram. Only the hub's thread uses it.
std::array<std::uint8_t, 1 << 17> readingRoom;

/// Empty if nothing is waiting.
std::span<const std::uint8_t> readWaiting(const Descriptor& descriptor, std::size_t most = readingRoom.size()) {
  const ssize_t size = read(*descriptor, readingRoom.data(), most);
  return {readingRoom.data(), size > 0 ? static_cast<std::size_t>(size) : 0};
}

}  // namespace

Machine::Machine(Workshop& workshop, Number number, const Recipe& recipe)
    : workshop_(workshop),
      number_(number),
      id_(formatNodeId(workshop.roster.id(number))),
      init_(workshop.nursery.newNode()),
      routes_(number, workshop.settings.ip, workshop.roster, workshop.timeline),
      events_(programEvents(recipe.program(), workshop.roster.node(number), workshop.timeline)) {
  recipe.sendTo(init_);
  watches_.emplace_back(workshop.loop, init_.descriptor(), [this] { hearInit(); });
}

std::string Machine::name() const { return "node " + id_; }

void Machine::awaitBuilt() {
  std::optional<Letter> letter = init_.receive();
  if (!letter || letter->kind != Letter::Kind::Ready) {
    throw Error(fmt::format("{}: {}", name(), letter ? letter->words.at(0) : "its first process was killed"));
  }
  takeParts(std::move(*letter));
}

void Machine::takeParts(Letter ready) {
  auto part = std::make_move_iterator(ready.descriptors.begin());
  for (Descriptor* place :
       {&network_.tap, &network_.routeNews, &network_.netlink, &network_.probes, &output_.pipe, &errors_.pipe}) {
    *place = *part++;
  }
  network_.interfaceIndex = std::stoi(ready.words.at(0));
  Loop& loop = workshop_.loop;
  watches_.emplace_back(loop, *network_.tap, [this] { readFrames(); });
  watches_.emplace_back(loop, *network_.probes, [this] { readProbes(); });
  watches_.emplace_back(loop, *network_.routeNews, [this] {
    workshop_.timeline.beginInstant(workshop_.loop.now());
    routes_.refresh(network_);
  });
  for (Stream* stream : {&output_, &errors_})
    watches_.emplace_back(loop, *stream->pipe, [this, stream] { readStream(*stream); });
}

void Machine::hearInit() {
  std::optional<Letter> letter = init_.receive();
  if (letter && letter->kind == Letter::Kind::Ready) return takeParts(std::move(*letter));
  events_.reset();
  for (Stream* stream : {&output_, &errors_}) {
    constexpr int kReadsOfAFullPipe = 16;
    for (int reads = 0; reads < kReadsOfAFullPipe && readStream(*stream);) ++reads;
    if (!stream->unfinished.empty()) takeLine(stream->unfinished, stream == &errors_);
  }
  const std::string lastWords = fmt::format("; the node's last output: {}", fmt::join(lastLines_, " | "));
  throw Untrusted(fmt::format("{}: {}{}", name(), letter ? letter->words.at(0) : "its first process was killed",
                              lastLines_.empty() ? "" : lastWords));
}

void Machine::readFrames() {
  constexpr int kTurn = 8;  // Then the other nodes, and whatever is due, have theirs.
  for (int i = 0; i < kTurn; ++i) {
    const std::span<const std::uint8_t> frame = readWaiting(network_.tap);
    if (frame.empty()) {
      framesInARow_ = 0;
      return;
    }
    if (framesInARow_++ == 0) busySince_ = workshop_.loop.now();
    workshop_.onFrame(number_, frame);
  }
  pollfd more{*network_.tap, POLLIN, 0};
  if (poll(&more, 1, 0) == 0) framesInARow_ = 0;
  if (framesInARow_ == 0) return;
  workshop_.loop.noteLag(workshop_.loop.now() - busySince_);
  // The queue can only have overflowed if it was full, and then at least that many frames come without a gap.
  if (framesInARow_ + kTurn >= kTapQueue) throw Untrusted(name() + " sends frames faster than the hub can carry them");
}

void Machine::readProbes() {
  const std::span<const std::uint8_t> payload = readWaiting(network_.probes);
  if (!payload.empty()) workshop_.onProbe(number_, payload);
}

bool Machine::readStream(Stream& stream) {
  constexpr std::size_t kPiece = 1 << 12, kLongestLine = 1 << 20;
  const std::span<const std::uint8_t> bytes = readWaiting(stream.pipe, kPiece);
  stream.unfinished.append(bytes.begin(), bytes.end());
  std::size_t begin = 0;
  for (std::size_t end = 0; (end = stream.unfinished.find('\n', begin)) != std::string::npos; begin = end + 1) {
    takeLine(std::string_view(stream.unfinished).substr(begin, end - begin), &stream == &errors_);
  }
  stream.unfinished.erase(0, begin);
  if (stream.unfinished.size() > kLongestLine) takeLine(std::exchange(stream.unfinished, {}), &stream == &errors_);
  return !bytes.empty();
}

void Machine::takeLine(std::string_view line, bool isError) {
  constexpr std::size_t kLinesShown = 3, kBytesShown = 200;
  workshop_.timeline.beginInstant(workshop_.loop.now());
  workshop_.keeper.logLine(workshop_.timeline.now(), id_, line);
  if (!line.empty()) lastLines_.emplace_back(line.substr(0, kBytesShown));
  if (lastLines_.size() > kLinesShown) lastLines_.pop_front();
  try {
    if (events_) events_->take(line, isError);
  } catch (const Error& error) {
    throw Untrusted(fmt::format("{} printed a wrong event: {}: {}", name(), error.what(), line.substr(0, kBytesShown)));
  }
}

bool Machine::give(std::span<const std::uint8_t> frame) const {
  return write(*network_.tap, frame.data(), frame.size()) > 0;
}

bool Machine::introduceNeighbour(const IpAddress& address) const {
  const Mac mac = macOf(numberIn(address));
  const ndmsg entry{
      .ndm_family = familyOf(address.version()), .ndm_ifindex = network_.interfaceIndex, .ndm_state = NUD_PERMANENT};
  return NetlinkRequest(RTM_NEWNEIGH, NLM_F_CREATE | NLM_F_REPLACE, entry)
             .with(NDA_DST, address)
             .with(NDA_LLADDR, mac.data(), mac.size())
             .ask(*network_.netlink) == 0;
}

int Machine::sendProbe(Number destination, std::string_view payload) const {
  if (*network_.probes < 0) return ENETUNREACH;
  return lab::sendProbe(*network_.probes, addressOf(destination, workshop_.settings.ip), payload);
}

}  // namespace termos::lab
