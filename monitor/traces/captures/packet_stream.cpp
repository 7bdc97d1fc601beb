#include "traces/captures/packet_stream.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

namespace termos {
namespace {

class FilePackets final : public PacketStream {
 public:
  explicit FilePackets(std::unique_ptr<Input> input) : reader_(std::make_unique<PcapReader>(std::move(input))) {}

  PacketArrival next(RawPacket& packet) override { return reader_->next(packet); }
  void rewind() override { reader_ = std::make_unique<PcapReader>(std::make_unique<Input>(reader_->input().name())); }
  std::optional<double> progress() const override { return reader_->input().progress(); }

 private:
  std::unique_ptr<PcapReader> reader_;
};

/// libpcap cannot give up in the middle of a packet and go on later, so it waits on a thread of its own.
class PipePackets final : public PacketStream {
 public:
  explicit PipePackets(std::unique_ptr<Input> input)
      : thread_([this, input = std::move(input)]() mutable { readAll(std::move(input)); }) {}

  ~PipePackets() override {
    {
      const std::lock_guard lock(mutex_);
      stop_ = true;
    }
    changed_.notify_all();
  }

  PacketArrival next(RawPacket& packet) override {
    constexpr std::size_t kFirstLook = 32 << 20;
    if (rewound_ && next_ > 0) {
      taken_.pop_front();
      next_ = 0;
    }
    const bool lookedEnough =
        lookedAt_ > kFirstLook || (lookedAt_ > 0 && Clock::now() > firstPacket_ + std::chrono::seconds(1));
    if (!rewound_ && next_ == taken_.size() && lookedEnough) return PacketArrival::End;
    if (next_ == taken_.size()) {
      if (const PacketArrival arrival = takeArrived(); arrival != PacketArrival::Packet) return arrival;
    }
    const Kept& kept = taken_[next_++];
    if (lookedAt_ == 0) firstPacket_ = Clock::now();
    lookedAt_ += kept.weight();
    packet = {kept.time, kept.linkType, {kept.bytes.data(), kept.bytes.size()}};
    return PacketArrival::Packet;
  }

  void rewind() override {
    rewound_ = true;
    next_ = 0;
  }

  std::optional<double> progress() const override { return std::nullopt; }

 private:
  using Clock = std::chrono::steady_clock;

  struct Kept {
    Time time = 0;
    int linkType = 0;
    std::vector<std::uint8_t> bytes;

    std::size_t weight() const { return sizeof(Kept) + bytes.size(); }
  };

  PacketArrival takeArrived() {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, Input::kPatience, [&] { return !arrived_.empty() || end_ != PacketArrival::NothingYet; });
    if (arrived_.empty() && error_) std::rethrow_exception(error_);
    if (arrived_.empty()) return end_;
    std::ranges::move(arrived_, std::back_inserter(taken_));
    arrived_.clear();
    arrivedBytes_ = 0;
    changed_.notify_all();
    return PacketArrival::Packet;
  }

  void readAll(std::unique_ptr<Input> input) {
    constexpr std::size_t kMostAhead = 1 << 20;
    PacketArrival arrival = PacketArrival::End;
    std::exception_ptr error;
    try {
      PcapReader reader(std::move(input), &stop_);
      for (RawPacket packet; !stop_ && (arrival = reader.next(packet)) == PacketArrival::Packet;) {
        Kept kept{packet.time, packet.linkType, {packet.bytes.data(), packet.bytes.data() + packet.bytes.left()}};
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return stop_ || arrivedBytes_ < kMostAhead; });
        arrivedBytes_ += kept.weight();
        arrived_.push_back(std::move(kept));
        if (arrived_.size() == 1) changed_.notify_all();
      }
    } catch (...) {
      error = std::current_exception();
    }
    const std::lock_guard lock(mutex_);
    end_ = arrival == PacketArrival::CutShort ? arrival : PacketArrival::End;
    error_ = error;
    changed_.notify_all();
  }

  std::deque<Kept> taken_;
  std::size_t next_ = 0;  ///< In taken_.
  bool rewound_ = false;
  std::size_t lookedAt_ = 0;
  Clock::time_point firstPacket_;

  std::mutex mutex_;  ///< For the rest.
  std::condition_variable changed_;
  std::vector<Kept> arrived_;
  std::size_t arrivedBytes_ = 0;
  PacketArrival end_ = PacketArrival::NothingYet;
  std::exception_ptr error_;
  std::atomic<bool> stop_ = false;
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<PacketStream> openPackets(std::unique_ptr<Input> input) {
  if (input->isNamedFile()) return std::make_unique<FilePackets>(std::move(input));
  return std::make_unique<PipePackets>(std::move(input));
}

}  // namespace termos
