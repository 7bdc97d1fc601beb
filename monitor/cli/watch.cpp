#include "cli/watch.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/launched_command.h"
#include "cli/recorded_run.h"
#include "cli/recorder.h"
#include "report/console.h"
#include "termos/client.h"

namespace termos {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

LiveOptions liveOptionsFor(const WatchOptions& options) {
  LiveOptions live = options.live;
  live.privateEndpoint = !options.command.empty();
  if (live.endpoint.empty() && !live.privateEndpoint) live.endpoint = client::kDefaultEndpoint;
  live.untilFirstEnd = options.session.untilFirstEnd;
  if (options.sourceTimeout) {
    live.sourceTimeout = std::chrono::milliseconds(std::llround(std::clamp(*options.sourceTimeout * 1e3, 1.0, 1e12)));
  }
  live.notify = [](const std::string& news, bool trouble) { (trouble ? logWarning : logNews)(news); };
  return live;
}

/// The live sources with the launched command, whose exit is part of how the input ends, and the recording.
class Watch final : public EventSource, public SessionObserver {
 public:
  Watch(const WatchOptions& options, Session& session)
      : recorder_(makeRecorder(options, session)), live_(liveOptionsFor(options), session.symbols()) {
    if (!live_.endpoint().empty()) logNews("listening at " + live_.endpoint());
    if (options.command.empty()) return;
    command_.emplace(options.command, live_.privateEndpoint(), options.session.usesStandardOutput());
  }

  bool next(Batch& batch) override {
    if (command_) command_->reap();
    if (!streamEnd_) {
      noticeExit();
      if (live_.next(batch)) return true;
      streamEnd_ = Clock::now();
    }
    if (!awaitsCommand()) return false;
    std::this_thread::sleep_for(5ms);
    return true;
  }

  Ending ending() const override {
    Ending ending = live_.ending();
    if (command_ && command_->failure()) ending.doubts.insert(ending.doubts.begin(), *command_->failure());
    return ending;
  }

  LiveStatus status() const { return live_.status(); }
  std::string note() const { return streamEnd_ ? "waiting for the command to exit" : describeWait(live_.status()); }

  void begin() override {
    if (!recorder_) return;
    recorder_->begin();
    std::vector<std::string> names;
    for (const SourceStatus& source : live_.status().sources) {
      if (source.state != SourceState::Awaited) names.push_back(source.name);
    }
    recorder_->writer()->noteSources(names);
  }

  void handled(Batch& batch, const Engine& engine) override {
    if (recorder_) recorder_->handled(batch, engine);
  }

  void stop() override {
    if (command_) command_->terminate();  // Now, so that its last words come before the summary.
    if (recorder_) recorder_->stop();
  }

  void end(const Summary& summary) override {
    if (recorder_) recorder_->end(summary);
  }

 private:
  static std::unique_ptr<Recorder> makeRecorder(const WatchOptions& options, Session& session) {
    if (options.record.empty()) return nullptr;
    RunSetup setup = describeRun(options.session, session.scenarios());
    setup.command = options.command;
    const WriterOptions writing{.overwrite = options.overwrite, .ownThread = options.session.threads > 1};
    return std::make_unique<Recorder>(options.record, std::move(setup), session.symbols(), writing);
  }

  void noticeExit() {
    if (!command_ || exitNoticed_ || !command_->exited()) return;
    exitNoticed_ = true;
    // What a failed command leaves behind could stay connected, and silent, for ever.
    if (command_->failure()) command_->terminate();
    // Through --listen, other sources may join after a command that has done its part.
    const bool othersMayCome = !live_.endpoint().empty() && !command_->failure() && !live_.status().sources.empty();
    if (!othersMayCome) live_.commandExited();
  }

