#include "traces/captures/pcap_reader.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <pcap/pcap.h>
#include <stdio_ext.h>

#include <array>

#include "core/error.h"
#include "io/text.h"

namespace termos {
namespace {

/// libpcap is loaded when the first capture is read. Linking it would make every command load D-Bus, systemd's library
/// and more, which only its live capturing needs.
struct PcapLibrary {
  static const PcapLibrary& loaded() {
    static const PcapLibrary kLibrary;
    return kLibrary;
  }

  template <typename Function>
  Function* find(const char* name) const {
    void* function = library != nullptr ? dlsym(library, name) : nullptr;
    if (function == nullptr)
      throw Error("reading a capture needs " TERMOS_PCAP_LIBRARY ", which cannot be loaded; install libpcap");
    return reinterpret_cast<Function*>(function);
  }

  void* library = dlopen(TERMOS_PCAP_LIBRARY, RTLD_LAZY);
  decltype(&pcap_fopen_offline_with_tstamp_precision) open =
      find<decltype(pcap_fopen_offline_with_tstamp_precision)>("pcap_fopen_offline_with_tstamp_precision");
  decltype(&pcap_next_ex) next = find<decltype(pcap_next_ex)>("pcap_next_ex");
  decltype(&pcap_datalink) linkType = find<decltype(pcap_datalink)>("pcap_datalink");
  decltype(&pcap_datalink_val_to_name) linkName =
      find<decltype(pcap_datalink_val_to_name)>("pcap_datalink_val_to_name");
  decltype(&pcap_geterr) error = find<decltype(pcap_geterr)>("pcap_geterr");
  decltype(&pcap_close) close = find<decltype(pcap_close)>("pcap_close");
};

}  // namespace

PcapReader::PcapReader(std::unique_ptr<Input> input, const std::atomic<bool>* stop)
    : input_(std::move(input)), stop_(stop) {
  const PcapLibrary& library = PcapLibrary::loaded();
  FILE* file = fopencookie(this, "r", {.read = readForLibrary});
  if (file == nullptr) throw std::bad_alloc();
  __fsetlocking(file, FSETLOCKING_BYCALLER);
  std::array<char, PCAP_ERRBUF_SIZE> why{};
  handle_ = library.open(file, PCAP_TSTAMP_PRECISION_NANO, why.data());
  if (handle_ != nullptr) {
    linkType_ = library.linkType(handle_);
    return;
  }
  std::fclose(file);
  failure(why.data());
}

PcapReader::~PcapReader() {
  if (handle_ != nullptr) PcapLibrary::loaded().close(handle_);
}

PacketArrival PcapReader::next(RawPacket& packet) {
  if (handle_ == nullptr) return PacketArrival::CutShort;
  const PcapLibrary& library = PcapLibrary::loaded();
  pcap_pkthdr* header = nullptr;
  const u_char* bytes = nullptr;
  const int result = library.next(handle_, &header, &bytes);
  if (result == PCAP_ERROR_BREAK && !readError_) return PacketArrival::End;
  ++packets_;
  if (result != 1) return failure(library.error(handle_));
  constexpr std::int64_t kLastSecond = kAfterAll / kSecond - 10;
  if (header->ts.tv_sec > kLastSecond || header->ts.tv_sec < -kLastSecond || header->ts.tv_usec > 10 * kSecond ||
      header->ts.tv_usec < 0) {
    return failure("its time is out of range");
  }
  packet = {header->ts.tv_sec * kSecond + header->ts.tv_usec, linkType_, {bytes, header->caplen}};
  return PacketArrival::Packet;
}

/// Exceptions must not pass through the C library.
ssize_t PcapReader::readForLibrary(void* reader, char* room, std::size_t size) {
  auto& self = *static_cast<PcapReader*>(reader);
  try {
    Input& input = *self.input_;
    if (self.readError_) return -1;
    while (input.bytes().empty() && input.read(Input::kPatience) != Input::Arrival::End) {
      if (self.stop_ != nullptr && *self.stop_) break;
    }
    const std::size_t count = input.bytes().copy(room, size);
    input.consume(count);
    return static_cast<ssize_t>(count);
  } catch (...) {
    self.readError_ = std::current_exception();
    return -1;
  }
}

PacketArrival PcapReader::failure(std::string_view why) const {
  if (readError_) std::rethrow_exception(readError_);
  if (why.starts_with("truncated")) return PacketArrival::CutShort;
  const bool mixed = why.starts_with("an interface has");
  throw Error(fmt::format("{}: {}{}{}", input_->name(), packets_ > 0 ? fmt::format("packet {}: ", packets_) : "",
                          printable(why),
                          mixed ? "; libpcap reads one kind of interface in a file, so split it with tshark -Y "
                                  "frame.interface_id==N -F pcap -w FILE"
                                : ""));
}

std::string linkTypeName(int linkType) {
  const char* name = PcapLibrary::loaded().linkName(linkType);
  return name != nullptr ? name : std::to_string(linkType);
}

}  // namespace termos
