#include "traces/open_trace.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "io/input.h"
#include "recording/reader.h"
#include "traces/captures/capture_files.h"
#include "traces/captures/capture_source.h"
#include "traces/json_lines.h"
#include "traces/line_source.h"
#include "traces/mapping/early_receives.h"
#include "traces/mapping/readers.h"
#include "traces/parsing/words.h"
#include "traces/recognition.h"

namespace termos {
namespace {

Opener* readerOf(const Mapping* mapping) {
  using enum Mapping::Format;
  const Mapping::Format format = mapping != nullptr ? mapping->format : None;
  return format == Log         ? readMappedLog
         : format == Csv       ? readMappedTable
         : format == JsonLines ? readMappedJson
                               : nullptr;
}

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
      : mapped_(readerOf(options.mapping.get())),
        named_(options.format.empty() ? nullptr : formatNamed(options.format)),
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
    Opener* open = chooseFormat();
    if (open == nullptr) return;
    reader_ = open(std::move(input_), symbols_, options_);
    if (open == mapped_) reader_ = withSendsFirst(std::move(reader_));
  }

  /// Null if a pipe has not yet brought enough.
  Opener* chooseFormat() {
    while (input_->bytes().size() < kHeadBytes) {
      const Input::Arrival arrival = input_->read(Input::kPatience);
      if (arrival == Input::Arrival::End) break;
      if (input_->isFile()) continue;
      if (arrival == Input::Arrival::NothingYet) return nullptr;
      if (isCapture() || (mapped_ != nullptr && canMap())) break;
      Opener* plain = mapped_ == nullptr ? recogniseAtOnce(*input_, options_) : nullptr;
      if (plain != nullptr) return named_ != nullptr ? named_ : plain;
    }
    if (isCapture()) return readCapture;
    if (mapped_ != nullptr && !looksLikeRecording(input_->bytes(), options_)) {
      refuseBinary(*input_);
      return trimmed(input_->bytes()).empty() ? readJsonLines : mapped_;
    }
    if (named_ != readRecording) refuseBinary(*input_);
    return named_ != nullptr ? named_ : recognise(*input_, options_);
  }

  bool isCapture() const {
    return mapped_ == nullptr &&
           (named_ == nullptr ? looksLikeCapture(input_->bytes(), options_) : named_ == readCapture);
  }

  /// Whether a pipe has brought a line or, of a table, the header.
  bool canMap() const {
    const std::string_view lines = input_->bytes().substr(0, input_->bytes().rfind('\n') + 1);
    return mapped_ == readMappedTable ? fitsTableMapping(lines, *options_.mapping) : !trimmed(lines).empty();
  }

  Opener* mapped_;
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
  std::unique_ptr<RecordingReader> reader = openRecording(std::move(input), symbols, options);
  if (showsOnlySends(reader->setup())) *options.sendsOnly = true;
  return reader;
}

std::unique_ptr<EventSource> openTrace(const std::string& path, Symbols& symbols, const TraceOptions& options) {
  return std::make_unique<Trace>(path, symbols, options);
}

bool showsOnlySends(const RunSetup& setup) {
  return std::ranges::count(setup.options, kSendsOnlyOption, &NamedText::name) > 0;
}

std::optional<RunSetup> readRecordedSetup(const std::string& path, const TraceOptions& options) {
  std::error_code ignored;
  if (isPipe(path) || std::filesystem::is_directory(path, ignored)) return std::nullopt;
  auto input = std::make_unique<Input>(path);
  while (input->bytes().size() < kMcapMagic.size() && input->read(Input::kPatience) != Input::Arrival::End) {
  }
  if (!looksLikeRecording(input->bytes(), options)) return std::nullopt;
  Symbols unused;
  return openRecording(std::move(input), unused, options)->setup();
}

}  // namespace termos
