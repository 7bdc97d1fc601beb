#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/event.h"
#include "traces/parsing/words.h"

namespace termos {

/// What a line of an ns-2 wireless trace says of a packet, in the old format or the new. It points into the line.
struct PacketLine {
  enum class Operation : std::uint8_t { Send, Receive, Drop };

  struct Aodv {
    std::string_view kind;  ///< REQUEST, REPLY, ERROR or HELLO.
    std::int64_t hops = 0;
    std::int64_t destination = 0;
    std::int64_t destinationSequence = 0;
    // Of a request only.
    std::int64_t id = 0;
    std::int64_t origin = 0;
    std::int64_t originSequence = 0;
  };

  static constexpr std::int64_t kBroadcast = -1;

  Operation operation = Operation::Send;
  Time time = 0;
  std::int64_t node = 0;
  std::optional<Position> position;
  std::string_view layer;   ///< AGT, RTR, IFQ, MAC, …
  std::string_view reason;  ///< Of a drop.

  bool framed = false;  ///< It has been through a MAC, so the next two mean something.
  std::int64_t macSource = 0;
  std::int64_t macDestination = 0;

  bool hasIp = false;  ///< Else it is ARP, a MAC's own frame or a line of the PHY, and nothing below is set.
  std::string_view type;
  std::int64_t uid = 0;
  std::int64_t source = 0;
  std::int64_t destination = 0;
  std::int64_t port = 0;  ///< At the destination.
  std::int64_t ttl = 0;
  std::int64_t nextHop = 0;  ///< Negative if there is none.
  /// The old format writes 0 both for node 0 and for none.
  bool nextHopUnsure = false;
  std::optional<Aodv> aodv;
};

class PacketLineParser {
 public:
  /// Whether the words are those of a wireless packet's line.
  static bool recognises(const Texts& words);
  /// An operation and a time, as also in a line that is cut short or in another of ns-2's formats.
  static bool beginsLikePacket(const Texts& words);

  /// Empty for any other line. Throws Error without the place.
  std::optional<PacketLine> parse(std::string_view line);

 private:
  void parseOld(std::string_view line, PacketLine& packet);
  void parseOldIp(std::string_view text, PacketLine& packet);
  void parseNew(PacketLine& packet) const;
  std::string_view word(std::size_t place) const { return place < words_.size() ? words_[place] : std::string_view(); }
  std::string_view tagged(std::string_view tag) const;

  Texts words_;
};

}  // namespace termos
