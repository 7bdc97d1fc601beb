#include "recording/reader.h"

#include <events_generated.h>
#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/error.h"
#include "recording/mcap_order.h"
#include "recording/run_message.h"
#include "state/full_state.h"
#include "stream/decoder.h"
#include "wire/verifier.h"

namespace termos {

using mcap::Channel;
using mcap::Flaw;

class RecordingReader::Implementation {
 public:
  template <typename... Input>
  Implementation(Symbols& symbols, const StreamLimits& limits, Input&&... input)
      : file(std::forward<Input>(input)..., limits.chunkBytes),
        messages_(file, limits.chunkBytes),
        symbols_(symbols),
        limits_(limits),
        decoder_(std::in_place, symbols, limits) {
    try {
      readSetup();
    } catch (const Flaw& flaw) {
      file.refuseIfForeign();
      throw Error(fmt::format("{}: the recording {} before its first event", file.name(), flaw.what()));
    }
  }

  bool next(Batch& batch) {
    batch.clear();
    if (afterSeek_) {
      batch = *std::exchange(afterSeek_, std::nullopt);
      return true;
    }
    try {
      if (!ended_ && readInstants(batch)) return true;
    } catch (const Flaw& flaw) {
      flaw_ = flaw;
      if (flaw.kind == Flaw::Kind::Unsure) result.reset();
    } catch (const BadMessage& error) {
      flaw_.emplace(Flaw::Kind::Damaged, fmt::format("cannot be read on ({})", error.what()));
      result.reset();
    }
    ended_ = true;
    batch.clear();
    batch.promise = promise_;
    return false;
  }

  Ending ending() const {
    if (!ended_) return {};
    Ending ending{.cutOff = !result || result->ending.cutOff};
    if (result) {
      ending.doubts.assign(result->ending.doubts.begin(), result->ending.doubts.end());
      ending.warnings.assign(result->ending.warnings.begin(), result->ending.warnings.end());
      if (!flaw_) return ending;
    }
    remark::RecordingFlaw flaw{.file = file.name(), .eventsAreWhole = result.has_value()};
    if (flaw_) flaw.damage = flaw_->what();
    if (promise_ != kBeforeAll) flaw.readUpTo = promise_;
    const bool harmless = result && flaw_ && flaw_->kind == Flaw::Kind::Damaged;
    (harmless ? ending.warnings : ending.doubts).emplace_back(flaw);
    return ending;
  }

  Batch seek(Time time) {
    FullState state;
    startBefore(time, state);
    Batch batch;
    while (next(batch)) {
      const auto later = std::ranges::upper_bound(batch.events, time, {}, &Event::time);
      state.apply({batch.events.begin(), later});
      if (batch.promise <= time) continue;
      batch.events.erase(batch.events.begin(), later);
      afterSeek_ = std::move(batch);
      break;
    }
    return state.snapshot(time);
  }

  mcap::Reader file;
  RunMessage first;
  std::vector<std::string> sources;
  std::optional<RunResult> result;

 private:
  void readSetup() {
    file.readHeader();
    if (messages_.next(message_) && message_.channel == Channel::Run) first = decodeRunMessage(message_.bytes);
    if (!first.setup) mcap::damaged("it has no setup");
    if (first.formatVersion < kFirstFormat || first.formatVersion > kLatestFormat) {
      throw Error(fmt::format("{}: the recording has format {}, from {}; this termos reads formats up to {}",
                              file.name(), first.formatVersion, first.writer, kLatestFormat));
    }
    sources = first.setup->sources = first.sources;
  }

  /// Reads messages until one ends with a whole instant.
  bool readInstants(Batch& batch) {
    while (messages_.next(message_)) {
      if (message_.channel == Channel::Run) readRun();
      if (message_.channel != Channel::Events) continue;
      const wire::Events& events = openEvents();
      decoder_->decode(events, message_.bytes.size(), batch);
      if (events.early_source() != nullptr) {
        batch.earlyEnd = {std::string(wire::view(events.early_source())), events.early_time()};
      }
      if (!isWhole(batch)) continue;
      promise_ = batch.promise;
      return true;
    }
    if (result && !batch.events.empty()) throw Flaw(Flaw::Kind::Unsure, "is damaged (an instant is unfinished)");
    return false;
  }

