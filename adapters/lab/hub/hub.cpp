#include "lab/hub/hub.h"

#include <fmt/core.h>

#include <algorithm>

namespace termos::lab {

void Hub::addFault(Time time, const Fault& fault, Number from, Number peer) {
  faults_[from].push_back({fault, time, peer});
}

void Hub::carry(Number from, std::span<const std::uint8_t> bytes) {
  const Node& sender = network_.node(from);
  if (!sender.machine) return;  // It is built, and its kernel speaks, but the run has not switched it on.
  const std::shared_ptr<const Frame> frame = decoder_.decode(bytes);
  // The kernel's timers for finding a neighbour know nothing of the lab's speed, and all namespaces share one limit on
  // the neighbours that they learn, which would take room from the host. So the lab gives the answer itself.
  if (frame->asksFor && sender.machine->introduceNeighbour(frame->asksFor)) return;

  Timeline& timeline = workshop_.timeline;
  timeline.beginInstant(workshop_.loop.now());
  const Time sent = timeline.now();
  ++frames_;
  workshop_.keeper.frame(sent, bytes);
  publish(EventKind::Send, frame, from, frame->addressee);

  Faults& faults = faults_[from];
  for (auto next = faults.begin(); next != faults.end();) {
    const auto active = next++;
    if (!active->fault.lasts || sent < active->start + *active->fault.lasts) continue;
    Faults& ended = ended_[from];
    ended.splice(ended.end(), faults, active);
  }
  std::set<Number> deprived;  // 0 stands for all
  for (ActiveFault& active : faults) {
    const Frame::Message* struck =
        active.fault.kind == Fault::Kind::Drop ? struckMessage(active, sender, *frame) : nullptr;
    if (struck == nullptr) continue;
    deprived.insert(active.peer);
    timeline.action(
        workshop_.roster.node(from), "lost",
        {{"message", Value::text(timeline.symbols().name(struck->name))}, {"message_id", Value::integer(struck->id)}},
        workshop_.roster.node(active.peer));
  }
  if (deprived.contains(0)) return;

  for (const Number to : sender.links) {
    if (deprived.contains(to)) continue;
    // The kernel's own frames come at random times, so they would shift the seeded losses of all that follow.
    const std::optional<Duration> delay = frame->messages.empty() ? 0 : delayTo(to, from, faults);
    const Node& receiver = network_.node(to);
    if (!delay || !network_.carries(sender, receiver)) continue;
    if (*delay == 0) {
      deliver(frame, sender, receiver);
      continue;
    }
    workshop_.loop.at(sent + *delay, [this, frame, &sender, &receiver] {
      if (network_.carries(sender, receiver)) deliver(frame, sender, receiver);
    });
  }
}

const Frame::Message* Hub::struckMessage(ActiveFault& drop, const Node& sender, const Frame& frame) {
  const bool isForPeer = frame.addressee == 0 ? sender.links.contains(drop.peer) : frame.addressee == drop.peer;
  if (drop.peer != 0 && !isForPeer) return nullptr;
  Symbols& symbols = workshop_.timeline.symbols();
  const Fault& fault = drop.fault;
  const Frame::Message* struck = nullptr;
  for (const Frame::Message& message : frame.messages) {
    const auto holds = [&](const auto& condition) {
      return Event{.fields = message.fields}.field(symbols.internName(condition.first)) == *condition.second;
    };
    if (!fault.message.empty() && fault.message != symbols.name(message.name)) continue;
    if (!std::ranges::all_of(fault.where, holds)) continue;
    const std::int64_t beyondFirst = ++drop.matched - fault.nth;
    if (struck == nullptr && beyondFirst >= 0 && beyondFirst < fault.count) struck = &message;
  }
  return struck;
}

/// Nothing if the frame is lost.
std::optional<Duration> Hub::delayTo(Number receiver, Number sender, Faults& faults) {
  Duration delay = 0;
  bool lost = false;
  for (ActiveFault& active : faults) {
    const Fault& fault = active.fault;
    if (fault.kind != Fault::Kind::Impair || (active.peer != 0 && active.peer != receiver)) continue;
    const std::initializer_list<std::uint64_t> seeds = {static_cast<std::uint64_t>(fault.seed.value_or(0)), sender,
                                                        receiver};
    Dice& dice = active.dice.try_emplace(receiver, seeds).first->second;
    lost = dice.share() < fault.loss || lost;
    delay += fault.delay + static_cast<Duration>(dice.share() * static_cast<double>(fault.jitter));
    delay = std::min(delay, static_cast<Duration>(kLongestSeconds) * kSecond);
  }
  return lost ? std::nullopt : std::optional(delay);
}

void Hub::deliver(const std::shared_ptr<const Frame>& frame, const Node& sender, const Node& receiver) {
  // A neighbour overhears a frame for another node, as with a radio, but that is no receive.
  if (!receiver.machine->give(frame->bytes) || (frame->addressee != 0 && frame->addressee != receiver.number)) return;
  workshop_.timeline.beginInstant(workshop_.loop.now());
  publish(EventKind::Receive, frame, receiver.number, sender.number);
}

void Hub::publish(EventKind kind, const std::shared_ptr<const Frame>& frame, Number node, Number peer) {
  workshop_.timeline.keep(frame);
  for (const Frame::Message& message : frame->messages) {
    Event event{.kind = kind,
                .node = workshop_.roster.node(node),
                .peer = workshop_.roster.node(peer),
                .name = message.name,
                .fields = message.fields};
    event.id = Value::integer(message.id);
    workshop_.timeline.add(event);
  }
}

Words Hub::idleDrops() const {
  Words idle;
  std::map<Number, Faults> all = ended_;
  for (const auto& [sender, faults] : faults_) all[sender].insert(all[sender].end(), faults.begin(), faults.end());
  for (const auto& [sender, faults] : all) {
    for (const ActiveFault& active : faults) {
      if (active.fault.kind != Fault::Kind::Drop || active.matched >= active.fault.nth) continue;
      idle.push_back(fmt::format("the drop at {} s never struck: node {} sent {} matching {}",
                                 formatSeconds(active.start), formatNodeId(workshop_.roster.id(sender)),
                                 active.matched == 0 ? "no" : "too few",
                                 active.fault.message.empty() ? "message" : active.fault.message));
    }
  }
  return idle;
}

}  // namespace termos::lab
