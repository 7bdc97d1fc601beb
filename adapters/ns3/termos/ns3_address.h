#pragma once

#include <termos/ip_address.h>

#include <ns3/ipv4-address.h>
#include <ns3/ipv6-address.h>

namespace termos {

/// An IpAddress that is made from either kind of ns-3's.
class Ns3Address : public IpAddress {
 public:
  Ns3Address() = default;
  Ns3Address(ns3::Ipv4Address address) : IpAddress(v4(address.Get())) {}
  Ns3Address(const ns3::Ipv6Address& address) : IpAddress(v6(bytesOf(address))) {}

 private:
  static Bytes bytesOf(const ns3::Ipv6Address& address) {
    Bytes bytes{};
    address.GetBytes(bytes.data());
    return bytes;
  }
};

}  // namespace termos
