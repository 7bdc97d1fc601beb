#include <ns3/nstime.h>
#include <ns3/uinteger.h>

#include <algorithm>

#include "routing_faults.h"

namespace termos::examples {
namespace {

// An entry is a destination, a metric and a sequence number, of four bytes each. These are their last bytes.
constexpr std::size_t kEntrySize = 12, kEntryMetric = 7, kEntrySequence = 11;

/// Lets `change` alter each entry of a packet.
Tamper eachEntry(void (*change)(std::uint8_t* entry)) {
  return [change](Bytes& bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += kEntrySize) change(&bytes[at]);
    return 1;
  };
}

bool isOwnEntry(const std::uint8_t* entry) { return entry[kEntryMetric] == 1; }

void makeOwnNumberOdd(std::uint8_t* entry) {
  if (isOwnEntry(entry)) entry[kEntrySequence] |= 1U;
}

void capMetric(std::uint8_t* entry) { entry[kEntryMetric] = std::min<std::uint8_t>(entry[kEntryMetric], 2); }

void keepFirstNumber(std::uint8_t* entry) { entry[kEntrySequence] = std::min<std::uint8_t>(entry[kEntrySequence], 2); }

}  // namespace

std::vector<Fault> dsdvFaults() {
  return {
      {"slow-updates", setting("PeriodicUpdateInterval", ns3::TimeValue(ns3::Seconds(20)))},
      {"odd-own-number", sending(eachEntry(makeOwnNumberOdd))},
      {"stuck-metric", sending(eachEntry(capMetric))},
      {"ignore-newer", [](const NodePtr& node) { onReceive(node, eachEntry(keepFirstNumber)); }},
      {"keep-silent-routes", setting("Holdtimes", ns3::UintegerValue(1000))},
  };
}

}  // namespace termos::examples
