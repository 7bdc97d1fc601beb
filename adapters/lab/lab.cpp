#include "lab/lab.h"

#include <algorithm>

#include "lab/news.h"

namespace termos::lab {

Lab::Lab(const Settings& settings, Schedule schedule, const Nursery& nursery, Keeper& keeper,
         const Interrupted& interrupted)
    : settings_(settings),
      loop_(settings.speed, settings.maxLag),
      workshop_{settings, nursery, loop_, timeline_, roster_, keeper},
      network_(workshop_, schedule) {
  workshop_.onFrame = [this](Number node, auto bytes) { hub_.carry(node, bytes); };
  workshop_.onProbe = [this](Number node, auto bytes) { probes_->arrive(node, bytes); };
  if (!schedule.isWhole) {
    faultsBesideLiveLinks_ = schedule.changes;
    awaitLiveLinks(interrupted);
  }
  network_.prepare(schedule.changes);
  player_.add(std::move(schedule.changes));
  if (schedule.end) endAt(*schedule.end);
  probes_.emplace(workshop_, network_);
  loop_.at(0, [this] { beat(0); });
  keeper.begin();
  thread_ = std::thread([this] { run(); });
}

void Lab::awaitLiveLinks(const Interrupted& interrupted) {
  liveLinks_.emplace(settings_, interrupted);
  constexpr int kSilentRounds = 200;
  for (std::int64_t round = 0; !liveLinks_->hasBegun(); ++round) {
    if (round == kSilentRounds) {
      tell(fmt::format("waiting for {} to publish positions or links{}; no node runs until then",
                       settings_.command.front(),
                       settings_.from ? " up to its time " + formatSeconds(*settings_.from) + " s" : ""));
    }
    if (interrupted()) throw Untrusted("the run was interrupted");
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  takeLiveLinks();
}

void Lab::takeLiveLinks() {
  const Time now = loop_.now();
  LiveLinks::News news = liveLinks_->take(now);
  if (!news.changes.empty()) liveLinksLag_ = std::max(liveLinksLag_, now - news.changes.front().time);
  if (!loop_.hasStarted()) network_.prepare(news.changes);
  player_.add(std::move(news.changes));
  if (news.end && !settings_.duration) endAt(std::max(now, *news.end) + settings_.settle);
}

void Lab::endAt(Time time) {
  end_ = time;
  loop_.at(time, [this, time] {
    if (time > timeline_.now()) timeline_.beginInstant(time);
    network_.finish(time);
    timeline_.flush();
    loop_.stop();
  });
}

/// Hands events to the monitor. Being due so often, it is also what notices a stall. The hub has no higher priority
/// than the daemons, so that a machine which keeps them waiting keeps it waiting too.
void Lab::beat(Time time) {
  if (stopping_) throw Untrusted("the run was interrupted");
  if (liveLinks_) takeLiveLinks();
  if (time > timeline_.now()) timeline_.beginInstant(time);
  timeline_.flush();
  workshop_.keeper.flush();
  const auto wallStep = static_cast<Duration>(0.02 * kSecond * settings_.speed);
  const Time next = time + std::min(wallStep, settings_.maxLag / 4);
  loop_.at(next, [this, next] { beat(next); });
}

void Lab::run() {
  std::optional<std::string> doubt;
  const auto attempt = [&](const auto& work) {
    try {
      work();
    } catch (const std::exception& error) {
      if (!doubt) doubt = fmt::format("at {:.3f} s, {}", static_cast<double>(loop_.now()) / kSecond, error.what());
    }
  };
  attempt([&] { loop_.run(); });
  attempt([&] {
    for (const auto& [number, node] : network_.nodes()) {
      if (node.machine) node.machine->finishLog();  // also of a run that broke off
    }
    workshop_.keeper.change({.time = std::max<Time>(0, timeline_.now())});
    workshop_.keeper.flush();
  });
  timeline_.close(doubt);
}

void Lab::stop() {
  stopping_ = true;
  if (thread_.joinable()) thread_.join();
}

std::string Lab::summary() const {
  return fmt::format("{}, {:.1f} s, {}; the hub was at most {:.1f} ms late",
                     counted(network_.introduced().size(), "node"), static_cast<double>(timeline_.now()) / kSecond,
                     counted(hub_.frames(), "frame"), static_cast<double>(loop_.greatestLag()) / 1e6);
}

Words Lab::warnings() const {
  Words warnings = hub_.idleDrops();
  std::ranges::move(vainFaults(faultsBesideLiveLinks_, network_.introduced(), end_), std::back_inserter(warnings));
  if (liveLinksLag_ > settings_.maxLag) {
    warnings.push_back(fmt::format("{} was slower than the lab, so links changed up to {:.1f} s later than it said",
                                   settings_.command.front(), static_cast<double>(liveLinksLag_) / kSecond));
  }
  return warnings;
}

}  // namespace termos::lab
