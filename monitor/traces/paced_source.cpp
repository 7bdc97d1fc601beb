#include "traces/paced_source.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "core/ending.h"

namespace termos {
namespace {

class PacedSource final : public EventSource {
 public:
  PacedSource(std::unique_ptr<EventSource> source, double speed) : source_(std::move(source)), speed_(speed) {}

  bool next(Batch& batch) override {
    if (!holding_ && !fetch()) return false;
    batch.clear();
    const auto first = held_.events.begin() + released_;
    if (origin_) waitFor(first == held_.events.end() ? held_.promise : first->time);
    batch.promise = origin_ ? std::max(promised_, std::min(now(), held_.promise)) : held_.promise;
    promised_ = batch.promise;
    batch.events.assign(first, std::ranges::upper_bound(first, held_.events.end(), batch.promise, {}, &Event::time));
    batch.storage = held_.storage;
    batch.earlyEnd = std::exchange(held_.earlyEnd, std::nullopt);
    released_ += std::ssize(batch.events);
    holding_ = batch.promise < held_.promise;
    return true;
  }

  Ending ending() const override { return source_->ending(); }

  /// The source has read up to the end of the held batch, which may take long to play.
  std::optional<double> progress() const override {
    if (!shareAfter_ || held_.events.empty()) return shareAfter_;
    const double played = static_cast<double>(released_) / static_cast<double>(held_.events.size());
    return shareBefore_ + (*shareAfter_ - shareBefore_) * played;
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  bool fetch() {
    if (!source_->next(held_)) return false;
    released_ = 0;
    shareBefore_ = shareAfter_.value_or(0);
    shareAfter_ = source_->progress();
    if (!origin_ && !held_.events.empty()) {
      origin_ = held_.events.front().time;
      started_ = Clock::now();
    }
    return true;
  }

  double elapsed() const { return Seconds(Clock::now() - started_).count(); }

  Time now() const {
    const long double time = origin_.value_or(0) + static_cast<long double>(elapsed()) * speed_ * kSecond;
    return time >= static_cast<long double>(kAfterAll) ? kAfterAll : static_cast<Time>(time);
  }

  /// Sleeps until that simulation time is due, but never for long, so that the reader gets its turn.
  void waitFor(Time time) const {
    constexpr double kLongestWait = 0.05;
    const long double due = (static_cast<long double>(time) - origin_.value_or(0)) / kSecond / speed_;
    std::this_thread::sleep_for(Seconds(std::clamp(static_cast<double>(due) - elapsed(), 0.0, kLongestWait)));
  }

  std::unique_ptr<EventSource> source_;
  double speed_;
  std::optional<Time> origin_;  ///< The simulation time at started_.
  Clock::time_point started_;
  Batch held_;
  bool holding_ = false;
  std::ptrdiff_t released_ = 0;  ///< How many of the held events have been handed on.
  Time promised_ = kBeforeAll;
  double shareBefore_ = 0;
  std::optional<double> shareAfter_;
};

}  // namespace

std::unique_ptr<EventSource> paced(std::unique_ptr<EventSource> source, double speed) {
  return std::make_unique<PacedSource>(std::move(source), speed);
}

}  // namespace termos
