// termos numbers the messages of all its channels with one count. Another tool that rewrites the file may keep those
// numbers, but swap messages of one log time or group them by channel. So a message that comes before its turn is held
// until the gap is filled, and a gap that is never filled is a loss. Only a snapshot may be missing, since the events
// say all that it says.
//
// A tool may also put its own numbers on the messages, or none. Then the order of the file is all there is, and the
// only loss that shows is that of the last events, whose log time the result has too.

#include "recording/mcap_order.h"

#include <events_generated.h>

#include <algorithm>
#include <utility>

#include "recording/run_message.h"

namespace termos::mcap {
namespace {

bool isSetup(const Reader::Message& message) {
  return message.channel == Channel::Run && decodeRunMessage(message.bytes).setup.has_value();
}

}  // namespace

bool OrderedReader::next(Reader::Message& message) {
  if (again_) {
    message = *std::exchange(again_, std::nullopt);
    return true;
  }
  try {
    if (!nextInOrder(message)) {
      if (runTime_ > eventsTime_) damaged("its last events are missing");
      return false;
    }
  } catch (Flaw& flaw) {
    if (runTime_ > eventsTime_) flaw.kind = Flaw::Kind::Unsure;
    throw;
  }
  if (message.channel == Channel::Events || !sawSetup_) eventsTime_ = message.time;
  if (message.channel == Channel::Run) runTime_ = message.time;
  sawSetup_ = true;
  due_ = std::max(due_, message.sequence + 1);
  return true;
}

bool OrderedReader::nextInOrder(Reader::Message& message) {
  while (held_.empty() || !isDue(held_.begin()->second.message)) {
    if (!file_.next(message)) {
      if (held_.empty() || !sawSetup_) return false;
      const Reader::Message& rest = held_.begin()->second.message;
      const bool afterLastEvents = rest.channel == Channel::Run && rest.time == eventsTime_;
      if (!afterLastEvents || !mayLackSnapshotBefore(rest)) damaged("a chunk is missing");
      break;
    }
    const bool setup = isSetup(message);
    if (setup != (message.sequence == 0)) numbered_ = false;
    if (numbered_ && message.sequence < first_) continue;
    if (setup && sawSetup_) throw Flaw(Flaw::Kind::Unsure, "holds more than one run");
    if (setup) return true;
    if (numbered_ && message.sequence < due_ && message.channel == Channel::Events) damaged("a chunk comes twice");
    if (isDue(message) && (numbered_ || held_.empty())) return true;
    hold(message);
  }
  release(message);
  return true;
}

bool OrderedReader::isDue(const Reader::Message& message) {
  if (!sawSetup_) return false;
  if (!numbered_ || message.counted || message.sequence <= due_) return true;
  return message.channel == Channel::Events && mayLackSnapshotBefore(message) && restarts(message);
}

bool OrderedReader::mayLackSnapshotBefore(const Reader::Message& message) const {
  return message.sequence == due_ + 1 || !file_.declares(Channel::Topology);
}

/// Whether the message numbers its nodes and names anew, as a snapshot does, and the first events after one.
bool OrderedReader::restarts(const Reader::Message& message) {
  const auto* events = verifier_.open<wire::Events>(message.bytes);
  return events != nullptr && events->restart();
}

void OrderedReader::hold(const Reader::Message& message) {
  heldBytes_ += sizeof(Held) + message.bytes.size();
  if (heldBytes_ > heldLimit_) damaged("a chunk is missing, or out of place by more than --max-chunk-size");
  Held& held = held_.emplace(message.sequence, Held{message, std::string(message.bytes)})->second;
  held.message.bytes = held.bytes;
}

void OrderedReader::release(Reader::Message& message) {
  Held held = std::move(held_.extract(held_.begin()).mapped());
  heldBytes_ -= sizeof(Held) + held.bytes.size();
  released_ = std::move(held.bytes);
  message = held.message;
  message.bytes = released_;
}

std::vector<Reader::Place> OrderedReader::findSnapshots() {
  rewind();
  try {
    // The first events show whose numbers these are.
    for (Reader::Message message; next(message) && message.channel != Channel::Events;) {
    }
  } catch (const Flaw&) {  // NOLINT(bugprone-empty-catch): reading on finds it again, and reports it.
  }
  return file_.find(Channel::Topology);
}

void OrderedReader::forget() {
  held_.clear();
  again_.reset();
  heldBytes_ = 0;
  first_ = due_ = 0;
  eventsTime_ = runTime_ = 0;
  sawSetup_ = false;
}

void OrderedReader::rewind() {
  forget();
  file_.goTo(std::nullopt);
}

bool OrderedReader::goToSnapshot(Reader::Place place) {
  forget();
  file_.goTo(place.offset);
  for (Reader::Message message; file_.next(message) && message.time <= place.time;) {
    if (message.channel != Channel::Topology || message.time != place.time || !restarts(message)) continue;
    sawSetup_ = true;
    first_ = message.sequence;
    due_ = first_ + 1;
    eventsTime_ = message.time;
    again_ = message;
    return true;
  }
  return false;
}

bool OrderedReader::eventsResume() {
  const std::uint64_t snapshotTime = eventsTime_;
  Reader::Message message;
  if (!next(message)) return false;
  again_ = message;
  // Events of the snapshot's own log time may belong before it.
  return message.channel == Channel::Events && message.time > snapshotTime && restarts(message);
}

}  // namespace termos::mcap
