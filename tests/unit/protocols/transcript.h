#pragma once

#include <termos/decoding.h>

#include <sstream>
#include <string>
#include <vector>

namespace termos::testing {

using Bytes = std::vector<std::uint8_t>;
using Lines = std::vector<std::string>;

/// Spaces are skipped.
inline Bytes fromHex(std::string_view text) {
  Bytes bytes;
  std::string digits;
  for (const char c : text) {
    if (c != ' ') digits += c;
  }
  for (std::size_t i = 0; i < digits.size(); i += 2) bytes.push_back(std::stoi(digits.substr(i, 2), nullptr, 16));
  return bytes;
}

inline ByteReader readerOf(const Bytes& bytes) { return {bytes.data(), bytes.size()}; }

inline IpAddress address(std::string_view text) { return IpAddress::parse(text).value(); }

/// Writes each message as "name field=value …". The one node that it knows is "seven", at 10.0.0.7 and fe80::7.
class MessageLines final : public IpDatagram {
 public:
  using IpDatagram::IpDatagram;

  client::Node ownerOf(const IpAddress& at) override {
    return at == address("10.0.0.7") || at == address("fe80::7") ? "seven" : client::Node();
  }

  void message(std::string_view name, client::Fields fields) override {
    std::ostringstream line;
    line << name;
    for (const auto& [field, value] : fields) {
      if (value.kind() != client::Value::Kind::Missing) write(line << ' ' << field << '=', value);
    }
    lines.push_back(line.str());
  }

  Lines lines;

 private:
  static void write(std::ostream& out, const client::Value& value) {
    using Kind = client::Value::Kind;
    if (value.kind() == Kind::Text) out << value.asText();
    if (value.kind() == Kind::Real) out << value.asReal();
    if (value.kind() == Kind::Integer || value.kind() == Kind::Boolean) out << value.asInteger();
    if (value.kind() != Kind::Set) return;
    for (std::size_t i = 0; i < value.memberCount(); ++i) write(out << (i > 0 ? "," : ""), value.member(i));
  }
};

inline Lines decoded(const Decoder& decoder, const Bytes& payload, std::string_view from = "fe80::1",
                     std::string_view to = "ff02::1:6") {
  MessageLines datagram({address(from), address(to)}, readerOf(payload));
  decoder(datagram);
  return datagram.lines;
}

}  // namespace termos::testing
