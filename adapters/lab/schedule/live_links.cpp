#include "lab/schedule/live_links.h"

#include <fmt/core.h>
#include <unistd.h>

#include <random>

#include "core/error.h"
#include "lab/news.h"
#include "lab/schedule/schedule.h"
#include "report/wording.h"
#include "session/installation.h"

namespace termos::lab {
namespace {

/// A name in Linux's abstract namespace, which leaves no file behind when the lab is killed.
std::string abstractEndpoint() { return fmt::format("ipc://@termos-lab-{}-{:x}", getpid(), std::random_device()()); }

/// The project's own adapters are found beside the lab, installed or not.
Words besideTheLab(Words command) {
  const std::filesystem::path beside = programFolder() / command.front();
  if (command.front().find('/') == std::string::npos && exists(beside)) command.front() = beside;
  return command;
}

}  // namespace

LiveLinks::LiveLinks(const Settings& settings, const Interrupted& interrupted)
    : settings_(settings),
      director_(settings, Director::Source::Outside, settings.range),
      source_({.endpoint = abstractEndpoint()}, symbols_),
      command_(besideTheLab(settings.command), source_.endpoint(), /*outputToStandardError=*/true, interrupted),
      changeReader_(settings.from),
      reader_([this] { read(); }) {}

LiveLinks::~LiveLinks() {
  stopping_ = true;
  reader_.join();
}

LiveLinks::News LiveLinks::take(Time now) {
  now_ = now;
  const std::scoped_lock lock(mutex_);
  if (failure_) throw Untrusted(fmt::format("the links from {} broke off: {}", settings_.command.front(), *failure_));
  return std::exchange(news_, {});
}

void LiveLinks::read() {
  const auto ahead = static_cast<Duration>(2 * kSecond * std::max(1.0, settings_.speed));
  try {
    for (Batch batch; !stopping_;) {
      command_.reap();
      if (command_.exited()) source_.commandExited();
      if (changeReader_.reached().value_or(0) > now_ + ahead) {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
      } else if (source_.next(batch)) {
        pass(batch);
      } else {
        finish();
        break;
      }
    }
  } catch (const std::exception& error) {
    const std::scoped_lock lock(mutex_);
    failure_ = error.what();
  }
  hasBegun_ = true;
}

void LiveLinks::pass(const Batch& batch) {
  std::vector<Change> changes = director_.direct(changeReader_.read(batch, symbols_));
  if (director_.lacksRange()) throw Error(std::string(kRangeIsMissing));
  seedImpairments(changes, settings_.seed);
  const std::scoped_lock lock(mutex_);
  std::ranges::move(changes, std::back_inserter(news_.changes));
  if (changeReader_.reached()) hasBegun_ = true;
}

void LiveLinks::finish() {
  Ending ending = source_.ending();
  if (command_.failure()) ending.doubts.insert(ending.doubts.begin(), *command_.failure());
  if (!ending.doubts.empty()) throw Error(worded(ending.doubts.front()).text);
  changeReader_.checkReachedOrigin();
  const std::scoped_lock lock(mutex_);
  news_.end = changeReader_.reached().value_or(0);
}

}  // namespace termos::lab
