#pragma once

// The whole network at one instant.

#include <map>
#include <optional>
#include <string>

#include "checker/trace.h"

namespace termos::reference {

/// The fields, by key.
using Table = std::map<Value, Values, ValueOrder>;

struct Node {
  std::optional<Point> position;
  Values attributes;                         ///< With the position under x, y and z.
  std::map<std::string, std::string> links;  ///< The label, by neighbour.
  std::map<std::string, Table> tables;
};

/// The nodes that are present.
using Topology = std::map<std::string, Node>;

/// The label, by its range in metres.
using Ranges = std::map<double, std::string>;

std::optional<std::string> labelInRange(const Ranges& ranges, const Point& from, const Point& to);

std::optional<std::string> linkBetween(const Topology& topology, const std::string& node, const std::string& other);

/// The fewest links between two present nodes, if there is a path.
std::optional<int> hopsBetween(const Topology& topology, const std::string& from, const std::string& to);

/// A node that is not present has nothing.
const Node& stateOf(const Topology& topology, const std::string& node);
const Table& tableOf(const Node& node, const std::string& name);

/// Null if there is none. Throws EvaluationError if the key is a set.
const Values* rowOf(const Table& table, const Value& key);

}  // namespace termos::reference
