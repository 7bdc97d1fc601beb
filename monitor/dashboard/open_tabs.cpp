#include "dashboard/open_tabs.h"

namespace termos {
namespace {

/// Even a hidden tab asks each second, so one that is silent for this long has been closed.
constexpr std::chrono::seconds kLongestSilence{3};

}  // namespace

void OpenTabs::answered(const std::string& tab, bool ended) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  std::erase_if(lastAnswers_, [&](const auto& entry) { return now - entry.second > kLongestSilence; });
  if (ended) {
    lastAnswers_.erase(tab);
  } else {
    lastAnswers_[tab] = now;
  }
  changed_.notify_all();
}

void OpenTabs::awaitLastAnswers() {
  std::unique_lock lock(mutex_);
  Clock::time_point latest;
  for (const auto& [tab, time] : lastAnswers_) latest = std::max(latest, time);
  changed_.wait_until(lock, latest + kLongestSilence, [&] { return lastAnswers_.empty(); });
}

}  // namespace termos
