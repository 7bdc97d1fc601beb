#include <termos/ip_address.h>

#include <arpa/inet.h>

#include <algorithm>
#include <charconv>

namespace termos {

std::optional<IpAddress> IpAddress::parse(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  IpAddress address;
  address.version_ = text.find(':') == std::string_view::npos ? Version::V4 : Version::V6;
  if (inet_pton(address.isV4() ? AF_INET : AF_INET6, std::string(text).c_str(), address.bytes_.data()) != 1)
    return std::nullopt;
  return address;
}

std::string IpAddress::text() const {
  if (isV4()) {  // in each AODV request, and inet_ntop would take longer than all the rest of it
    std::array<char, INET_ADDRSTRLEN> dotted{};
    char* end = dotted.data();
    for (std::size_t i = 0; i < 4; ++i) {
      end = std::to_chars(end, end + 3, bytes_[i]).ptr;
      *end++ = '.';
    }
    return {dotted.data(), end - 1};
  }
  std::array<char, INET6_ADDRSTRLEN> text{};
  if (isV6()) inet_ntop(AF_INET6, bytes_.data(), text.data(), text.size());
  return text.data();
}

IpPrefix IpPrefix::of(const IpAddress& address, unsigned length) {
  IpAddress::Bytes bytes = address.bytes();
  unsigned left = length;
  for (std::uint8_t& byte : bytes) {
    const unsigned kept = std::min(left, 8U);
    byte &= static_cast<std::uint8_t>(0xFF00U >> kept);
    left -= kept;
  }
  ByteReader reader(bytes.data(), bytes.size());
  return {IpAddress::read(reader, address.version()), length};
}

}  // namespace termos