  static bool isWhole(const Batch& batch) { return batch.events.empty() || batch.events.back().time <= batch.promise; }

  const wire::Events& openEvents() {
    const auto* events = verifier_.open<wire::Events>(message_.bytes);
    if (events == nullptr || !isUtf8(wire::view(events->early_source()))) mcap::damaged("a malformed message");
    return *events;
  }

  void readRun() {
    RunMessage run = decodeRunMessage(message_.bytes);
    if (!run.sources.empty()) sources = std::move(run.sources);
    if (run.result) result = std::move(run.result);
  }

  /// Goes to the last intact snapshot at or before `time`, or else to the beginning.
  void startBefore(Time time, FullState& state) {
    afterSeek_.reset();
    flaw_.reset();
    result.reset();
    ended_ = false;
    decoder_.emplace(symbols_, limits_);
    if (!snapshots_) snapshots_ = messages_.findSnapshots();
    for (const mcap::Reader::Place& place : *snapshots_ | std::views::reverse) {
      if (place.time > static_cast<std::uint64_t>(std::max<Time>(time, 0))) continue;
      const std::optional<Batch> snapshot = readSnapshot(place);
      if (!snapshot || snapshot->promise > time) continue;
      state.apply(snapshot->events);
      promise_ = snapshot->promise;
      return;
    }
    messages_.rewind();
    promise_ = kBeforeAll;
  }

  std::optional<Batch> readSnapshot(mcap::Reader::Place place) {
    Decoder decoder(symbols_, limits_);
    Batch snapshot;
    try {
      if (!messages_.goToSnapshot(place)) return std::nullopt;
      while (messages_.next(message_) && message_.channel == Channel::Topology) {
        decoder.decode(openEvents(), message_.bytes.size(), snapshot);
        if (isWhole(snapshot)) return messages_.eventsResume() ? std::optional(std::move(snapshot)) : std::nullopt;
      }
    } catch (const Flaw&) {        // NOLINT(bugprone-empty-catch): reading on from an earlier one finds and reports it.
    } catch (const BadMessage&) {  // NOLINT(bugprone-empty-catch)
    }
    return std::nullopt;
  }

  mcap::OrderedReader messages_;
  Symbols& symbols_;
  StreamLimits limits_;
  std::optional<Decoder> decoder_;
  wire::Verifier verifier_;
  mcap::Reader::Message message_;
  Time promise_ = kBeforeAll;
  bool ended_ = false;
  std::optional<Flaw> flaw_;
  std::optional<std::vector<mcap::Reader::Place>> snapshots_;
  std::optional<Batch> afterSeek_;
};

RecordingReader::RecordingReader(const std::filesystem::path& path, Symbols& symbols, const StreamLimits& limits)
    : implementation_(std::make_unique<Implementation>(symbols, limits, path)) {}
RecordingReader::RecordingReader(std::string name, ReadBytes read, Symbols& symbols, const StreamLimits& limits)
    : implementation_(std::make_unique<Implementation>(symbols, limits, std::move(name), std::move(read))) {}
RecordingReader::~RecordingReader() = default;

bool RecordingReader::next(Batch& batch) { return implementation_->next(batch); }
Ending RecordingReader::ending() const { return implementation_->ending(); }
std::optional<double> RecordingReader::progress() const { return implementation_->file.progress(); }
const RunSetup& RecordingReader::setup() const { return *implementation_->first.setup; }
std::uint32_t RecordingReader::formatVersion() const { return implementation_->first.formatVersion; }
const std::string& RecordingReader::writer() const { return implementation_->first.writer; }
const std::vector<std::string>& RecordingReader::sources() const { return implementation_->sources; }
const std::optional<RunResult>& RecordingReader::result() const { return implementation_->result; }
Batch RecordingReader::seek(Time time) { return implementation_->seek(time); }

}  // namespace termos
