#include "report/status_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/metronome.h"
#include "io/text.h"
#include "report/console.h"

namespace termos {
namespace {

std::chrono::milliseconds period(bool interactive) { return std::chrono::milliseconds(interactive ? 200 : 5000); }

std::string abbreviated(double number) {
  if (number >= 999'500) return fmt::format("{:.1f}M", number / 1e6);
  return number >= 9'999.5 ? fmt::format("{:.0f}k", number / 1e3) : fmt::format("{:.0f}", number);
}

/// A bar, or the note that a source adds, comes first: a narrow terminal cuts off the end.
std::string describeStatus(const Status& status, double eventsPerSecond) {
  constexpr std::size_t kBarWidth = 10;
  std::string text = status.note.empty() ? "" : status.note + "  ";
  if (status.share) {
    const auto percent = static_cast<std::size_t>(std::clamp(*status.share, 0.0, 1.0) * 100);
    text += fmt::format("[{:-<{}}] {:2}%  ", std::string(percent * kBarWidth / 100, '#'), kBarWidth, percent);
  }
  if (!status.progress.time) return text + "no events yet";
  return text + fmt::format("t={:.1f}  {} events/s  {} nodes  {} matches  {} failed",
                            static_cast<double>(*status.progress.time) / kSecond, abbreviated(eventsPerSecond),
                            abbreviated(static_cast<double>(status.progress.nodes)),
                            abbreviated(static_cast<double>(status.matches)), withCommas(status.fails));
}

}  // namespace

Status statusOf(const Engine& engine, const EventSource& source) {
  Status status{.progress = engine.progress(), .share = source.progress()};
  for (const Tally& tally : engine.tallies()) {
    status.matches += tally.matches;
    status.fails += tally.outcomes[indexOf(Outcome::Fail)] - tally.waived;
  }
  return status;
}

StatusLine::StatusLine() : interactive_(isInteractive(Stream::Err)), next_(shown_ + period(interactive_)) {}

StatusLine::~StatusLine() { showStatus({}); }

void StatusLine::show(const std::function<Status()>& look) {
  const Clock::time_point now = Clock::now();
  const Status status = look();
  const double seconds = std::chrono::duration<double>(now - shown_).count();
  const double rate = static_cast<double>(status.progress.events - events_) / seconds;
  // An average over about a second, because simulators send in bursts.
  rate_ = std::lerp(rate_.value_or(rate), rate, std::min(1.0, seconds));
  events_ = status.progress.events;
  shown_ = now;
  next_ = nextLook(now, period(interactive_));
  const std::string text = describeStatus(status, *rate_);
  if (interactive_) {
    showStatus(text);
  } else {
    logNews(text);
  }
}

}  // namespace termos
