#pragma once

#include <termos/byte_reader.h>

#include <atomic>
#include <exception>
#include <memory>

#include "core/time.h"
#include "io/input.h"

struct pcap;

namespace termos {

struct RawPacket {
  Time time = 0;
  int linkType = 0;  ///< One of libpcap's DLT_ numbers.
  ByteReader bytes{nullptr, 0};
};

enum class PacketArrival : std::uint8_t { Packet, NothingYet, End, CutShort };

/// libpcap on an Input. It waits for as long as a packet takes.
class PcapReader {
 public:
  /// Once `stop` is set, a pipe counts as ended. Throws Error.
  PcapReader(std::unique_ptr<Input> input, const std::atomic<bool>* stop = nullptr);
  PcapReader(const PcapReader&) = delete;
  PcapReader& operator=(const PcapReader&) = delete;
  ~PcapReader();

  /// The packet's bytes last until the next call. Throws Error.
  PacketArrival next(RawPacket& packet);
  const Input& input() const { return *input_; }

 private:
  static ssize_t readForLibrary(void* reader, char* room, std::size_t size);
  /// Throws Error unless the file just ends too soon.
  PacketArrival failure(std::string_view why) const;

  std::unique_ptr<Input> input_;
  const std::atomic<bool>* stop_;
  pcap* handle_ = nullptr;  ///< Null if even the file's header is cut short.
  int linkType_ = 0;
  std::size_t packets_ = 0;
  std::exception_ptr readError_;
};

/// "IEEE802_15_4", for messages.
std::string linkTypeName(int linkType);

}  // namespace termos
