#include "traces/open_trace.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "io/input.h"
#include "recording/reader.h"
#include "traces/parsing/words.h"
#include "traces/recognition.h"

namespace termos {
namespace {

std::unique_ptr<RecordingReader> openRecording(std::shared_ptr<Input> input, Symbols& symbols,
                                               const TraceOptions& options) {
  if (input->isNamedFile() && !input->isGzipped()) {
    return std::make_unique<RecordingReader>(input->name(), symbols, options.limits);
  }
  const auto read = [input](std::span<char> room) {
    while (input->bytes().empty() && input->read(Input::kPatience) != Input::Arrival::End) {
    }
    const std::size_t count = input->bytes().copy(room.data(), room.size());
    input->consume(count);
    return count;
  };
  return std::make_unique<RecordingReader>(input->name(), read, symbols, options.limits);
}

class Trace final : public EventSource {
 public:
  Trace(const std::string& path, Symbols& symbols, TraceOptions options)
      : named_(options.format.empty() ? nullptr : formatNamed(options.format)),
        input_(std::make_unique<Input>(path)),
        name_(input_->name()),
        symbols_(symbols),
        options_(std::move(options)) {
    if (input_->isFile()) start();
  }

  bool next(Batch& batch) override {
    if (!reader_) start();
    if (!reader_) {
      batch = {};
      return true;
    }
    ended_ = !reader_->next(batch);
    hasEvents_ = hasEvents_ || (!ended_ && std::ranges::any_of(batch.events, [](const Event& event) {
                   return event.kind != EventKind::Tick;
                 }));
    return !ended_;
  }

  Ending ending() const override {
    Ending ending = reader_ ? reader_->ending() : Ending();
    if (options_.oneOfSeveral && ended_ && !hasEvents_) ending.doubts.emplace_back(remark::EmptyTrace{name_});
    return ending;
  }

  std::optional<double> progress() const override { return reader_ ? reader_->progress() : std::nullopt; }

 private:
  void start() {
    if (Opener* open = chooseFormat()) reader_ = open(std::move(input_), symbols_, options_);
  }

  /// Null if a pipe has not yet brought enough.
  Opener* chooseFormat() {
    while (input_->bytes().size() < kHeadBytes) {
      const Input::Arrival arrival = input_->read(Input::kPatience);
      if (arrival == Input::Arrival::End) break;
      if (input_->isFile()) continue;
      if (arrival == Input::Arrival::NothingYet) return nullptr;
      if (Opener* plain = recogniseAtOnce(*input_, options_)) return named_ != nullptr ? named_ : plain;
    }
    if (named_ != readRecording) refuseBinary(*input_);
    return named_ != nullptr ? named_ : recognise(*input_, options_);
  }

  Opener* named_;
  std::unique_ptr<Input> input_;
  std::string name_;
  Symbols& symbols_;
  TraceOptions options_;
  std::unique_ptr<EventSource> reader_;
  bool hasEvents_ = false;
  bool ended_ = false;
};

}  // namespace

bool looksLikeRecording(std::string_view head, const TraceOptions& /*options*/) { return head.starts_with(kMcapMagic); }

std::unique_ptr<EventSource> readRecording(std::unique_ptr<Input> input, Symbols& symbols,
                                           const TraceOptions& options) {
  return openRecording(std::move(input), symbols, options);
}

std::unique_ptr<EventSource> openTrace(const std::string& path, Symbols& symbols, const TraceOptions& options) {
  return std::make_unique<Trace>(path, symbols, options);
}

std::optional<RunSetup> readRecordedSetup(const std::string& path, const TraceOptions& options) {
  std::error_code ignored;
  if (path == "-" || std::filesystem::is_other(path, ignored)) return std::nullopt;
  auto input = std::make_unique<Input>(path);
  while (input->bytes().size() < kMcapMagic.size() && input->read(Input::kPatience) != Input::Arrival::End) {
  }
  if (!looksLikeRecording(input->bytes(), options)) return std::nullopt;
  Symbols unused;
  return openRecording(std::move(input), unused, options)->setup();
}

}  // namespace termos
