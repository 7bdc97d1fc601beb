#include "traces/captures/capture_source.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/ending.h"
#include "core/error.h"
#include "io/text.h"
#include "traces/captures/survey.h"
#include "traces/captures/transmissions.h"
#include "traces/mapping/mapping.h"

namespace termos {
namespace {

constexpr std::string_view kNameAddresses =
    R"(say whose the addresses are with --map, in a file with [nodes] and lines such as "10.0.0.1" = "NODE")";

/// Reads the captures twice: first to learn who is who, since an address may be named long before its node sends.
class CaptureSource final : public EventSource {
 public:
  CaptureSource(std::vector<CaptureFile> files, std::vector<std::unique_ptr<Input>> inputs, Symbols& symbols,
                TraceOptions options)
      : files_(std::move(files)),
        symbols_(symbols),
        options_(std::move(options)),
        book_(files_, options_.mapping ? &options_.mapping->nodes : nullptr, symbols),
        frames_(files_, std::move(inputs)),
        survey_(std::in_place, book_, files_.size()) {
    if (++*options_.captureSources == 1) return;
    throw Error(fmt::format(
        "{}: a command's captures are read together, so they need the same --map, and as pipes --format pcap",
        nameOfCaptures(files_)));
  }

  bool next(Batch& batch) override {
    if (error_) std::rethrow_exception(error_);
    try {
      if (!ended_) read();
    } catch (const Error&) {
      if (!batcher_.hasFinished()) throw;
      error_ = std::current_exception();
    }
    if (ended_ && !ending_.cutOff) return batcher_.takeRest(batch);
    batcher_.takeFinished(batch);
    return !ended_ || !batch.events.empty();
  }

  Ending ending() const override { return ending_; }
  std::optional<double> progress() const override { return survey_ ? 0 : frames_.progress(); }

 private:
  void read() {
    const auto deadline = std::chrono::steady_clock::now() + Input::kPatience;
    const bool mayWait = !frames_.progress();
    for (std::size_t count = 1; !ended_ && !batcher_.full(); ++count) {
      const PacketArrival arrival = survey_ ? survey() : convert();
      if (arrival == PacketArrival::NothingYet) return;
      if ((mayWait || count % 1024 == 0) && std::chrono::steady_clock::now() > deadline) return;
    }
  }

  PacketArrival survey() {
    PacketArrival arrival = PacketArrival::End;
    try {
      arrival = frames_.next();
    } catch (const Error&) {
      // The second reading meets it again, after the instants that came before it.
      if (!surveyed_) throw;
    }
    if (arrival == PacketArrival::Packet) survey_->look(frames_.frame());
    surveyed_ = surveyed_ || arrival == PacketArrival::Packet;
    if (arrival != PacketArrival::End) return arrival;
    ofNodes_ = areOfNodes();
    if (!ofNodes_) *options_.sendsOnly = true;
    survey_.reset();
    transmissions_.emplace(book_, symbols_, batcher_, ofNodes_, !frames_.progress());
    frames_.rewind([this](const CapturedFrame& frame) { return transmissions_->isSend(frame); });
    return arrival;
  }

  bool areOfNodes() {
    const CaptureOf told = options_.captureOf;
    const bool likely = files_.size() > 1 || (nodesOfCaptures(files_).front().byNs3 && survey_->firstShowsOneSender());
    if (told == CaptureOf::Network || (told == CaptureOf::Unknown && !likely)) return false;
    const std::optional<std::string> why = survey_->assignOwners(files_);
    if (!why) return true;
    if (told == CaptureOf::Nodes) throw Error(fmt::format("{}; {}", *why, kNameAddresses));
    note(ending_.warnings,
         fmt::format("{}, so all were taken for captures of the whole network; {}", *why, kNameAddresses));
    return false;
  }

