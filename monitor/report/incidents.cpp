#include "report/incidents.h"

#include <fmt/core.h>

#include <algorithm>

namespace termos {
namespace {

/// Verdicts that share a key are one incident.
std::vector<std::string> keysOf(const Verdict& verdict) {
  const Witness none;
  const Witness& witness = verdict.witness ? *verdict.witness : none;
  const std::string kind =
      fmt::format("{} {} {}", verdict.scenario, spelling(verdict.reason), witness.cause ? witness.cause->line : 0);

  std::vector<NodeId> nodes = verdict.roles;
  std::ranges::sort(nodes);
  std::vector<std::string> keys = {kind};
  for (const NodeId node : nodes) keys.front() += fmt::format(" {}", indexOf(node));
  if (witness.values.empty()) return keys;

  std::string values;
  for (const NamedValue& named : witness.values) values += " $" + formatValue(*named.value);
  const auto addEvent = [&](const KeptEvent& event) {
    if (!event) return;
    nodes.push_back(event->peer);
    if (event->id.isMissing()) return;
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
  const std::vector<std::string> keys = keysOf(verdict);
  const auto known = std::ranges::find_if(keys, [&](const std::string& key) { return byKey_.contains(key); });
  if (known == keys.end()) {
    open_.push_back({{.number = ++count_, .scenario = verdict.scenario, .last = verdict.time}});
  } else {
    open_.splice(open_.end(), open_, byKey_.at(*known));
    ++open_.back().incident.repeats;
  }
  Open& open = open_.back();
  open.incident.last = std::max(open.incident.last, verdict.time);
  noteNodes(open.incident, verdict.roles);
  for (const std::string& key : keys) {
    if (open.keys.size() < kMostKeys && byKey_.emplace(key, std::prev(open_.end())).second) open.keys.push_back(key);
  }
  return open.incident;
}

std::vector<Incident> Incidents::closeUpTo(Time now) {
  const auto over = [&](const Incident& incident) {
    return now == kAfterAll || (now > kBeforeAll + kQuietTime && incident.last < now - kQuietTime);
  };
  std::vector<Incident> closed;
  for (; !open_.empty() && over(open_.front().incident); open_.pop_front()) {
    for (const std::string& key : open_.front().keys) byKey_.erase(key);
    if (open_.front().incident.repeats > 0) closed.push_back(std::move(open_.front().incident));
  }
  return closed;
}

}  // namespace termos
