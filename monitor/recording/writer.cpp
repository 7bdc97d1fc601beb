// A recording has three channels. `events` has the stream, in the messages that sources send. `run` has the setup at
// the start and the result at the end. `topology` has a snapshot of the state now and then.
//
// A message names nodes and fields by numbers that earlier messages introduced, so a reader cannot begin just anywhere.
// At each snapshot the numbering starts again, in a new chunk. To seek, a reader loads the last snapshot before the
// time that it wants and reads on from there.

#include "recording/writer.h"

#include <chrono>
#include <mutex>
#include <thread>
#include <utility>

#include "recording/encoder.h"
#include "recording/mcap_writer.h"
#include "recording/run_message.h"
#include "state/full_state.h"
#include "stream/batch_queue.h"

namespace termos {
namespace {

using Clock = std::chrono::steady_clock;

/// Past the usual size, a message ends with its instant. At the largest size it ends even in the middle of one.
constexpr std::size_t kUsualMessageBytes = 64 << 10;
constexpr std::size_t kLargestMessageBytes = 1 << 20;
/// Snapshots take no more than about one part in this many of a recording.
constexpr std::size_t kSnapshotShare = 16;
constexpr std::chrono::milliseconds kFlushInterval{400};

/// Lays the stream out in the file, on whichever thread calls it.
class Layout {
 public:
  Layout(const std::filesystem::path& path, const RunSetup& setup, const Symbols& symbols, const WriterOptions& options)
      : symbols_(symbols),
        snapshotEvents_(options.snapshotEvents),
        file_(path, options.overwrite),
        encoder_(symbols),
        first_{.setup = setup, .sources = setup.sources} {
    addRun(first_);
  }

  void add(const Batch& batch) {
    if (batch.earlyEnd) {
      emit();
      encoder_.mark(*batch.earlyEnd);
    }
    for (const Event& event : batch.events) {
      if (encoder_.bytes() >= kUsualMessageBytes) makeRoomFor(event);
      if (changesRow(event.kind) && first_.formatVersion < kFormatWithTables) raiseFormat(kFormatWithTables);
      encoder_.add(event);
      latest_ = event.time;
    }
    promise(std::max(latest_, batch.promise));
    state_.apply(batch.events);
    sinceSnapshot_ += batch.events.size();
    if (sinceSnapshot_ >= std::max(snapshotEvents_, kSnapshotShare * state_.size())) addSnapshot();
    if (Clock::now() - flushed_ >= kFlushInterval) flush();
  }

  void addRun(const RunMessage& message) {
    emit();
    file_.flush();
    file_.add(mcap::Channel::Run, promised_, encodeRunMessage(message));
    flush();
  }

  void flush() {
    emit();
    file_.flush();
    flushed_ = Clock::now();
  }

  void finish(const RunResult& result) {
    addRun({.result = result});
    file_.finish();
  }

 private:
  /// Nobody knows at the start what a live run will hold, so the format is put right when the need arises. An older
  /// termos then refuses the file by its format. In a pipe it stays, and that termos stops at the event, with a doubt.
  void raiseFormat(std::uint32_t format) {
    first_.formatVersion = format;
    file_.replaceFirstMessage(encodeRunMessage(first_));
  }

  void promise(Time time) {
    if (time <= promised_) return;
    promised_ = time;
    encoder_.promise(time);
  }

  void makeRoomFor(const Event& event) {
    if (event.time > latest_) promise(latest_);
    if (event.time > latest_ || encoder_.bytes() >= kLargestMessageBytes) emit();
  }

  void emit() {
    if (!encoder_.empty()) file_.add(mcap::Channel::Events, promised_, encoder_.finish());
  }

  /// It begins a chunk, and what follows it names its nodes anew, so that a reader can start there.
  void addSnapshot() {
    flush();
    Encoder encoder(symbols_);
    encoder.restart();
    const Batch snapshot = state_.snapshot(promised_);
    for (const Event& event : snapshot.events) {
      if (encoder.bytes() >= kLargestMessageBytes) file_.add(mcap::Channel::Topology, promised_, encoder.finish());
      encoder.add(event);
    }
    encoder.promise(promised_);
    file_.add(mcap::Channel::Topology, promised_, encoder.finish());
    encoder_.restart();
    sinceSnapshot_ = 0;
  }

  const Symbols& symbols_;
  std::size_t snapshotEvents_;
  mcap::Writer file_;
  Encoder encoder_;
  RunMessage first_;
  FullState state_;
  Time latest_ = kBeforeAll;
  Time promised_ = kBeforeAll;
  std::size_t sinceSnapshot_ = 0;
  Clock::time_point flushed_;
};

}  // namespace

class RecordingWriter::Implementation {
 public:
  Implementation(const std::filesystem::path& path, const RunSetup& setup, const Symbols& symbols,
                 const WriterOptions& options)
      : layout_(path, setup, symbols, options) {
    if (options.ownThread) thread_ = std::thread([this] { serve(); });
  }

  ~Implementation() {
    join();
    if (!finished_) attempt([&] { layout_.flush(); });
  }

  void write(Batch& batch) {
    if (thread_.joinable()) {
      const Time promise = batch.promise;
      if (queue_.push(batch)) {
        batch.promise = promise;
        return;
      }
      join();
    }
    require([&] { layout_.add(batch); });
    batch.clear();
  }

  void noteSources(const std::vector<std::string>& names) {
    require([&] { layout_.addRun({.sources = names}); });
  }

  void drain() {
    join();
    require([&] { layout_.flush(); });
  }

  void finish(const RunResult& result) {
    join();
    finished_ = true;
    require([&] { layout_.finish(result); });
  }

 private:
  void serve() {
    Batch batch;
    while (queue_.pop(batch) && attempt([&] { layout_.add(batch); }) == nullptr) {
    }
    queue_.close();
  }

  void join() {
    queue_.close();
    if (thread_.joinable()) thread_.join();
  }

  /// After one failure nothing more is written, so that the file never has a hole. Returns that failure.
  template <typename Work>
  std::exception_ptr attempt(Work work) {
    const std::lock_guard lock(mutex_);
    try {
      if (!failure_) work();
    } catch (...) {
      failure_ = std::current_exception();
    }
    return failure_;
  }

  template <typename Work>
  void require(Work work) {
    if (const std::exception_ptr failure = attempt(work)) std::rethrow_exception(failure);
  }

  std::mutex mutex_;
  Layout layout_;
  std::exception_ptr failure_;
  bool finished_ = false;
  BatchQueue queue_;
  std::thread thread_;
};

RecordingWriter::RecordingWriter(const std::filesystem::path& path, const RunSetup& setup, const Symbols& symbols,
                                 const WriterOptions& options)
    : implementation_(std::make_unique<Implementation>(path, setup, symbols, options)) {}
RecordingWriter::~RecordingWriter() = default;

void RecordingWriter::write(Batch& batch) { implementation_->write(batch); }
void RecordingWriter::noteSources(const std::vector<std::string>& names) { implementation_->noteSources(names); }
void RecordingWriter::drain() { implementation_->drain(); }
void RecordingWriter::finish(const RunResult& result) { implementation_->finish(result); }

}  // namespace termos