  PacketArrival convert() {
    const PacketArrival arrival = frames_.next();
    if (arrival == PacketArrival::NothingYet) return arrival;
    if (arrival == PacketArrival::Packet) {
      reached_ = frames_.frame().time;
      transmissions_->take(frames_.frame());
      if (batcher_.eventsInInstant() <= options_.limits.instantEvents) return arrival;
      throw Error(fmt::format("{}: more than {} at time {}; --max-instant-events raises the limit",
                              nameOfCaptures(files_), counted(options_.limits.instantEvents, "event"),
                              formatSeconds(reached_)));
    }
    ended_ = true;
    // Frames that give no event still show that time has passed.
    if (reached_ > batcher_.time() && batcher_.time() != kBeforeAll) batcher_.add({.time = reached_});
    if (arrival == PacketArrival::CutShort) {
      ending_.cutOff = true;
      ending_.doubts.emplace_back(remark::TraceFlaw{nameOfCaptures({&files_[frames_.frame().file], 1}),
                                                    "the capture is cut short; is it still being written?"});
    }
    remarkOnFlaws(transmissions_->flaws());
    return arrival;
  }

  void remarkOnFlaws(const CaptureFlaws& flaws) {
    const auto warnOf = [&](std::size_t count, std::string_view noun, std::string_view what) {
      if (count > 0) note(ending_.warnings, fmt::format("{} {}", counted(count, noun), what));
    };
    if (!ofNodes_) note(ending_.warnings, kSendsOnlyWarning);
    warnOf(flaws.otherFrames, "frame",
           "held no IP and gave no event; a mapping reads other protocols through tshark, as --map cam does");
    warnOf(flaws.encryptedFrames, "frame", "gave no event for being encrypted");
    warnOf(frames_.lateFrames(), "frame", "stood after later ones, and took their time");
    warnOf(flaws.unsentReceives, "receive",
           "had no send in the transmitter's capture; did that begin later, or drop packets?");
    if (!flaws.uncaptured.empty()) {
      note(ending_.warnings,
           fmt::format("no capture shows the sends of {}, such as {}", counted(flaws.uncaptured.size(), "transmitter"),
                       printable(formatNodeId(symbols_.node(*flaws.uncaptured.begin())))));
    }
    if (flaws.partialMessages > 0) {
      note(ending_.doubts, fmt::format("{} of a routing protocol became `data`, for being fragmented or captured in "
                                       "part (tcpdump -s 0 keeps all)",
                                       counted(flaws.partialMessages, "packet")));
    }
    if (flaws.earlyReceives > 0) {
      const std::string& file = files_[flaws.earliestFile].path;
      note(ending_.doubts,
           fmt::format("{0} seemed to arrive before being sent, by up to {1} s at {2}, so the clocks differ; --shift "
                       "{2}={1} moves that one",
                       counted(flaws.earlyReceives, "packet"), formatSeconds(static_cast<Time>(flaws.earliest)), file));
    }
    if (flaws.unaddressed) {
      note(ending_.doubts,
           fmt::format(
               "{} shows no frame of its own, so it is not known which unicasts were for it; {}, with its link address",
               files_[*flaws.unaddressed].path, kNameAddresses));
    }
  }

  void note(std::vector<InputRemark>& remarks, std::string_view what) const {
    remarks.emplace_back(remark::TraceFlaw{nameOfCaptures(files_), std::string(what)});
  }

  std::vector<CaptureFile> files_;
  Symbols& symbols_;
  TraceOptions options_;
  AddressBook book_;
  FrameMerge frames_;
  InstantBatcher batcher_;
  std::optional<CaptureSurvey> survey_;                 ///< During the first reading.
  std::optional<CapturedTransmissions> transmissions_;  ///< During the second.
  bool surveyed_ = false;
  bool ofNodes_ = false;
  bool ended_ = false;
  Time reached_ = kBeforeAll;
  Ending ending_;
  std::exception_ptr error_;
};

}  // namespace

std::unique_ptr<EventSource> readCaptures(std::vector<CaptureFile> files, Symbols& symbols,
                                          const TraceOptions& options) {
  std::vector<std::unique_ptr<Input>> inputs;
  for (const CaptureFile& file : files) inputs.push_back(std::make_unique<Input>(file.path));
  return std::make_unique<CaptureSource>(std::move(files), std::move(inputs), symbols, options);
}

std::unique_ptr<EventSource> readCapture(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options) {
  std::vector<CaptureFile> files = {{input->name() == "standard input" ? "-" : input->name()}};
  std::vector<std::unique_ptr<Input>> inputs;
  inputs.push_back(std::move(input));
  return std::make_unique<CaptureSource>(std::move(files), std::move(inputs), symbols, options);
}

}  // namespace termos
