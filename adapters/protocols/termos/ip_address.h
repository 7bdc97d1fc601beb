#pragma once

#include <termos/byte_reader.h>

#include <arpa/inet.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace termos {

/// An address of IPv4 or IPv6, or else empty.
class IpAddress {
 public:
  enum class Version : std::uint8_t { None, V4, V6 };
  /// In network order. IPv4 has the first four, and the rest are zeros.
  using Bytes = std::array<std::uint8_t, 16>;

  static constexpr std::size_t sizeOf(Version version) {
    return version == Version::V6 ? 16 : version == Version::V4 ? 4 : 0;
  }

  IpAddress() = default;
  static IpAddress v4(std::uint32_t number) {
    IpAddress address;
    address.version_ = Version::V4;
    const std::array<std::uint32_t, 4> words{htonl(number)};
    std::memcpy(address.bytes_.data(), words.data(), sizeof words);
    return address;
  }
  static IpAddress v6(const Bytes& bytes) {
    IpAddress address;
    address.version_ = Version::V6;
    address.bytes_ = bytes;
    return address;
  }
  /// Empty if the bytes run out.
  static IpAddress read(ByteReader& bytes, Version version) {
    const ByteReader part = bytes.take(sizeOf(version));
    IpAddress address;
    if (part.left() == 0) return address;
    address.version_ = version;
    std::memcpy(address.bytes_.data(), part.data(), sizeOf(version));
    return address;
  }
  /// From "10.1.0.7" or "fe80::1".
  static std::optional<IpAddress> parse(std::string_view text);

  explicit operator bool() const { return version_ != Version::None; }
  Version version() const { return version_; }
  bool isV4() const { return version_ == Version::V4; }
  bool isV6() const { return version_ == Version::V6; }
  const Bytes& bytes() const { return bytes_; }
  std::uint32_t asV4() const { return ByteReader(bytes_.data(), 4).u32(); }
  /// 32 or 128.
  unsigned bits() const { return static_cast<unsigned>(sizeOf(version_) * 8); }
  /// As parse() takes it.
  std::string text() const;

  /// 0.0.0.0, ::, or empty.
  bool isUnspecified() const { return bytes_ == Bytes{}; }
  bool isMulticast() const { return isV4() ? bytes_[0] >> 4U == 0xE : bytes_[0] == 0xFF; }
  /// 169.254.0.0/16 or fe80::/10.
  bool isLinkLocal() const {
    return isV4() ? bytes_[0] == 169 && bytes_[1] == 254 : bytes_[0] == 0xFE && bytes_[1] >> 6U == 2;
  }

  bool operator==(const IpAddress& other) const { return version_ == other.version_ && bytes_ == other.bytes_; }
  bool operator!=(const IpAddress& other) const { return !(*this == other); }
  bool operator<(const IpAddress& other) const {
    return version_ != other.version_ ? version_ < other.version_ : bytes_ < other.bytes_;
  }

 private:
  Bytes bytes_{};
  Version version_ = Version::None;
};

/// A network, or with the address's full length a host.
struct IpPrefix {
  IpAddress address;
  unsigned length = 0;

  /// Clears the address's bits beyond the length.
  static IpPrefix of(const IpAddress& address, unsigned length);

  bool isHost() const { return length == address.bits(); }
  /// "10.1.0.0/16"
  std::string text() const { return address.text() + "/" + std::to_string(length); }

  bool operator==(const IpPrefix& other) const { return address == other.address && length == other.length; }
  bool operator<(const IpPrefix& other) const {
    return address != other.address ? address < other.address : length < other.length;
  }
};

}  // namespace termos

template <>
struct std::hash<termos::IpAddress> {
  std::size_t operator()(const termos::IpAddress& address) const noexcept {
    const auto* bytes = reinterpret_cast<const char*>(address.bytes().data());
    return std::hash<std::string_view>()({bytes, termos::IpAddress::sizeOf(address.version())});
  }
};
