#include "lab/hub/loop.h"

#include <sys/epoll.h>
#include <sys/timerfd.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "lab/news.h"

namespace termos::lab {

Loop::Watch::Watch(Loop& loop, int descriptor, Job read)
    : loop_(loop), descriptor_(descriptor), number_(++loop.watches_) {
  epoll_event event{.events = EPOLLIN, .data = {.u64 = number_}};
  must(epoll_ctl(*loop.poller_, EPOLL_CTL_ADD, descriptor, &event), "watch a node");
  loop.readers_.emplace(number_, std::move(read));
}

Loop::Watch::~Watch() {
  epoll_ctl(*loop_.poller_, EPOLL_CTL_DEL, descriptor_, nullptr);
  loop_.readers_.erase(number_);
}

Loop::Loop(double speed, Duration maxLag)
    : speed_(speed),
      maxLag_(maxLag),
      poller_(must(epoll_create1(EPOLL_CLOEXEC), "make an epoll descriptor")),
      alarm_(must(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC), "make a timer")) {}

Time Loop::now() const {
  if (!start_) return 0;
  const std::chrono::nanoseconds passed = std::chrono::steady_clock::now() - *start_;
  return std::llround(static_cast<double>(passed.count()) * speed_);
}

void Loop::run() {
  const Watch alarm(*this, *alarm_, [] {});  // Setting it again clears it.
  start_ = std::chrono::steady_clock::now();
  std::array<epoll_event, 64> ready{};
  for (runDueJobs(); !stopped_; runDueJobs()) {
    setAlarm();
    const int count = epoll_wait(*poller_, ready.data(), ready.size(), -1);
    for (int i = 0; i < count; ++i) {
      runDueJobs();
      const auto reader =
          readers_.find(ready[static_cast<std::size_t>(i)].data.u64);    // A job may have ended its watch.
      if (!stopped_ && reader != readers_.end()) Job(reader->second)();  // a copy, as it may end its own watch
    }
  }
}

void Loop::runDueJobs() {
  while (!stopped_ && !agenda_.empty()) {
    const Duration lag = now() - agenda_.begin()->first;
    if (lag < 0) return;
    noteLag(lag);
    agenda_.extract(agenda_.begin()).mapped()();
  }
}

void Loop::noteLag(Duration lag) {
  greatestLag_ = std::max(greatestLag_, lag);
  if (lag <= maxLag_) return;
  throw Untrusted(
      fmt::format("the hub fell {:.3f} s behind the clock, and max_lag is {} s; use fewer nodes, a lower speed or a "
                  "less busy machine",
                  static_cast<double>(lag) / kSecond, formatSeconds(maxLag_)));
}

void Loop::setAlarm() {
  if (agenda_.empty() || agenda_.begin()->first == alarmTime_) return;
  alarmTime_ = agenda_.begin()->first;
  const std::int64_t wall = std::chrono::nanoseconds(start_->time_since_epoch()).count() +
                            static_cast<std::int64_t>(static_cast<double>(alarmTime_) / speed_) + 1;
  const itimerspec setting{.it_value = {wall / kSecond, wall % kSecond}};
  must(timerfd_settime(*alarm_, TFD_TIMER_ABSTIME, &setting, nullptr), "set a timer");
}

}  // namespace termos::lab
