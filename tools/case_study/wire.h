#pragma once

// The protocol's datagrams, and how they and its messages are named in events.

#include <optional>
#include <variant>

#include "gmp/messages.h"
#include "network.h"

namespace termos::gmp {

inline constexpr std::uint16_t kPort = 4747;

using Frame = std::variant<Hello, Packet>;

examples::ByteWriter encode(const Hello& hello);
examples::ByteWriter encode(const Packet& packet);
std::optional<Frame> decode(ByteReader bytes);

/// A Decoder: `hello`, and `hop` or `ack` for each hop of a Packet.
void publishDatagram(Datagram& datagram);

std::string_view nameOf(Kind kind);
client::FieldList fieldsOf(const View& view);
client::FieldList fieldsOf(const Message& message, NodeId from, NodeId to);

}  // namespace termos::gmp
