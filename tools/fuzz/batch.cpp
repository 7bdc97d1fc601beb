// The frames of a live source that has joined, each after a marker.

#include <absl/strings/str_split.h>

#include "harness.h"
#include "recording/encoder.h"
#include "stream/hub.h"
#include "support/sample_stream.h"

namespace termos::fuzz {
namespace {

constexpr std::string_view kMarker = "--frame--";

std::string helloFrame() {
  flatbuffers::FlatBufferBuilder out;
  return std::string(wire::finishFrame(out, wire::CreateHello(out, wire::kProtocolVersion, out.CreateString("s"), 1)));
}

class Frames final : public EventSource {
 public:
  Frames(std::string_view bytes, Symbols& symbols)
      : frames_(absl::StrSplit(absl::string_view(bytes.data(), bytes.size()), std::string(kMarker))),
        hub_(options_, symbols, [](const std::string&, std::string_view) { return true; }) {
    frames_.insert(frames_.begin(), helloFrame());
  }

  bool next(Batch& batch) override {
    while (!hub_.take(batch)) {
      if (hub_.finished() || next_ == frames_.size()) return false;
      hub_.receive("connection", frames_[next_++]);
      hub_.advance(std::chrono::milliseconds(1), true);
    }
    return true;
  }
  Ending ending() const override { return hub_.ending(); }

 private:
  std::vector<std::string> frames_;
  std::size_t next_ = 0;
  LiveOptions options_;
  Hub hub_;
};

}  // namespace

void tryInput(std::string_view bytes) {
  Symbols symbols;
  Frames frames(bytes, symbols);
  monitor(sampleScenarios(), frames, symbols);
}

std::vector<std::string> seeds() {
  std::vector<std::string> streams(20);
  for (unsigned seed = 0; seed < streams.size(); ++seed) {
    Symbols symbols;
    const testing::SampleStream stream(symbols, seed, 16);
    Encoder encoder(symbols);
    for (std::size_t sequence = 1; sequence <= 2; ++sequence) {
      for (const Event& event : std::span(stream.events).subspan(8 * (sequence - 1), 8)) encoder.add(event);
      flatbuffers::FlatBufferBuilder out;
      streams[seed] += kMarker;
      streams[seed] += wire::finishFrame(out, wire::CreateData(out, sequence, encoder.finish(out), sequence == 2));
    }
    streams[seed].erase(0, kMarker.size());
  }
  return streams;
}

}  // namespace termos::fuzz
