#pragma once

// Every address of a node follows from its number, so the lab can tell whose an address is without a table.

#include <termos/ip_address.h>

#include <array>
#include <cstdint>
#include <string>

namespace termos::lab {

/// From 1 to kLastNumber. 0 stands for no node.
using Number = unsigned;
inline constexpr Number kLastNumber = 65534;

using Mac = std::array<std::uint8_t, 6>;

inline constexpr const char* kInterface = "mesh0";

/// 02:00:00:00:00:07
Mac macOf(Number number);
std::string macText(const Mac& mac);
/// fd00::7 or 10.0.0.7
IpAddress addressOf(Number number, IpAddress::Version version);
/// fe80::ff:fe00:7, which the kernel makes of the MAC address.
IpAddress linkLocalOf(Number number);

/// The number of the node that would have it, or 0.
Number numberIn(const Mac& mac);
Number numberIn(const IpAddress& address);

}  // namespace termos::lab
