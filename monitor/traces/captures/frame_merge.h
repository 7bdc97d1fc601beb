#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "traces/captures/link_layers.h"
#include "traces/captures/packet_stream.h"
#include "traces/trace_options.h"

namespace termos {

struct CapturedFrame {
  std::size_t file = 0;
  Time time = 0;  ///< Shifted.
  LinkFrame link;
};

/// The frames of several captures, in order of time.
class FrameMerge {
 public:
  using Preference = std::function<bool(const CapturedFrame&)>;

  /// There is an input for each file. Throws Error.
  FrameMerge(std::vector<CaptureFile> files, std::vector<std::unique_ptr<Input>> inputs);

  /// With Packet, frame() is the next. With CutShort, frame().file has ended so, and the others go on. Throws Error.
  PacketArrival next();
  const CapturedFrame& frame() const { return lanes_[current_].head; }

  /// Once only. Among frames of one time, the preferred then come first.
  void rewind(Preference isPreferred);

  std::optional<double> progress() const;
  /// So many frames stood more than a millisecond after later ones in their file, and were given the time of those.
  std::size_t lateFrames() const { return late_; }

 private:
  struct Lane {
    std::unique_ptr<PacketStream> packets;
    CapturedFrame head;
    std::size_t count = 0;
  };
  struct Turn {
    Time time = 0;
    bool waits = false;
    int hops = 0;  ///< A router may pass a packet on in the instant in which it came.
    std::size_t lane = 0;

    friend auto operator<=>(const Turn&, const Turn&) = default;
  };

  PacketArrival advance(std::size_t index);
  void restart();

  std::vector<CaptureFile> files_;
  std::vector<Lane> lanes_;
  std::vector<std::size_t> headless_;  ///< The lanes that are to be read next.
  std::vector<Turn> turns_;            ///< A heap of the others that have not ended.
  std::size_t current_ = 0;
  Preference isPreferred_;
  std::size_t late_ = 0;
};

}  // namespace termos
