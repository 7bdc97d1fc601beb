#pragma once

#include <functional>

#include "gmp/messages.h"
#include "gmp/settings.h"

namespace termos::gmp {

/// What the protocol needs of the device that it runs on.
class Host {
 public:
  virtual ~Host() = default;

  virtual Point position() = 0;
  virtual void after(Time delay, std::function<void()> action) = 0;
  /// A random time from zero up to `limit`.
  virtual Time jitter(Time limit) = 0;

  /// One hop. Either may be lost.
  virtual void broadcast(const Hello& hello) = 0;
  virtual void transmit(const Packet& packet, NodeId neighbour) = 0;

  /// The instrumentation. Each message is seen once at each end, whatever its hops and repeats.
  virtual void sent(const Message& message, NodeId to, std::uint32_t serial) = 0;
  virtual void delivered(const Message& message, NodeId from, std::uint32_t serial) = 0;
  virtual void installed(const View& view) = 0;
};

}  // namespace termos::gmp
