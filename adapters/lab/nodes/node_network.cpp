#include "lab/nodes/node_network.h"

#include <fcntl.h>
#include <net/if.h>
#include <netinet/in.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
// After net/if.h, which it must not repeat.
#include <linux/if_tun.h>

#include <cstring>

#include "lab/nodes/netlink.h"

namespace termos::lab {
namespace {

/// A setting under /proc/sys/net belongs to the network namespace of the process that writes it.
void setKernel(const std::string& name, std::string_view value) {
  const std::string path = "/proc/sys/net/" + name;
  const Descriptor file(must(open(path.c_str(), O_WRONLY | O_CLOEXEC), "write " + path + " in a node"));
  must(write(*file, value.data(), value.size()), "write " + path + " in a node");
}

void makeRouter() {
  for (const std::string scope : {"all", "default"}) {
    setKernel("ipv6/conf/" + scope + "/disable_ipv6", "0");
    setKernel("ipv6/conf/" + scope + "/forwarding", "1");
    setKernel("ipv6/conf/" + scope + "/accept_dad", "0");  // or addresses are of no use for the first seconds
    setKernel("ipv4/conf/" + scope + "/forwarding", "1");
    // In a radio network a packet leaves by the interface that it came in at, and paths need not be the same both ways.
    setKernel("ipv4/conf/" + scope + "/send_redirects", "0");
    setKernel("ipv4/conf/" + scope + "/rp_filter", "0");
  }
  setKernel("ipv6/conf/default/addr_gen_mode", "0");  // the link-local address follows from the MAC address
}

Descriptor openTap() {
  Descriptor tap(open("/dev/net/tun", O_RDWR | O_NONBLOCK | O_CLOEXEC));
  if (*tap < 0) {
    const std::string why = lastError();
    throw Error(
        "cannot open /dev/net/tun: " + why +
        ". The lab needs it for the nodes' interfaces: as root, run `modprobe tun` and `chmod 666 /dev/net/tun`, "
        "or give a container `--device /dev/net/tun`");
  }
  ifreq request{};
  std::strcpy(request.ifr_name, kInterface);
  request.ifr_flags = IFF_TAP | IFF_NO_PI;
  must(ioctl(*tap, TUNSETIFF, &request), "make a node's tap device");
  return tap;
}

int indexOfInterface(const char* name) { return static_cast<int>(if_nametoindex(name)); }

NetlinkRequest bringUp(int interface) {
  return {RTM_SETLINK, 0, ifinfomsg{.ifi_index = interface, .ifi_flags = IFF_UP, .ifi_change = IFF_UP}};
}

void addAddress(int netlink, int interface, const IpAddress& address) {
  const ifaddrmsg body{.ifa_family = familyOf(address.version()),
                       .ifa_prefixlen = static_cast<std::uint8_t>(address.bits()),
                       .ifa_flags = IFA_F_NODAD,
                       .ifa_index = static_cast<unsigned>(interface)};
  must(NetlinkRequest(RTM_NEWADDR, NLM_F_CREATE, body).with(IFA_LOCAL, address).ask(netlink),
       "give a node its address");
}

/// Calls `use` with the address and the probe port, as sockets take them.
int atProbePort(const IpAddress& address, const auto& use) {
  if (address.isV4()) {
    const sockaddr_in place{.sin_family = AF_INET, .sin_port = htons(kProbePort), .sin_addr = {htonl(address.asV4())}};
    return static_cast<int>(use(reinterpret_cast<const sockaddr*>(&place), socklen_t{sizeof place}));
  }
  sockaddr_in6 place{.sin6_family = AF_INET6, .sin6_port = htons(kProbePort)};
  std::memcpy(&place.sin6_addr, address.bytes().data(), sizeof place.sin6_addr);
  return static_cast<int>(use(reinterpret_cast<const sockaddr*>(&place), socklen_t{sizeof place}));
}

Descriptor openProbeSocket(const IpAddress& address) {
  Descriptor probes(
      must(socket(familyOf(address.version()), SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), "open a UDP socket"));
  const int yes = 1;  // The kernel may not have finished adding the address.
  must(setsockopt(*probes, IPPROTO_IP, IP_FREEBIND, &yes, sizeof yes), "prepare the socket for probes");
  must(atProbePort(address, [&](const sockaddr* place, socklen_t size) { return bind(*probes, place, size); }),
       "bind the socket for probes");
  return probes;
}

}  // namespace

NodeNetwork buildNetwork(Number number, const IpAddress& address) {
  makeRouter();
  NodeNetwork network{.tap = openTap(), .netlink = openNetlink(), .interfaceIndex = indexOfInterface(kInterface)};
  const int netlink = *network.netlink;
  const Mac mac = macOf(number);
  must(bringUp(indexOfInterface("lo")).ask(netlink), "bring a node's loopback up");
  must(NetlinkRequest(RTM_SETLINK, 0, ifinfomsg{.ifi_index = network.interfaceIndex})
           .with(IFLA_ADDRESS, mac.data(), mac.size())
           .with(IFLA_TXQLEN, &kTapQueue, sizeof kTapQueue)
           .ask(netlink),
       "set up a node's interface");
  must(bringUp(network.interfaceIndex).ask(netlink), "bring a node's interface up");
  addAddress(netlink, indexOfInterface("lo"), address);
  if (address.isV4()) addAddress(netlink, network.interfaceIndex, address);  // IPv4 has no link-local one to speak from

  // When an interface, an address or a next hop goes, IPv4 takes its routes away without a word.
  constexpr unsigned kNextHopGroup = 1U << (RTNLGRP_NEXTHOP - 1U);
  network.routeNews = openNetlink(RTMGRP_LINK | kNextHopGroup |
                                  (address.isV4() ? RTMGRP_IPV4_ROUTE | RTMGRP_IPV4_IFADDR : RTMGRP_IPV6_ROUTE));
  network.probes = openProbeSocket(address);
  return network;
}

int sendProbe(int socket, const IpAddress& destination, std::string_view payload) {
  const auto send = [&](const sockaddr* place, socklen_t size) {
    return sendto(socket, payload.data(), payload.size(), 0, place, size);
  };
  return atProbePort(destination, send) < 0 ? errno : 0;
}

}  // namespace termos::lab
