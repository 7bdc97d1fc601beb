#include "lab/addresses.h"

#include <fmt/format.h>

namespace termos::lab {
namespace {

std::uint8_t highByte(Number number) { return static_cast<std::uint8_t>(number >> 8U); }
std::uint8_t lowByte(Number number) { return static_cast<std::uint8_t>(number); }
Number numberOfBytes(Number high, Number low) { return high << 8U | low; }

}  // namespace

Mac macOf(Number number) { return {2, 0, 0, 0, highByte(number), lowByte(number)}; }

std::string macText(const Mac& mac) { return fmt::format("{:02x}", fmt::join(mac, ":")); }

IpAddress addressOf(Number number, IpAddress::Version version) {
  if (version == IpAddress::Version::V4) return IpAddress::v4(10U << 24U | number);
  return IpAddress::v6({0xFD, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, highByte(number), lowByte(number)});
}

IpAddress linkLocalOf(Number number) {
  return IpAddress::v6({0xFE, 0x80, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFE, 0, highByte(number), lowByte(number)});
}

Number numberIn(const Mac& mac) {
  const Number number = numberOfBytes(mac[4], mac[5]);
  return mac == macOf(number) ? number : 0;
}

Number numberIn(const IpAddress& address) {
  const std::size_t size = IpAddress::sizeOf(address.version());
  if (size == 0) return 0;
  const Number number = numberOfBytes(address.bytes()[size - 2], address.bytes()[size - 1]);
  return address == addressOf(number, address.version()) || address == linkLocalOf(number) ? number : 0;
}

}  // namespace termos::lab
