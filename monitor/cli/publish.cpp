#include <algorithm>

#include "cli/commands.h"
#include "cli/session_options.h"
#include "cli/signals.h"
#include "cli/trace_input.h"
#include "report/terminal.h"
#include "session/publisher.h"

namespace termos {
namespace {

struct PublishOptions {
  TraceInput trace{.paths = {""}};
  client::Options client;  ///< What is empty here comes from the environment.
  std::optional<double> timeout;
  bool quiet = false;
};

client::Options clientOptionsFor(const PublishOptions& options) {
  const client::Options& given = options.client;
  client::Options all = client::Options::fromEnvironment(
      given.name.empty() ? traceNames(options.trace).front() : given.name, given.siblings);
  if (!given.endpoint.empty()) all.endpoint = given.endpoint;
  if (all.endpoint.empty()) all.endpoint = client::kDefaultEndpoint;
  if (!given.keyFile.empty()) all.keyFile = given.keyFile;
  if (!given.monitorKeyFile.empty()) all.monitorKeyFile = given.monitorKeyFile;
  if (options.timeout) {
    all.joinTimeout = all.resumeTimeout =
        std::chrono::ceil<std::chrono::milliseconds>(client::seconds(std::min(*options.timeout, 1e9)));
  }
  return all;
}

ExitStatus sendTrace(const PublishOptions& options) {
  if (options.quiet) quietenLog();
  Symbols symbols;
  const std::unique_ptr<EventSource> trace = openTraces(options.trace, symbols);
  catchInterrupts();
  return reportEnding(publish(*trace, symbols, clientOptionsFor(options), interrupted));
}

}  // namespace

Command publishCommand() {
  const auto options = std::make_shared<PublishOptions>();
  client::Options& client = options->client;
  Command command{
      .name = "publish",
      .summary = "Send a trace to a monitor, as a live source",
      .details = R"(It exits once the monitor has everything. Verdicts are the monitor's business, not this command's.

Examples:
  termos publish run.jsonl --speed 10
  ./my-sim | termos publish - --name my-sim --to tcp://127.0.0.1:6000)",
      .options =
          {
              {"FILE", &options->trace.paths.front(), "A recording or a trace; - is standard input", "", true},
              {"--to", &client.endpoint, "The monitor; else TERMOS_ENDPOINT, or tcp://127.0.0.1:5757", "ENDPOINT"},
              {"--name", &client.name, "This source's name; else the file's", "SOURCE"},
              {"--sibling", &client.siblings, "A source that the monitor must also wait for", "SOURCE"},
              speedOption(options->trace),
              quietOption(options->quiet),
              {"--timeout", &options->timeout, "Wait this long for a monitor to appear (30) or come back (10)",
               "SECONDS"},
              {"--key", &client.keyFile, "This source's secret key; else TERMOS_KEY", "FILE"},
              {"--monitor-key", &client.monitorKeyFile, "The monitor's public key; else TERMOS_MONITOR_KEY", "FILE"},
          },
      .run = [options] { return sendTrace(*options); }};
  command.add(traceOptions(options->trace));
  return command;
}

}  // namespace termos
