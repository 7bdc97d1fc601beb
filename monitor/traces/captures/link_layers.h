#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <string>

#include "traces/captures/pcap_reader.h"

namespace termos {

/// A link address of 48 bits, or None.
enum class Mac : std::uint64_t { None = 0 };

Mac readMac(ByteReader& bytes);
/// "02:00:00:00:00:0a", in either case of letters.
std::optional<Mac> parseMac(std::string_view text);
std::string macText(Mac mac);

/// What the link layer says of a packet.
struct LinkFrame {
  enum class Holds : std::uint8_t {
    Nothing,  ///< An acknowledgement, a beacon or the like.
    Ip,
    Arp,
    Other,
    Encrypted,
  };
  enum class Way : std::uint8_t { Unknown, Out, In, Overheard };

  Holds holds = Holds::Nothing;
  Way way = Way::Unknown;
  Mac transmitter = Mac::None;
  Mac source = Mac::None;    ///< Not the transmitter, if that is an access point or a mesh's relay.
  Mac receiver = Mac::None;  ///< None for a group.
  bool toGroup = false;
  bool isWifi = false;
  bool isCooked = false;  ///< Such a capture may show one frame at several interfaces.
  bool isRetry = false;
  bool isAggregate = false;  ///< Its payload is several packets.
  std::uint16_t sequence = 0;
  std::uint32_t interface = 0;  ///< If the capture names one.
  ByteReader payload{nullptr, 0};
};

bool isKnownLinkType(int linkType);

/// One that is malformed holds nothing.
LinkFrame readLinkFrame(const RawPacket& packet);

/// Calls `visit` with the frame or, of an aggregate, with each part.
void forEachPart(const LinkFrame& frame, absl::FunctionRef<void(const LinkFrame&)> visit);

}  // namespace termos