  /// After the stream's end. A command whose sources have all ended may take its time; one that has lost a source gets
  /// a moment in which to show its exit status.
  bool awaitsCommand() {
    if (!command_ || command_->exited()) return false;
    if (live_.ending().cutOff) return Clock::now() - *streamEnd_ < 500ms;
    const auto hasEnded = [](const SourceStatus& source) { return source.state == SourceState::Ended; };
    return std::ranges::all_of(live_.status().sources, hasEnded);
  }

  std::unique_ptr<Recorder> recorder_;
  LiveSource live_;
  std::optional<LaunchedCommand> command_;
  bool exitNoticed_ = false;
  std::optional<Clock::time_point> streamEnd_;
};

Summary runWatched(const WatchOptions& options, Session& session, Ui& ui) {
  Watch watched(options, session);
  session.observe(watched);
  session.showInStatus([&] { return watched.note(); });
  ui.followSources([&] { return watched.status(); });
  const absl::Cleanup leave = [&] { ui.followSources([last = watched.status()] { return last; }); };
  return session.run(watched);
}

std::vector<Option> liveOptions(WatchOptions& options) {
  LiveOptions& live = options.live;
  return {
      {"--listen", &live.endpoint, "tcp://ADDRESS:PORT or ipc://PATH; without a COMMAND, tcp://127.0.0.1:5757",
       "ENDPOINT"},
      {"--sources", &live.sources, "Start time once this many sources, and the siblings they name, have joined", "N"},
      {"--source-timeout", &options.sourceTimeout, "Give up on a source that is silent, or fails to join, this long",
       "SECONDS"},
      {"--record", &options.record, "Record the run as MCAP, for replay", "FILE"},
      {"--overwrite", &options.overwrite, "Replace an existing recording"},
  };
}

std::vector<Option> limitOptions(StreamLimits& limits) {
  return {
      {"--max-message-size", &limits.messageBytes, "Bytes in a message from a source", "N"},
      {"--max-instant-events", &limits.instantEvents, "Events of one source that have the same time", "N"},
      {"--max-ahead", &limits.eventsAhead, "Events held of one source while another is silent", "N"},
  };
}

std::vector<Option> keyOptions(LiveOptions& live) {
  return {
      {"--key", &live.keyFile, "The monitor's secret key, from `termos keys`", "FILE"},
      {"--admit", &live.admitted, "A source's public key, or a folder of .pub files", "PATH"},
      {"--insecure", &live.insecure, "Listen beyond loopback without keys: anyone can then send events"},
  };
}

}  // namespace

ExitStatus watch(const WatchOptions& options, const std::function<ExitStatus(const Summary&)>& conclude) {
  Session session(options.session, loadScenarioSet(options.session.scenarios, options.session.quiet),
                  options.ui.sampling({.inputs = {options.live.keyFile}, .otherOutputs = {options.record}}));
  TraceInput recording;
  if (!options.record.empty()) recording.paths = {options.record};
  BoardOptions board = boardOptionsFor(recording, options.session, options.ui.analysis);
  board.traces.clear();
  Ui ui(options.ui, session, std::move(board));
  const ExitStatus status = settle(conclude(runWatched(options, session, ui)));
  ui.linger();
  return status;
}

Command watchCommand() {
  const auto options = std::make_shared<WatchOptions>();
  Command command{
      .name = "watch",
      .summary = "Check a running simulation against scenarios",
      .details =
          R"(After --, a COMMAND is started with TERMOS_ENDPOINT set to a private endpoint, and is never left running.
The run ends when all sources have ended, and the COMMAND has exited.

Examples:
  termos watch rules.termos --record run.mcap -- ./my-sim --seed 7
  termos watch rules/ --sources 2 --fail-fast      # then start two sources yourself)",
      .options = liveOptions(*options),
      .trailing = &options->command,
      .run = [options] { return watch(*options); }};
  command.add(sessionOptions(options->session));
  command.add(uiOptions(options->ui));
  command.add(grouped("Limits", limitOptions(options->live.limits)));
  command.add(grouped("Sources on other machines", keyOptions(options->live)));
  return command;
}

}  // namespace termos
