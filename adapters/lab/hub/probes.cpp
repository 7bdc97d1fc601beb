#include "lab/hub/probes.h"

namespace termos::lab {
namespace {

/// Tells a probe from what else a program may send to the port. The source's number and the uid follow it.
constexpr std::uint16_t kProbeMark = 0x7E05;

std::string payloadOf(const Probe& probe, std::size_t size) {
  std::string payload;
  const auto append = [&](std::uint64_t number, unsigned bytes) {
    while (bytes-- > 0) payload += static_cast<char>(number >> (8 * bytes));
  };
  append(kProbeMark, 2);
  append(probe.source, 2);
  append(static_cast<std::uint64_t>(probe.uid), 6);
  payload.resize(size);
  return payload;
}

}  // namespace

std::optional<Probe> readProbe(ByteReader payload) {
  if (payload.u16() != kProbeMark) return std::nullopt;
  const std::uint64_t rest = payload.u64();
  if (!payload.ok()) return std::nullopt;
  return Probe{static_cast<Number>(rest >> 48U), static_cast<std::int64_t>(rest & 0xFFFF'FFFF'FFFFU)};
}

ProbeTraffic::ProbeTraffic(Workshop& workshop, Network& network) : workshop_(workshop), network_(network) {
  const std::optional<Probes>& probes = workshop.settings.probes;
  if (probes) workshop.loop.at(probes->start, [this, start = probes->start] { beginRound(start); });
}

/// Each flow has one probe in a round, and they are spread over it evenly.
void ProbeTraffic::beginRound(Time time) {
  const Probes& probes = *workshop_.settings.probes;
  std::vector<std::pair<Number, Number>> flows;
  for (const auto& [source, destination] : probes.flows)
    flows.emplace_back(network_.node(source).number, network_.node(destination).number);
  std::vector<Number> running;
  for (const auto& [number, node] : network_.nodes()) {
    if (probes.flows.empty() && node.machine) running.push_back(number);
  }
  for (const Number source : running) {
    for (const Number destination : running) {
      if (source != destination) flows.emplace_back(source, destination);
    }
  }
  Time due = time;
  for (const auto& flow : flows) {
    workshop_.loop.at(due, [this, flow] { offer(flow.first, flow.second); });
    due += probes.interval / static_cast<Duration>(flows.size());
  }
  const Time next = time + probes.interval;
  workshop_.loop.at(next, [this, next] { beginRound(next); });
}

void ProbeTraffic::offer(Number source, Number destination) {
  const Probes& probes = *workshop_.settings.probes;
  const Machine* machine = network_.node(source).machine.get();
  if (machine == nullptr || (probes.connectedOnly && !network_.areConnected(source, destination))) return;
  const Probe probe{source, ++offered_};
  publish(source, "offer", probe, destination, probes.size);
  const int error = machine->sendProbe(destination, payloadOf(probe, probes.size));
  if (error == 0) return;
  const bool unrouted = error == ENETUNREACH || error == EHOSTUNREACH;
  publish(source, "drop", probe, destination, probes.size, Value::text(unrouted ? "no_route" : "refused"));
}

void ProbeTraffic::arrive(Number destination, std::span<const std::uint8_t> payload) {
  const std::optional<Probe> probe = readProbe({payload.data(), payload.size()});
  if (probe) publish(destination, "deliver", *probe, destination, payload.size());
}

void ProbeTraffic::publish(Number node, std::string_view action, const Probe& probe, Number destination,
                           std::size_t size, Value reason) {
  const Roster& roster = workshop_.roster;
  workshop_.timeline.beginInstant(workshop_.loop.now());
  workshop_.timeline.action(roster.node(node), action,
                            {{"src", roster.id(probe.source)},
                             {"dst", roster.id(destination)},
                             {"uid", Value::integer(probe.uid)},
                             {"size", Value::integer(static_cast<std::int64_t>(size))},
                             {"reason", reason}});
}

}  // namespace termos::lab
