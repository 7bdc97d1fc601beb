#include "report/incidents.h"

#include <fmt/format.h>

#include <algorithm>

namespace termos {
namespace {

/// The cycle in which a path ends, written from its least node so that all who lead into it give the same text.
std::optional<std::string> cycleOf(const Witness::Path& path) {
  if (path.nodes.empty()) return std::nullopt;
  std::vector<std::string> cycle;
  for (auto node = std::ranges::find(path.nodes, path.nodes.back()); node + 1 != path.nodes.end(); ++node) {
    cycle.push_back(formatValue(**node));
  }
  if (cycle.empty()) return std::nullopt;
  std::ranges::rotate(cycle, std::ranges::min_element(cycle));
  return fmt::to_string(fmt::join(cycle, " "));
}

std::string kindKey(const Verdict& verdict, const Witness& witness) {
  return fmt::format("{} {} {}", verdict.scenario, spelling(verdict.reason), witness.cause ? witness.cause->line : 0);
}

std::string valuesKey(const Witness& witness) {
  std::string values;
  for (const NamedValue& named : witness.values) values += " $" + formatValue(*named.value);
  return values;
}

// Verdicts that share a key are one incident.
std::vector<std::string> loopKeysOf(const Verdict& verdict, const Witness& witness) {
  std::vector<std::string> keys;
  for (const Witness::Path& path : witness.paths) {
    if (const std::optional<std::string> cycle = cycleOf(path)) {
      keys.push_back(fmt::format("{} loop {}{}", kindKey(verdict, witness), *cycle, valuesKey(witness)));
    }
  }
  return keys;
}

std::vector<std::string> keysOf(const Verdict& verdict, const Witness& witness) {
  const std::string kind = kindKey(verdict, witness);
  std::vector<NodeId> nodes = verdict.roles;
  std::ranges::sort(nodes);
  std::vector<std::string> keys = {kind};
  for (const NodeId node : nodes) keys.front() += fmt::format(" {}", indexOf(node));
  if (witness.values.empty()) return keys;

  const std::string values = valuesKey(witness);
  const auto addEvent = [&](const KeptEvent& event) {
    if (!event) return;
    nodes.push_back(event->peer);
    if (!isStepEvent(event->kind) || event->id.isMissing()) return;
    keys.push_back(fmt::format("{} message {} {}{}", kind, indexOf(event->name), formatValue(event->id), values));
  };
  for (const Witness::TakenStep& step : witness.taken) addEvent(step.event);
  addEvent(witness.event);
  for (const NodeId node : nodes) {
    if (node != NodeId::None) keys.push_back(fmt::format("{} {}{}", kind, indexOf(node), values));
  }
  return keys;
}

void noteNodes(Incident& incident, const std::vector<NodeId>& roles) {
  for (const NodeId node : roles) {
    if (node == NodeId::None || std::ranges::find(incident.nodes, node) != incident.nodes.end()) continue;
    incident.moreNodes = incident.nodes.size() == Incidents::kListedNodes;
    if (!incident.moreNodes) incident.nodes.push_back(node);
  }
}

}  // namespace

const Incident& Incidents::add(const Verdict& verdict) {
  // An incident that never goes quiet must not gather the keys of ever-new values for good.
  constexpr std::size_t kMostKeys = 1000;
  const Witness none;
  const Witness& witness = verdict.witness ? *verdict.witness : none;
  std::vector<std::string> keys = loopKeysOf(verdict, witness);
  __int128_t closes = __int128_t{verdict.time} + kQuietTime;
  if (keys.empty()) {
    keys = keysOf(verdict, witness);
  } else {
    closes += __int128_t{verdict.time} - verdict.start;
  }

  const auto known = std::ranges::find_if(keys, [&](const std::string& key) { return byKey_.contains(key); });
  const std::uint64_t number = known == keys.end() ? ++count_ : byKey_.at(*known);
  Open& open = open_[number];
  if (known == keys.end()) {
    open.incident = {.number = number, .scenario = verdict.scenario, .last = verdict.time};
  } else {
    ++open.incident.repeats;
    closes = std::max<__int128_t>(closes, open.closing->first);
    closings_.erase(open.closing);
  }
  open.closing = closings_.emplace(static_cast<Time>(std::min<__int128_t>(closes, kAfterAll - 1)), number);
  open.incident.last = std::max(open.incident.last, verdict.time);
  noteNodes(open.incident, verdict.roles);
  for (const std::string& key : keys) {
    if (open.keys.size() < kMostKeys && byKey_.emplace(key, number).second) open.keys.push_back(key);
  }
  return open.incident;
}

std::vector<Incident> Incidents::closeUpTo(Time now) {
  std::vector<Incident> closed;
  for (; !closings_.empty() && closings_.begin()->first < now; closings_.erase(closings_.begin())) {
    Open open = std::move(open_.extract(closings_.begin()->second).mapped());
    for (const std::string& key : open.keys) byKey_.erase(key);
    if (open.incident.repeats > 0) closed.push_back(std::move(open.incident));
  }
  return closed;
}

}  // namespace termos
