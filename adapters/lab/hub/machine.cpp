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
std::span<const std::uint8_t> readWaiting(const Descriptor& descriptor) {
  const ssize_t size = read(*descriptor, readingRoom.data(), readingRoom.size());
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
  if (!recipe.program().setup.empty()) setupStep_ = recipe.program().setup.front().front();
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
  for (Descriptor* place : {&network_.tap, &network_.routeNews, &network_.netlink, &network_.probes}) {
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
}

void Machine::watchCommand(Letter started) {
  drainStreams();  // so that the lines of the setup come before those of what follows it
  if (setupStep_) setupStep_ = started.words.at(0);
  for (const bool isError : {false, true}) {
    Stream& stream = streams_.emplace_back();
    stream.pipe = std::move(started.descriptors.at(isError ? 1 : 0));
    stream.isError = isError;
    stream.watch.emplace(workshop_.loop, *stream.pipe, [this, &stream] { readStream(stream); });
  }
}

void Machine::drainStreams() {
  constexpr int kReadsOfAFullPipe = 16;
  for (Stream& stream : streams_) {
    for (int reads = 0; reads < kReadsOfAFullPipe && readStream(stream);) ++reads;
  }
}

void Machine::finishLog() {
  const bool readsEvents = std::exchange(events_, nullptr) != nullptr;
  isCutOff_ = true;
  drainStreams();
  for (Stream& stream : streams_) {
    if (stream.unfinished.empty()) continue;
    // It may be half a line, and a number that is cut short would make a wrong event.
    if (readsEvents) warn(name() + " was stopped in the middle of a line of output, which so gives no event");
    takeLine(std::exchange(stream.unfinished, {}), stream.isError);
  }
}

void Machine::hearInit() {
  std::optional<Letter> letter = init_.receive();
  if (letter && letter->kind == Letter::Kind::Ready) return takeParts(std::move(*letter));
  if (letter && letter->kind == Letter::Kind::Started) return watchCommand(std::move(*letter));
  if (letter && letter->kind == Letter::Kind::SetUp) return setupStep_.reset();
  events_.reset();
  finishLog();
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
  if (!stream.watch) return false;
  std::array<char, kPiece> piece{};
  const ssize_t size = read(*stream.pipe, piece.data(), piece.size());
  if (size < 0) return false;
  stream.unfinished.append(piece.data(), static_cast<std::size_t>(size));
  for (std::size_t end = 0; (end = stream.unfinished.find('\n')) != std::string::npos;) {
    const std::string line = stream.unfinished.substr(0, end);
    stream.unfinished.erase(0, end + 1);
    takeLine(line, stream.isError);
  }
  if (stream.unfinished.size() > (size == 0 ? 0 : kLongestLine)) {
    takeLine(std::exchange(stream.unfinished, {}), stream.isError);
  }
  if (size == 0) stream.watch.reset();
  return size > 0;
}

void Machine::takeLine(std::string_view line, bool isError) {
  constexpr std::size_t kLinesShown = 3, kBytesShown = 200;
  if (!isCutOff_) workshop_.timeline.beginInstant(workshop_.loop.now());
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
