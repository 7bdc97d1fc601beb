#pragma once

#include <termos/datagram.h>

#include <string>

namespace termos {

inline constexpr std::uint8_t kUdpProtocol = 17;

/// "10.1.0.7"
inline std::string dotted(std::uint32_t address) {
  std::string text = std::to_string(address >> 24U);
  for (const unsigned shift : {16U, 8U, 0U}) text.append(".").append(std::to_string(address >> shift & 0xFFU));
  return text;
}

/// What events need of an IPv4 header.
struct IpHeader {
  std::uint32_t source = 0;
  std::uint32_t destination = 0;
  std::uint16_t identification = 0;
  std::uint8_t protocol = 0;
  std::uint8_t ttl = 0;
  bool isFirstFragment = true;
  bool isLastFragment = true;
};

/// Leaves `bytes` at the payload. It is several times quicker than ns-3's own Ipv4Header.
inline IpHeader readIpHeader(ByteReader& bytes) {
  const std::size_t size = (bytes.u8() & 0xFU) * std::size_t{4};
  ByteReader fields = bytes.take(size - 1);
  IpHeader header;
  fields.skip(3);
  header.identification = fields.u16();
  const unsigned fragment = fields.u16();
  header.isFirstFragment = (fragment & 0x1FFFU) == 0;
  header.isLastFragment = (fragment & 0x2000U) == 0;
  header.ttl = fields.u8();
  header.protocol = fields.u8();
  fields.skip(2);
  header.source = fields.u32();
  header.destination = fields.u32();
  return header;
}

}  // namespace termos
