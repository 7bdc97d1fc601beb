#include "checker/topology.h"

#include <set>

#include "checker/geometry.h"

namespace termos::reference {

std::optional<std::string> labelInRange(const Ranges& ranges, const Point& from, const Point& to) {
  for (const auto& [metres, label] : ranges) {
    if (squaredDistance(from, to) <= metres * metres) return label;
  }
  return std::nullopt;
}

std::optional<std::string> linkBetween(const Topology& topology, const std::string& node, const std::string& other) {
  if (!stateOf(topology, node).links.contains(other)) return std::nullopt;
  return topology.at(node).links.at(other);
}

std::optional<int> hopsBetween(const Topology& topology, const std::string& from, const std::string& to) {
  if (!topology.contains(from)) return std::nullopt;
  std::set<std::string> reached = {from};
  for (int hops = 0; hops < std::ssize(topology); ++hops) {
    if (reached.contains(to)) return hops;
    for (const std::string& node : std::set(reached)) {
      for (const auto& [other, label] : topology.at(node).links) reached.insert(other);
    }
  }
  return std::nullopt;
}

const Node& stateOf(const Topology& topology, const std::string& node) {
  static const Node kNothing;
  return topology.contains(node) ? topology.at(node) : kNothing;
}

const Table& tableOf(const Node& node, const std::string& name) {
  static const Table kNoRows;
  return node.tables.contains(name) ? node.tables.at(name) : kNoRows;
}

const Values* rowOf(const Table& table, const Value& key) {
  return table.contains(asKey(key)) ? &table.at(key) : nullptr;
}

}  // namespace termos::reference
