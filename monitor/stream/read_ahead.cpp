#include "stream/read_ahead.h"

#include <mutex>
#include <thread>
#include <utility>

#include "core/ending.h"
#include "stream/batch_queue.h"

namespace termos {
namespace {

class ReadAhead final : public EventSource {
 public:
  explicit ReadAhead(std::unique_ptr<EventSource> source) : source_(std::move(source)) {}
  ~ReadAhead() override { queue_.close(); }

  bool next(Batch& batch) override {
    if (!thread_.joinable()) thread_ = std::jthread([this] { read(); });
    return queue_.pop(batch);
  }

  Ending ending() const override {
    const std::lock_guard lock(mutex_);
    return ending_;
  }

  std::optional<double> progress() const override {
    const std::lock_guard lock(mutex_);
    return progress_;
  }

 private:
  void read() {
    try {
      Batch batch;
      for (bool more = true; more;) {
        more = source_->next(batch);
        {  // First, so that whoever gets the batch sees the progress that it made.
          const std::lock_guard lock(mutex_);
          progress_ = source_->progress();
          if (!more) ending_ = source_->ending();
        }
        if (more && !queue_.push(batch)) return;
      }
      queue_.close();
    } catch (...) {
      queue_.close(std::current_exception());
    }
  }

  std::unique_ptr<EventSource> source_;
  BatchQueue queue_;
  mutable std::mutex mutex_;
  Ending ending_;
  std::optional<double> progress_;
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<EventSource> readAhead(std::unique_ptr<EventSource> source) {
  return std::make_unique<ReadAhead>(std::move(source));
}

}  // namespace termos
