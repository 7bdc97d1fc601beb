#pragma once

// A misspelt name makes a rule hold for nothing, so the names that scenarios use are compared with the input's.

#include <bitset>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/engine.h"

namespace termos {

/// Names as text, in an order that does not depend on how the input was read.
struct ShownNames {
  struct Message {
    std::bitset<3> kinds;  ///< Send, receive, action.
    std::set<std::string> fields;
  };

  ShownNames() = default;
  ShownNames(const SeenNames& seen, const Symbols& symbols);

  std::map<std::string, Message> messages;
  std::set<std::string> attributes;
  std::set<std::string> linkLabels;
  bool positions = false;
};

/// A warning for each message, field, attribute and link label that the scenario uses and the input never showed.
std::vector<std::string> unseenNames(const Scenario& scenario, const ShownNames& shown);

}  // namespace termos
