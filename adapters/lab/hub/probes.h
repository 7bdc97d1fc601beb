#pragma once

#include <termos/byte_reader.h>

#include <cstdint>
#include <optional>

#include "lab/hub/network.h"

namespace termos::lab {

/// What a probe's payload begins with.
struct Probe {
  Number source = 0;
  std::int64_t uid = 0;
};

std::optional<Probe> readProbe(ByteReader payload);

/// Traffic that tests the routes: UDP datagrams from node to node, which the nodes' own kernels forward.
class ProbeTraffic {
 public:
  /// Does nothing unless the settings ask for probes.
  ProbeTraffic(Workshop& workshop, Network& network);

  void arrive(Number destination, std::span<const std::uint8_t> payload);

 private:
  void beginRound(Time time);
  void offer(Number source, Number destination);
  void publish(Number node, std::string_view action, const Probe& probe, Number destination, std::size_t size,
               Value reason = {});

  Workshop& workshop_;
  Network& network_;
  std::int64_t offered_ = 0;
};

}  // namespace termos::lab
