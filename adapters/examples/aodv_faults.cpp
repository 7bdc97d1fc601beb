#include <ns3/boolean.h>
#include <ns3/uinteger.h>

#include <algorithm>

#include "routing_faults.h"

namespace termos::examples {
namespace {

// Offsets and codes from RFC 3561, section 5.
constexpr std::size_t kType = 0, kFlags = 1, kHops = 3, kReplyDestination = 4, kReplySequence = 8, kReplyOrigin = 12;
constexpr std::size_t kRequestedSequence = 12, kRequestOriginSequence = 20;
constexpr std::uint8_t kRequest = 1, kReply = 2, kError = 3, kDestinationOnly = 0x10;

bool isHello(const Bytes& bytes) {
  return bytes[kType] == kReply && std::equal(&bytes[kReplyDestination], &bytes[kReplySequence], &bytes[kReplyOrigin]);
}

int repeatRequest(Bytes& bytes) { return bytes[kType] == kRequest && bytes[kHops] > 0 ? 2 : 1; }
int dropOwnReply(Bytes& bytes) { return bytes[kType] == kReply && bytes[kHops] == 0 && !isHello(bytes) ? 0 : 1; }
int dropOthersRequest(Bytes& bytes) { return bytes[kType] == kRequest && bytes[kHops] > 0 ? 0 : 1; }
int dropError(Bytes& bytes) { return bytes[kType] == kError ? 0 : 1; }

template <std::uint8_t Type>
int undoHop(Bytes& bytes) {
  if (bytes[kType] == Type && bytes[kHops] > 0) --bytes[kHops];
  return 1;
}

int zeroHelloSequence(Bytes& bytes) {
  if (isHello(bytes)) std::fill(&bytes[kReplySequence], &bytes[kReplyOrigin], 0);
  return 1;
}

int zeroEverySequence(Bytes& bytes) {
  if (bytes[kType] == kRequest) std::fill_n(&bytes[kRequestOriginSequence], 4, 0);
  if (bytes[kType] == kReply) std::fill_n(&bytes[kReplySequence], 4, 0);
  return 1;
}

/// The node takes any route for fresh enough.
int ignoreRequestedSequence(Bytes& bytes) {
  if (bytes[kType] == kRequest) std::fill_n(&bytes[kRequestedSequence], 4, 0);
  return 1;
}

/// As after a route error, by RFC 3561, 6.11. ns-3 does not raise the number there, so it seldom asks for a fresher
/// route.
int askForNextSequence(Bytes& bytes) {
  if (bytes[kType] == kRequest && bytes[kHops] == 0) ++bytes[kRequestedSequence + 3];
  return 1;
}

int clearDestinationOnly(Bytes& bytes) {
  if (bytes[kType] == kRequest) bytes[kFlags] &= ~kDestinationOnly;
  return 1;
}

}  // namespace

std::vector<Fault> aodvFaults() {
  return {
      {"repeat-rreq", sending(repeatRequest)},
      {"drop-rreq", sending(dropOthersRequest)},
      {"stuck-rreq-hops", sending(undoHop<kRequest>)},
      {"stuck-rrep-hops", sending(undoHop<kReply>)},
      {"mute-destination", sending(dropOwnReply)},
      {"ignore-dst-only",
       [](const NodePtr& node) {
         configure(node, "DestinationOnly", ns3::BooleanValue(true));
         onReceive(node, clearDestinationOnly);
       }},
      {"zero-hello-seq", sending(zeroHelloSequence)},
      {"zero-seq", sending(zeroEverySequence)},
      {"stale-reply",
       [](const NodePtr& node) {
         onSend(node, askForNextSequence);
         onReceive(node, ignoreRequestedSequence);
       }},
      // Each search is one request to the whole network, so the wait after it never grows.
      {"no-backoff",
       [](const NodePtr& node) {
         configure(node, "TtlStart", ns3::UintegerValue(35));
         configure(node, "RreqRetries", ns3::UintegerValue(1));
       }},
      {"no-rreq-limit", setting("RreqRateLimit", ns3::UintegerValue(1000))},
      {"no-rerr", sending(dropError)},
  };
}

}  // namespace termos::examples
