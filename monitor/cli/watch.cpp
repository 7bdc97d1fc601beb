#include "cli/watch.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "cli/commands.h"
#include "cli/recorded_run.h"
#include "cli/signals.h"
#include "cli/terminal_view.h"
#include "core/error.h"
#include "report/console.h"
#include "report/wording.h"
#include "session/live_run.h"
#include "session/renamings.h"
#include "termos/client.h"

namespace termos {
namespace {

std::vector<std::string> inputsOf(const WatchOptions& options) {
  std::vector<std::string> files = {options.live.keyFile};
  for (const auto& mapping : loadRenamings(options.maps))
    files.insert(files.end(), mapping->files.begin(), mapping->files.end());
  return files;
}

LiveRunOptions liveRunFor(const WatchOptions& options, const ScenarioSet& scenarios) {
  LiveOptions live = options.live;
  if (live.endpoint.empty() && options.command.empty()) live.endpoint = client::kDefaultEndpoint;
  live.untilFirstEnd = options.session.untilFirstEnd;
  if (options.sourceTimeout) {
    live.sourceTimeout = std::chrono::milliseconds(std::llround(std::clamp(*options.sourceTimeout * 1e3, 1.0, 1e12)));
  }
  live.onNews = logNews;
  live.onTrouble = [](const InputRemark& trouble) { logWarning(worded(trouble).text); };
  return {.live = std::move(live),
          .command = options.command,
          .commandOutputToStandardError = options.session.outputs.usesStandardOutput(),
          .record = options.record,
          .setup = describeRun(options.session, scenarios),
          .writing = {.overwrite = options.overwrite, .ownThread = options.session.threads > 1},
          .mappings = loadRenamings(options.maps)};
}

/// The sources and the command are gone when it returns.
Summary runLive(const WatchOptions& options, Session& session, TerminalView& terminal, Ui& ui) {
  LiveRun run(liveRunFor(options, session.scenarios()), session, interrupted);
  const LiveSource& sources = run.sources();
  if (!sources.endpoint().empty()) logNews("listening at " + sources.endpoint());
  terminal.note = [&] { return run.note(); };
  ui.followSources([&] { return sources.status(); });
  const absl::Cleanup leave = [&] { ui.followSources([last = sources.status()] { return last; }); };
  return session.run(run, interrupted);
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
      {"--map", &options.maps, "Rename messages, fields and nodes by this .toml file, also in the recording",
       "MAPPING"},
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
  Session session(options.session, loadScenarioSet(options.session.scenarios, diagnosticPrinter(options.session.quiet)),
                  options.ui.sampling({.inputs = inputsOf(options), .otherOutputs = {options.record}, .live = true}));
  TerminalView terminal(session, options.session);
  catchInterrupts();
  TraceInput recording;
  if (!options.record.empty()) recording.paths = {options.record};
  BoardOptions board = boardOptionsFor(recording, options.session, options.ui.analysis);
  board.traces.clear();
  Ui ui(options.ui, session, std::move(board));
  const ExitStatus status = ui.settle(conclude(runLive(options, session, terminal, ui)));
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
