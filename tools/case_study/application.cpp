#include "application.h"

#include <termos/ns3.h>

#include <ns3/application.h>
#include <ns3/mobility-model.h>
#include <ns3/node-list.h>
#include <ns3/random-variable-stream.h>

#include <memory>
#include <set>

#include "gmp/member.h"
#include "wire.h"

namespace termos::gmp {
namespace {

/// Apart from the ids that the ns-3 helper gives to datagrams, which count up from zero.
std::int64_t messageId(NodeId from, std::uint32_t serial) { return (std::int64_t{from} + 1) << 40U | serial; }

using MessageIds = std::set<std::int64_t>;

class MembershipApplication final : public ns3::Application, private Host {
 public:
  MembershipApplication(NodeId self, const Settings& settings, std::int64_t stream, Totals& totals,
                        std::shared_ptr<MessageIds> underWay)
      : self_(self),
        delayBound_(settings.delayBound),
        member_(self, settings, *this),
        totals_(totals),
        underWay_(std::move(underWay)) {
    random_->SetStream(stream);
  }

 private:
  void StartApplication() override {
    port_ = std::make_unique<examples::UdpPort>(GetNode(), kPort,
                                                [this](ByteReader bytes, ns3::Ipv4Address) { arrived(bytes); });
    member_.start();
  }

  void arrived(ByteReader bytes) {
    ++totals_.datagramEvents;
    const std::optional<Frame> frame = decode(bytes);
    if (!frame) return;
    if (const auto* hello = std::get_if<Hello>(&*frame)) member_.hear(*hello);
    if (const auto* packet = std::get_if<Packet>(&*frame)) member_.receive(*packet);
  }

  Point position() override {
    const ns3::Vector at = GetNode()->GetObject<ns3::MobilityModel>()->GetPosition();
    return {at.x, at.y};
  }

  void after(Time delay, std::function<void()> action) override {
    examples::after(GetNode(), delay, std::move(action));
  }

  Time jitter(Time limit) override { return std::chrono::duration_cast<Time>(limit * random_->GetValue()); }

  void broadcast(const Hello& hello) override {
    ++totals_.datagramEvents;
    port_->broadcast(encode(hello));
  }

  void transmit(const Packet& packet, NodeId neighbour) override {
    ++totals_.datagramEvents;
    port_->send(encode(packet), examples::addressOf(ns3::NodeList::GetNode(neighbour)));
  }

  void sent(const Message& message, NodeId to, std::uint32_t serial) override {
    const std::int64_t id = messageId(self_, serial);
    ++totals_.messages;
    underWay_->insert(id);
    after(delayBound_, [this, id] { totals_.late += underWay_->erase(id); });
    ns3Source().send(GetNode(), nameOf(message.kind), id, {}, fieldsOf(message, self_, to));
  }

  void delivered(const Message& message, NodeId from, std::uint32_t serial) override {
    const std::int64_t id = messageId(from, serial);
    underWay_->erase(id);
    ns3Source().receive(GetNode(), nameOf(message.kind), id, {}, fieldsOf(message, from, self_));
  }

  void installed(const View& view) override {
    ++totals_.views;
    ns3Source().action(GetNode(), "install", fieldsOf(view));
  }

  NodeId self_;
  Time delayBound_;
  Member member_;
  Totals& totals_;
  std::shared_ptr<MessageIds> underWay_;
  ns3::Ptr<ns3::UniformRandomVariable> random_ = ns3::CreateObject<ns3::UniformRandomVariable>();
  std::unique_ptr<examples::UdpPort> port_;
};

}  // namespace

void installMembership(const ns3::NodeContainer& nodes, const Settings& settings, std::int64_t firstStream,
                       Totals& totals) {
  const auto underWay = std::make_shared<MessageIds>();
  for (auto node = nodes.Begin(); node != nodes.End(); ++node) {
    const auto id = static_cast<NodeId>((*node)->GetId());
    (*node)->AddApplication(ns3::CreateObject<MembershipApplication>(id, settings, firstStream + id, totals, underWay));
  }
  ns3Source().decodeUdp(kPort, Reach::OneHop, publishDatagram);
}

}  // namespace termos::gmp
