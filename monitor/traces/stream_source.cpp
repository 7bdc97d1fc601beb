#include "traces/stream_source.h"

#include <fmt/core.h>

#include <utility>

#include "core/error.h"
#include "io/text.h"

namespace termos {

StreamSource::StreamSource(std::unique_ptr<Input> input, TraceOptions options)
    : input_(std::move(input)), name_(input_->name()), options_(std::move(options)) {}

bool StreamSource::next(Batch& batch) {
  if (error_) std::rethrow_exception(error_);
  try {
    if (stage_ == Stage::Reading) fillFromInput();
    if (stage_ == Stage::Adding) fillFromKept();
  } catch (const Error&) {
    if (!batcher_.hasFinished()) throw;
    error_ = std::current_exception();
  }
  if (stage_ == Stage::Ended && !ending_.cutOff) return batcher_.takeRest(batch);
  batcher_.takeFinished(batch);
  return stage_ != Stage::Ended || !batch.events.empty();
}

void StreamSource::fillFromInput() {
  const auto deadline = std::chrono::steady_clock::now() + Input::kPatience;
  for (readBytes(); !batcher_.full(); readBytes()) {
    const Input::Arrival arrival =
        input_->read(batcher_.hasFinished() ? std::chrono::milliseconds() : Input::kPatience);
    if (arrival == Input::Arrival::End) {
      readEnd();
      stage_ = Stage::Adding;
    }
    // Neither a pipe that trickles nor a file that is kept whole may deny the reader its turn.
    if (arrival != Input::Arrival::More || std::chrono::steady_clock::now() > deadline) return;
  }
}

void StreamSource::fillFromKept() {
  try {
    while (stage_ == Stage::Adding && !batcher_.full()) {
      if (!addKept()) stage_ = Stage::Ended;
    }
  } catch (const Error& error) {
    fail(0, error.what());
  }
}

void StreamSource::add(const Event& event) {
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

void StreamSource::reach(Time time) {
  if (time > batcher_.time()) add({.time = time});
}

void StreamSource::fail(std::size_t line, std::string_view why) const {
  throw Error(line == 0 ? fmt::format("{}: {}", name_, why) : fmt::format("{}:{}: {}", name_, line, why));
}

void StreamSource::warn(std::string_view what) {
  if (!what.empty()) ending_.warnings.emplace_back(remark::TraceFlaw{name_, std::string(what)});
}

void StreamSource::doubt(std::string_view why) {
  ending_.doubts.emplace_back(remark::TraceFlaw{name_, std::string(why)});
}

void StreamSource::cutOff(std::string_view why) {
  ending_.cutOff = true;
  doubt(why);
}

}  // namespace termos
