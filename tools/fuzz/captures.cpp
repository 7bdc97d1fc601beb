// Packet captures: as one of a whole network or, divided at a mark, as one for each node.

#include <sys/mman.h>
#include <unistd.h>

#include "harness.h"
#include "support/frames.h"
#include "traces/captures/capture_source.h"

namespace termos::fuzz {
namespace {

constexpr std::string_view kNextFile = "NEXT";

/// The path of a second file in memory.
std::string otherFileWith(std::string_view bytes) {
  static const int kFile = memfd_create("other", 0);
  if (ftruncate(kFile, 0) != 0 || pwrite(kFile, bytes.data(), bytes.size(), 0) < 0) std::abort();
  return "/proc/self/fd/" + std::to_string(kFile);
}

}  // namespace

void tryInput(std::string_view bytes) {
  const std::size_t mark = bytes.find(kNextFile);
  std::vector<CaptureFile> files = {{fileWith(bytes.substr(0, mark))}};
  if (mark != std::string_view::npos) files.push_back({otherFileWith(bytes.substr(mark + kNextFile.size()))});
  Symbols symbols;
  monitor(sampleScenarios(), *readCaptures(files, symbols, {}), symbols);
}

std::vector<std::string> seeds() {
  using namespace testing::frames;
  std::vector<std::string> all;
  for (const LinkType type : {kEthernet, kRawIp, kWifi, kCooked, kCooked2, kRadiotap}) {
    const auto wrap = [&](bool in, unsigned from, unsigned to, const Bytes& packet) {
      if (type == kEthernet || type == kRawIp) return type == kRawIp ? packet : ethernet(from, to, packet);
      if (type == kCooked || type == kCooked2)
        return type == kCooked ? cooked(in ? 0 : 4, from, packet) : cooked2(in ? 0 : 4, from, 2, packet);
      return type == kWifi ? wifi(from, to, 1, false, packet) : radiotap(in, wifi(from, to, 1, false, packet));
    };
    const auto seenBy = [&](unsigned host) {
      const auto time = [&](unsigned sent, unsigned from) { return sent + (from == host ? 0 : 50); };
      return capture(
          type, {{time(100, 1), wrap(host != 1, 1, kAll, request(1, 1, 2, 0))},
                 {time(200, 2), wrap(host != 2, 2, 1, ip(2, 1, udp(9, "data")))},
                 {time(300, 2),
                  wrap(host != 2, 2, kAll, ip6(2, kAll, udp(6696, big(0x2A020008, 4) + big(0x0406000000010190, 8))))}});
    };
    all.push_back(seenBy(1));
    all.push_back(seenBy(1) + std::string(kNextFile) + seenBy(2));
  }
  return all;
}

}  // namespace termos::fuzz
