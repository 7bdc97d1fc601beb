#pragma once

// Section 3 of the language: a trace as a list of instants, each with the whole topology.

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "checker/trace.h"

namespace termos::reference {

struct Node {
  std::optional<Point> position;
  Values attributes;                         ///< With the position under x, y and z.
  std::map<std::string, std::string> links;  ///< The label, by neighbour.
};

/// The nodes that are present.
using Topology = std::map<std::string, Node>;

struct Snapshot {
  Nanoseconds time = 0;
  std::shared_ptr<const Topology> topology;  ///< The same object as before, if the instant has no topology event.
  std::vector<const Event*> events;          ///< The sends, receives and actions that are not ignored.
};

/// The label, by its range in metres.
using Ranges = std::map<double, std::string>;

std::vector<Snapshot> takeSnapshots(const Trace& trace, const Ranges& ranges);

double squaredDistance(const Point& from, const Point& to);
std::optional<std::string> labelInRange(const Ranges& ranges, const Point& from, const Point& to);

std::optional<std::string> linkBetween(const Topology& topology, const std::string& node, const std::string& other);

/// Empty if the node is not present.
const Values& attributesOf(const Topology& topology, const std::string& node);

}  // namespace termos::reference
