#include "traces/line_source.h"

#include <fmt/core.h>

#include <utility>

#include "core/error.h"
#include "io/text.h"

namespace termos {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

LineSource::LineSource(std::unique_ptr<Input> input, TraceOptions options)
    : input_(std::move(input)), options_(std::move(options)) {}

bool LineSource::next(Batch& batch) {
  if (error_) std::rethrow_exception(error_);
  try {
    if (!ended_) fillBatch();
  } catch (const Error&) {
    if (!batcher_.hasFinished()) throw;
    error_ = std::current_exception();
  }
  if (ended_) return batcher_.takeRest(batch);
  batcher_.takeFinished(batch);
  return true;
}

void LineSource::fillBatch() {
  const auto deadline = std::chrono::steady_clock::now() + Input::kPatience;
  for (readWholeLines(); !batcher_.full(); readWholeLines()) {
    const Input::Arrival arrival =
        input_->read(batcher_.hasFinished() ? std::chrono::milliseconds() : Input::kPatience);
    if (arrival == Input::Arrival::End) {
      takeLine(input_->bytes());
      ended_ = true;
    }
    // A pipe that trickles must not keep the reader from its turn.
    if (arrival != Input::Arrival::More || (!input_->isFile() && std::chrono::steady_clock::now() > deadline)) return;
  }
}

void LineSource::readWholeLines() {
  while (!batcher_.full()) {
    const std::string_view bytes = input_->bytes();
    const std::size_t end = bytes.find('\n', std::exchange(searched_, 0));
    if (end == std::string_view::npos && bytes.size() <= options_.maxLineBytes) {
      searched_ = bytes.size();
      return;
    }
    takeLine(bytes.substr(0, end));
    input_->consume(end + 1);
  }
}

void LineSource::takeLine(std::string_view line) {
  ++lineNumber_;
  try {
    if (line.size() > options_.maxLineBytes) {
      throw Error(fmt::format("the line is longer than {}; --max-line-size raises the limit",
                              counted(options_.maxLineBytes, "byte")));
    }
    line = trimmed(line);
    if (!line.empty()) readLine(line);
  } catch (const Error& error) {
    throw Error(fmt::format("{}:{}: {}", input_->name(), lineNumber_, error.what()));
  }
}

void LineSource::add(const Event& event) {
  if (event.time < batcher_.time()) {
    throw Error(fmt::format("time goes back, from {} to {}; a trace must be sorted by time",
                            formatSeconds(batcher_.time()), formatSeconds(event.time)));
  }
  batcher_.add(event);
  if (batcher_.eventsInInstant() > options_.limits.instantEvents) {
    throw Error(fmt::format("more than {} at time {}; --max-instant-events raises the limit",
                            counted(options_.limits.instantEvents, "event"), formatSeconds(event.time)));
  }
}

}  // namespace termos
