#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "network.h"

namespace termos::examples {

/// A way to make a node's routing misbehave, for the rule packs to catch. The nodes really act on the changed
/// packets; nothing here talks to the monitor.
struct Fault {
  std::string_view name;
  std::function<void(const NodePtr&)> plant;
};

std::vector<Fault> aodvFaults();
std::vector<Fault> olsrFaults();
std::vector<Fault> dsdvFaults();

/// The opposite of a fault: the nodes send the empty TCs of RFC 3626, 9.3, which ns-3's OLSR leaves out.
void addEmptyTcs(const ns3::NodeContainer& nodes);

using Bytes = std::vector<std::uint8_t>;
/// Gets a routing packet's UDP payload, which it may change, and says how many copies of it go on.
using Tamper = std::function<int(Bytes&)>;

/// Between UDP and IP, on the way out.
void onSend(const NodePtr& node, const Tamper& tamper);
/// Between IP and UDP, on the way in. The number of copies is not heeded.
void onReceive(const NodePtr& node, const Tamper& tamper);
/// Sets an attribute of the node's routing protocol.
void configure(const NodePtr& node, const std::string& attribute, const ns3::AttributeValue& value);

inline auto sending(const Tamper& tamper) {
  return [=](const NodePtr& node) { onSend(node, tamper); };
}

template <typename Value>
auto setting(const char* attribute, const Value& value) {
  return [=](const NodePtr& node) { configure(node, attribute, value); };
}

}  // namespace termos::examples
