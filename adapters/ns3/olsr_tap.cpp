#include "tap.h"

#ifdef TERMOS_NS3_WITHOUT_OLSR

std::unique_ptr<termos::Tap> termos::tapOlsr(TapContext&, const ns3::Ptr<ns3::Node>&) { return nullptr; }

#else

#include <ns3/olsr-routing-protocol.h>
#include <ns3/simulator.h>

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

namespace termos {
namespace {

using Addresses = std::vector<std::uint32_t>;  // sorted, without repeats

void normalize(Addresses& addresses) {
  std::sort(addresses.begin(), addresses.end());
  addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());
}

bool has(const Addresses& addresses, ns3::Ipv4Address address) {
  return std::binary_search(addresses.begin(), addresses.end(), address.Get());
}

struct Neighbourhood {
  Addresses symmetric;
  Addresses relays;
  Addresses selectors;
  Addresses selectorInterfaces;  ///< Known to be a selector's, and at the far end of a symmetric link.
  Addresses twoHop;              ///< Not neighbours themselves, but neighbours of a neighbour that is willing to relay.
  Addresses relayed;             ///< Neighbours of the chosen relays.

  auto tied() const { return std::tie(symmetric, relays, selectors, selectorInterfaces, twoHop, relayed); }
  bool operator==(const Neighbourhood& other) const { return tied() == other.tied(); }
};

Neighbourhood readNeighbourhood(const ns3::olsr::RoutingProtocol& olsr) {
  Neighbourhood state;
  Addresses willing;
  for (const auto& neighbour : olsr.GetNeighbors()) {
    if (neighbour.status != ns3::olsr::NeighborTuple::STATUS_SYM) continue;
    state.symmetric.push_back(neighbour.neighborMainAddr.Get());
    if (static_cast<int>(neighbour.willingness) > 0) willing.push_back(neighbour.neighborMainAddr.Get());
  }
  for (const auto& relay : olsr.GetMprSet()) state.relays.push_back(relay.Get());
  for (const auto& selector : olsr.GetMprSelectors()) state.selectors.push_back(selector.mainAddr.Get());
  for (Addresses* addresses : {&willing, &state.symmetric, &state.relays, &state.selectors}) normalize(*addresses);

  for (const auto& path : olsr.GetTwoHopNeighbors()) {
    if (!has(willing, path.neighborMainAddr) || has(state.symmetric, path.twoHopNeighborAddr)) continue;
    state.twoHop.push_back(path.twoHopNeighborAddr.Get());
    if (has(state.relays, path.neighborMainAddr)) state.relayed.push_back(path.twoHopNeighborAddr.Get());
  }
  for (const auto& link : olsr.GetOlsrState().GetLinks()) {
    const auto* owner = olsr.GetOlsrState().FindIfaceAssocTuple(link.neighborIfaceAddr);
    if (link.symTime > ns3::Simulator::Now() &&
        has(state.selectors, owner ? owner->mainAddr : link.neighborIfaceAddr)) {
      state.selectorInterfaces.push_back(link.neighborIfaceAddr.Get());
    }
  }
  normalize(state.selectorInterfaces);
  normalize(state.twoHop);
  normalize(state.relayed);
  return state;
}

/// Publishes what the node knows of its neighbourhood as attributes. OLSR recomputes its routes after each packet;
/// selectors that expire in between are noticed at once, and other entries at the next sample.
class OlsrTap final : public Tap {
 public:
  OlsrTap(TapContext& context, std::uint32_t node, const ns3::Ptr<ns3::olsr::RoutingProtocol>& olsr)
      : context_(context), node_(node), olsr_(olsr) {
    olsr->TraceConnectWithoutContext("RoutingTableChanged", ns3::MakeCallback(&OlsrTap::routesComputed, this));
  }

  void sample() override {
    if (context_.publishes(node_)) publish(readNeighbourhood(*olsr_));
  }

 private:
  /// Attributes hold for the whole of their instant, but a TC gains nothing from what a later message of its packet
  /// says. So a selector's new address waits for the next sample.
  void routesComputed(std::uint32_t /*size*/) {
    if (!context_.publishes(node_)) return;
    Neighbourhood state = readNeighbourhood(*olsr_);
    const auto isNew = [&](std::uint32_t address) {
      return !published_ || !has(published_->selectorInterfaces, ns3::Ipv4Address(address));
    };
    Addresses& addresses = state.selectorInterfaces;
    addresses.erase(std::remove_if(addresses.begin(), addresses.end(), isNew), addresses.end());
    publish(std::move(state));
  }

  void publish(Neighbourhood state) {
    wakeAtExpiry();
    if (published_ == state) return;
    std::vector<std::string> selectorAddresses;
    std::transform(state.selectorInterfaces.begin(), state.selectorInterfaces.end(),
                   std::back_inserter(selectorAddresses),
                   [](std::uint32_t address) { return IpAddress::v4(address).text(); });
    context_.client.node(simulatorTime(), context_.nodes.id(node_),
                         {{"symmetric", ids(state.symmetric)},
                          {"relays", ids(state.relays)},
                          {"selectors", ids(state.selectors)},
                          {"selector_addresses", selectorAddresses},
                          {"two_hop", ids(state.twoHop)},
                          {"relayed", ids(state.relayed)}});
    published_ = std::move(state);
  }

  /// Whether a node owes a TC depends on even the shortest time without selectors.
  void wakeAtExpiry() {
    const auto& selectors = olsr_->GetMprSelectors();
    if (!wake_.IsExpired() || selectors.empty()) return;
    ns3::Time first = ns3::Time::Max();
    for (const auto& selector : selectors) first = std::min(first, selector.expirationTime);
    const ns3::Time delay = std::max(first - ns3::Simulator::Now(), ns3::Time(0));
    wake_ = ns3::Simulator::Schedule(delay + ns3::MicroSeconds(2), &OlsrTap::sample, this);  // OLSR's timer adds 1 µs
  }

  std::vector<client::Node> ids(const Addresses& addresses) {
    std::vector<client::Node> nodes;
    nodes.reserve(addresses.size());
    for (const std::uint32_t address : addresses) nodes.push_back(context_.nodes.idAt(IpAddress::v4(address)));
    return nodes;
  }

  TapContext& context_;
  std::uint32_t node_;
  ns3::Ptr<ns3::olsr::RoutingProtocol> olsr_;
  std::optional<Neighbourhood> published_;
  ns3::EventId wake_;
};

}  // namespace

std::unique_ptr<Tap> tapOlsr(TapContext& context, const ns3::Ptr<ns3::Node>& node) {
  const auto olsr = node->GetObject<ns3::olsr::RoutingProtocol>();
  return olsr ? std::make_unique<OlsrTap>(context, node->GetId(), olsr) : nullptr;
}

}  // namespace termos

#endif
