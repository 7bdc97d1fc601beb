#include "traces/open_trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "core/error.h"
#include "io/input.h"
#include "io/text.h"
#include "recording/reader.h"
#include "traces/json_lines.h"
#include "traces/line_source.h"

namespace termos {
namespace {

bool looksLikeRecording(std::string_view head) { return head.starts_with(kMcapMagic); }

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

std::unique_ptr<EventSource> readRecording(std::unique_ptr<Input> input, Symbols& symbols,
                                           const TraceOptions& options) {
  return openRecording(std::move(input), symbols, options);
}

struct TraceFormat {
  std::string_view name;
  /// Is given the first line that is not blank, and as much more as has come.
  bool (*recognises)(std::string_view head);
  std::unique_ptr<EventSource> (*read)(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options);
};

constexpr std::array kFormats = {
    TraceFormat{"jsonl", looksLikeJsonLines, readJsonLines},
    TraceFormat{"mcap", looksLikeRecording, readRecording},
};

const TraceFormat& formatNamed(std::string_view name) {
  const auto* format = std::ranges::find(kFormats, name, &TraceFormat::name);
  if (format == kFormats.end()) throw Error(fmt::format("--format {}: the formats are {}", name, traceFormatNames()));
  return *format;
}

const TraceFormat& recognise(const Input& input) {
  const std::string_view head = input.bytes();
  // An empty trace is no error, but it has no events and so never gives a clean run.
  if (trimmed(head).empty()) return kFormats.front();
  for (const TraceFormat& format : kFormats) {
    if (format.recognises(head)) return format;
  }
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff")) {
    throw Error(fmt::format("{}:1: the file is UTF-16; save it as UTF-8", input.name()));
  }
  const std::string_view text = trimmed(head);
  throw Error(fmt::format("{}:{}: not a trace in a known format ({}); it begins: {}", input.name(),
                          1 + std::count(head.begin(), text.begin(), '\n'), traceFormatNames(),
                          shortened(printable(text.substr(0, std::min(text.find_first_of("\r\n"), 200UL))), 50)));
}

/// False if a pipe has not yet brought enough to tell the format.
bool readHead(Input& input) {
  constexpr std::size_t kEnough = 1 << 16;
  while (true) {
    const std::string_view head = input.bytes();
    const auto first = static_cast<std::size_t>(trimmed(head).data() - head.data());
    if (head.size() >= kEnough || head.find('\n', first) != std::string_view::npos) return true;
    const Input::Arrival arrival = input.read(Input::kPatience);
    if (arrival == Input::Arrival::End) return true;
    if (arrival == Input::Arrival::NothingYet && !input.isFile()) return false;
  }
}

class Trace final : public EventSource {
 public:
  Trace(const std::string& path, Symbols& symbols, TraceOptions options)
      : format_(options.format.empty() ? nullptr : &formatNamed(options.format)),
        input_(std::make_unique<Input>(path)),
        symbols_(symbols),
        options_(std::move(options)) {
    if (input_->isFile()) start();
  }

  bool next(Batch& batch) override {
    if (!reader_) start();
    if (reader_) return reader_->next(batch);
    batch = {};
    return true;
  }

  Ending ending() const override { return reader_ ? reader_->ending() : Ending(); }
  std::optional<double> progress() const override { return reader_ ? reader_->progress() : std::nullopt; }

 private:
  void start() {
    if (!readHead(*input_)) return;
    if (format_ == nullptr) format_ = &recognise(*input_);
    reader_ = format_->read(std::move(input_), symbols_, options_);
  }

  const TraceFormat* format_;
  std::unique_ptr<Input> input_;
  Symbols& symbols_;
  TraceOptions options_;
  std::unique_ptr<EventSource> reader_;
};

}  // namespace

std::unique_ptr<EventSource> openTrace(const std::string& path, Symbols& symbols, const TraceOptions& options) {
  return std::make_unique<Trace>(path, symbols, options);
}

std::string traceFormatNames() {
  std::string names;
  for (const TraceFormat& format : kFormats) names.append(names.empty() ? "" : ", ").append(format.name);
  return names;
}

std::optional<RunSetup> readRecordedSetup(const std::string& path, const TraceOptions& options) {
  std::error_code ignored;
  if (path == "-" || std::filesystem::is_other(path, ignored)) return std::nullopt;
  auto input = std::make_unique<Input>(path);
  if (!readHead(*input) || !looksLikeRecording(input->bytes())) return std::nullopt;
  Symbols unused;
  return openRecording(std::move(input), unused, options)->setup();
}

}  // namespace termos
