#include "traces/shifted_source.h"

#include <utility>

#include "core/ending.h"
#include "traces/captures/capture_files.h"

namespace termos {
namespace {

class ShiftedSource final : public EventSource {
 public:
  ShiftedSource(std::unique_ptr<EventSource> source, Duration shift) : source_(std::move(source)), shift_(shift) {}

  bool next(Batch& batch) override {
    batch.promise = kBeforeAll;  // A source that waits need not set it.
    if (!source_->next(batch)) return false;
    for (Event& event : batch.events) event.time = shifted(event.time, shift_);
    if (batch.promise != kBeforeAll && batch.promise != kAfterAll) batch.promise = shifted(batch.promise, shift_);
    if (batch.earlyEnd) batch.earlyEnd->time = shifted(batch.earlyEnd->time, shift_);
    return true;
  }

  Ending ending() const override { return source_->ending(); }
  std::optional<double> progress() const override { return source_->progress(); }

 private:
  std::unique_ptr<EventSource> source_;
  Duration shift_;
};

}  // namespace

std::unique_ptr<EventSource> shifted(std::unique_ptr<EventSource> source, Duration shift) {
  if (shift == 0) return source;
  return std::make_unique<ShiftedSource>(std::move(source), shift);
}

}  // namespace termos
