#include "session/live_run.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "core/error.h"
#include "io/output_file.h"
#include "report/wording.h"

namespace termos {
namespace {

using namespace std::chrono_literals;

LiveRunOptions checkedLiveRun(LiveRunOptions options) {
  options.live.privateEndpoint = !options.command.empty();
  options.setup.command = options.command;
  if (options.record.empty()) return options;
  if (isStandardOutput(options.record)) throw Error("a recording can't go to standard output; name a file");
  refuseToOverwrite(options.record, options.writing.overwrite);
  checkWritable(options.record);
  return options;
}

}  // namespace

LiveRun::LiveRun(LiveRunOptions options, Session& session, const Interrupted& interrupted)
    : options_(checkedLiveRun(std::move(options))),
      symbols_(session.symbols()),
      live_(options_.live, session.symbols()) {
  for (const auto& mapping : options_.mappings) renamers_.emplace_back(*mapping, session.symbols());
  if (!options_.command.empty()) {
    command_.emplace(options_.command, live_.privateEndpoint(), options_.commandOutputToStandardError, interrupted);
  }
  session.observe(*this);
}

bool LiveRun::next(Batch& batch) {
  if (command_) command_->reap();
  if (!streamEnd_) {
    noticeExit();
    if (live_.next(batch)) {
      for (Renamer& renamer : renamers_) renamer.apply(batch);
      return true;
    }
    streamEnd_ = Clock::now();
  }
  if (!awaitsCommand()) return false;
  std::this_thread::sleep_for(5ms);
  return true;
}

Ending LiveRun::ending() const {
  Ending ending = live_.ending();
  if (const auto failure = command_ ? command_->failure() : std::nullopt)
    ending.doubts.insert(ending.doubts.begin(), *failure);
  for (const Renamer& renamer : renamers_) renamer.remarkOn(ending);
  return ending;
}

std::string LiveRun::note() const {
  return streamEnd_ ? "waiting for the command to exit" : describeWait(live_.status());
}

void LiveRun::begin() {
  if (options_.record.empty()) return;
  std::vector<std::string> names;
  for (const SourceStatus& source : live_.status().sources) {
    if (source.state != SourceState::Awaited) names.push_back(source.name);
  }
  recording_.emplace(options_.record, options_.setup, symbols_, options_.writing).noteSources(names);
}

void LiveRun::handled(Batch& batch, const Engine& /*engine*/) {
  if (recording_) recording_->write(batch);
}

void LiveRun::stop() {
  if (command_) command_->terminate();  // Now, so that its last words come before the summary.
  if (recording_) recording_->drain();
}

void LiveRun::end(const Summary& summary) {
  if (recording_) recording_->finish({worded(summary.ending), static_cast<int>(summary.status())});
}

void LiveRun::noticeExit() {
  if (!command_ || exitNoticed_ || !command_->exited()) return;
  exitNoticed_ = true;
  // What a failed command leaves behind could stay connected, and silent, for ever.
  if (command_->failure()) command_->terminate();
  // Through --listen, other sources may join after a command that has done its part.
  const bool othersMayCome = !live_.endpoint().empty() && !command_->failure() && !live_.status().sources.empty();
  if (!othersMayCome) live_.commandExited();
}

/// After the stream's end. A command whose sources have all ended may take its time; one that has lost a source gets a
/// moment in which to show its exit status.
bool LiveRun::awaitsCommand() const {
  if (!command_ || command_->exited() || !streamEnd_) return false;
  if (live_.ending().cutOff) return Clock::now() - *streamEnd_ < 500ms;
  const auto hasEnded = [](const SourceStatus& source) { return source.state == SourceState::Ended; };
  return std::ranges::all_of(live_.status().sources, hasEnded);
}

}  // namespace termos
