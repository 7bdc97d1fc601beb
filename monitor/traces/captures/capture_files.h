#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "traces/trace_options.h"

namespace termos {

inline constexpr std::string_view kSendsOnlyWarning =
    "each frame was taken as a send by its transmitter, so rules on receives went untested; they need a capture for "
    "each node";

/// Whether it can be read only once.
bool isPipe(const std::string& path);

/// By the first bytes of pcap or pcapng.
bool looksLikeCapture(std::string_view head, const TraceOptions& options);

/// Whose a capture is, if it is one node's.
struct CaptureOwner {
  std::string node;
  std::int64_t place = 0;  ///< The number of ns-3's device or IP interface.
  bool byNs3 = false;
  bool atIpLayer = false;  ///< From EnablePcapIpv4 or EnablePcapIpv6.
};

/// By ns-3's names, PREFIX-NODE-DEVICE.pcap and PREFIX-nNODE-iINTERFACE.pcap, if all have one. Otherwise by their
/// stems.
std::vector<CaptureOwner> nodesOfCaptures(std::span<const CaptureFile> files);

/// For messages: "a.pcap", or "a.pcap and 4 more".
std::string nameOfCaptures(std::span<const CaptureFile> files);

/// Throws Error if the sum is no time.
Time shifted(Time time, Duration shift);

}  // namespace termos
