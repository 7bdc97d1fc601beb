#include <fmt/core.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/session_options.h"
#include "cli/signals.h"
#include "cli/trace_input.h"
#include "core/error.h"
#include "inspect/event_listing.h"
#include "report/terminal.h"

namespace termos {
namespace {

struct EventsOptions {
  ListingRequest request;
  std::string from;
  std::string to;
  std::string stateAt;
  bool quiet = false;
};

void readTimes(EventsOptions& options) {
  ListingRequest& request = options.request;
  if (const auto from = timeOption("--from", options.from)) request.from = from->time;
  if (const auto to = timeOption("--to", options.to)) request.to = to->time;
  if (const auto at = timeOption("--state-at", options.stateAt)) request.stateAt = at->time;
  if (request.from > request.to) throw Error(fmt::format("--from {} is after --to {}", options.from, options.to));
  if (request.stateAt && !(options.from + options.to).empty()) {
    throw Error("--state-at shows one moment, so it goes with neither --from nor --to");
  }
}

ExitStatus showEvents(EventsOptions& options) {
  if (options.quiet) quietenLog();
  readTimes(options);
  checkOutputs(std::vector<std::string>{"-"}, filesOf(options.request.traces));
  OutputFile out("-");
  catchInterrupts();
  try {
    const Listing listing = listEvents(options.request, out, interrupted);
    for (const std::string& note : listing.notes) logWarning(note);
    return settle(reportEnding(listing.flaws));
  } catch (const Error&) {
    // `| head` and `| less` are the usual ways to read a long listing, and deserve no complaint.
    if (readerIsGone(STDOUT_FILENO)) return ExitStatus::Refused;
    throw;
  }
}

std::vector<Option> filterOptions(EventsOptions& options) {
  FilterTexts& filters = options.request.filters;
  return {
      {"--node", &filters.nodes, "It happens at this node, or at one that fits this glob", "ID"},
      {"--peer", &filters.peers, "It is sent to this node or received from it, or is a link of it", "ID"},
      {"--kind", &filters.kinds, "send, receive, action, put, erase, link, unlink, position, node, leave or tick",
       "KIND"},
      {"--name", &filters.names, "Its message, action or table has this name, or fits this glob", "NAME"},
      {"--id", &filters.ids, "Its message has this id", "ID"},
      {"--row", &filters.rows, "It changes the row with this key", "KEY"},
      {"--field", &filters.fields, "A field or attribute has this value, or is a set that holds it", "NAME=VALUE"},
      {"--where", &filters.conditions, "Its fields meet all of these: 'speed > 30 and type != bus'", "CONDITION"},
      {"--from", &options.from, "It happens at this time or later", "SECONDS"},
      {"--to", &options.to, "It happens at this time or earlier", "SECONDS"},
  };
}

}  // namespace

Command eventsCommand() {
  const auto options = std::make_shared<EventsOptions>();
  Command command{.name = "events",
                  .summary = "List a trace's events, filtered by node, name, field and time",
                  .details = R"(The lines can be pasted into a stored test. `termos info` lists the names to filter by.

Examples:
  termos events run.mcap --node 12 --from 19.5 --to 20.7
  termos events run.mcap --field uid=12149                 # follow a packet across nodes
  termos events run.mcap --name drop --count-by reason
  termos events run.mcap --name route --row 3 --state-at 20.634)",
                  .options = {{"--state-at", &options->stateAt,
                               "List the positions, attributes, links and rows as they are at this time", "SECONDS"},
                              {"--count-by", &options->request.countBy,
                               "Count the events by node, peer, kind, name, row or a field; may be repeated", "KEY"},
                              {"--json", &options->request.json, "Print JSON Lines, which are a trace again"},
                              untilFirstEndOption(options->request.untilFirstEnd),
                              quietOption(options->quiet)},
                  .run = [options] { return showEvents(*options); }};
  command.add(grouped("Which events (an event must pass each filter; repeats of one filter mean \"or\")",
                      filterOptions(*options)));
  addTraceArguments(command, options->request.traces);
  return command;
}

}  // namespace termos
