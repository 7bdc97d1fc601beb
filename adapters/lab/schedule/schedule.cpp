#include "lab/schedule/schedule.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/error.h"
#include "lab/news.h"
#include "lab/schedule/change_reader.h"
#include "lab/schedule/churn.h"
#include "lab/schedule/director.h"
#include "report/wording.h"

namespace termos::lab {
namespace {

struct ReadTrace {
  std::vector<Change> changes;
  Time end = 0;
  std::set<std::string> otherActions;
};

/// Without an origin, the first event's time is taken. It stops reading after `limit`.
ReadTrace readChanges(const TraceInput& input, std::optional<Time> origin, std::optional<Time> limit) {
  Symbols symbols;
  const std::unique_ptr<EventSource> source = openTraces(input, symbols);
  ReadTrace trace;
  ChangeReader reader(origin);
  const auto inFile = [&](const auto& work) {
    try {
      work();
    } catch (const Error& error) {
      throw Error(input.paths.front() + ": " + error.what());
    }
  };
  for (Batch batch; source->next(batch);) {
    inFile([&] { std::ranges::move(reader.read(batch, symbols), std::back_inserter(trace.changes)); });
    trace.end = reader.reached().value_or(0);
    if (static_cast<double>(trace.end) > kLongestSeconds * kSecond) {
      throw Error(input.paths.front() +
                  ": its times run for decades; begin it at 0, or give it as trace under [links]");
    }
    if (limit && trace.end > *limit) break;
  }
  const WordedEnding ending = worded(source->ending());
  for (const remark::Worded& warning : ending.warnings) warn(warning.text);
  if (!ending.doubts.empty()) throw Error(ending.doubts.front().text);
  inFile([&] { reader.checkReachedOrigin(); });
  trace.otherActions = reader.otherActions();
  return trace;
}

void mergeInto(std::vector<Change>& changes, std::vector<Change> more) {
  changes.insert(changes.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
  std::ranges::stable_sort(changes, {}, &Change::time);
}

std::vector<Change> directed(std::vector<Change> changes, Director director, const std::string& file) {
  try {
    changes = director.direct(std::move(changes));
  } catch (const Error& error) {
    throw Error(std::string_view(error.what()).starts_with(file) ? error.what() : file + ": " + error.what());
  }
  if (director.lacksRange()) throw Error(fmt::format("{}: {}", file, kRangeIsMissing));
  return changes;
}

Words nodesIn(const std::vector<Change>& changes) {
  Words nodes;
  std::set<std::string> seen;
  for (const Change& change : changes) {
    if (change.kind == EventKind::Node && seen.insert(change.node).second) nodes.push_back(change.node);
  }
  return nodes;
}

/// A slip in an id would otherwise make a new node, or a fault that never strikes.
void checkNamedNodes(const Settings& settings, const Words& nodes) {
  const auto check = [&](const std::string& id, const std::string& place) {
    if (id.empty() || std::ranges::count(nodes, id) > 0) return;
    throw Error(fmt::format("{}: the lab has no node {}", place, id));
  };
  for (const auto& [change, place] : settings.listed) {
    for (const std::string& id : {change.node, change.peer}) check(id, place);
  }
  for (const auto& [id, node] : settings.nodes) check(id, node.place);
  if (!settings.probes) return;
  for (const auto& [source, destination] : settings.probes->flows) {
    for (const std::string& id : {source, destination}) check(id, settings.file + ": [probes]");
  }
}

std::vector<Change> listedChanges(const Settings& settings) {
  std::vector<Change> changes;
  for (const ListedChange& listed : settings.listed) changes.push_back(listed.change);
  std::ranges::stable_sort(changes, {}, &Change::time);
  return changes;
}

/// The nodes and their churn, where no trace or command gives them.
std::vector<Change> ownChanges(const Settings& settings) {
  Words nodes = settings.nodeIds;
  for (std::size_t id = 1; id <= settings.nodeCount.value_or(0); ++id) nodes.push_back(std::to_string(id));
  if (nodes.empty()) throw Error(settings.file + ": say how many nodes there are, as in nodes = 3");
  checkNamedNodes(settings, nodes);
  std::vector<Change> changes;
  for (const std::string& id : nodes) changes.push_back({0, EventKind::Node, id});
  if (!settings.churn) return changes;
  std::optional<std::vector<Pair>> first;
  if (settings.listsFirstLinks) first.emplace();
  for (const auto& [change, place] : settings.listed) {
    if (first && change.time == 0 && change.kind == EventKind::Link) first->emplace_back(change.node, change.peer);
  }
  mergeInto(changes, churnLinks(*settings.churn, nodes, first, settings.seed));
  return changes;
}

Schedule scheduleBesideCommand(const Settings& settings) {
  if (settings.churn && settings.churn->faults > 0) {
    throw Error(settings.file + ": random faults need the nodes beforehand, so they don't go with sumo or command");
  }
  for (const auto& [change, place] : settings.listed) {
    if (change.kind != EventKind::Action) throw Error(place + ": beside sumo or command, only faults can be listed");
  }
  if (!settings.nodeIds.empty()) checkNamedNodes(settings, settings.nodeIds);
  Schedule schedule{listedChanges(settings), settings.nodeIds, settings.duration, /*isWhole=*/false};
  seedImpairments(schedule.changes, settings.seed);
  return schedule;
}

Time lastEffectOf(const std::vector<Change>& changes) {
  Time last = 0;
  for (const Change& change : changes) {
    last = std::max(last, change.time + (change.kind == EventKind::Action ? faultIn(change).lasts.value_or(0) : 0));
  }
  return last;
}

/// Leaves out what comes after the end, and warns of those of the `wanted` faults that so come to nothing.
void cutAtEnd(Schedule& schedule, const std::vector<Change>& wanted) {
  std::erase_if(schedule.changes, [&](const Change& change) { return change.time > *schedule.end; });
  schedule.nodes = nodesIn(schedule.changes);
  for (const std::string& warning : vainFaults(wanted, schedule.nodes, *schedule.end)) warn(warning);
}

}  // namespace

Schedule makeSchedule(const Settings& settings) {
  if ((settings.trace || !settings.command.empty()) && settings.churn && settings.churn->changes > 0) {
    throw Error(settings.file + ": links come from [links] or from [churn], not from both; set churn's changes to 0");
  }
  if (!settings.command.empty()) return scheduleBesideCommand(settings);
  ReadTrace source =
      settings.trace ? readChanges(*settings.trace, settings.from, settings.duration) : ReadTrace{ownChanges(settings)};
  mergeInto(source.changes, listedChanges(settings));
  Schedule schedule{
      directed(std::move(source.changes), {settings, Director::Source::Outside, settings.range}, settings.file)};
  if (settings.churn) mergeInto(schedule.changes, churnFaults(*settings.churn, schedule.changes, settings.seed));
  schedule.end = settings.duration.value_or(std::max(source.end, lastEffectOf(schedule.changes)) + settings.settle);
  if (settings.trace) checkNamedNodes(settings, nodesIn(schedule.changes));
  cutAtEnd(schedule, listedChanges(settings));
  if (schedule.nodes.empty()) throw Error(settings.file + ": the trace has no positions or links of the lab's nodes");
  for (const std::string& id : settings.nodeIds) {
    if (std::ranges::count(schedule.nodes, id) == 0) warn(fmt::format("the trace has no node {} during the run", id));
  }
  seedImpairments(schedule.changes, settings.seed);
  return schedule;
}

Schedule readSchedule(const std::string& path, const Settings& settings) {
  ReadTrace trace = readChanges({.paths = {path}}, 0, std::nullopt);
  const bool hasLinks = std::ranges::count(trace.changes, EventKind::Link, &Change::kind) > 0;
  const Director director(settings, Director::Source::Played, hasLinks ? std::nullopt : settings.range);
  Schedule schedule{.changes = directed(std::move(trace.changes), director, path), .end = trace.end};
  if (settings.durationWasSet) schedule.end = settings.duration;
  cutAtEnd(schedule, std::vector(schedule.changes));
  if (schedule.nodes.empty()) throw Error(path + ": the schedule has no nodes");
  for (const std::string& name : settings.setForSchedule) {
    warn(fmt::format("--set {} has no effect, since --play gives the nodes, links and faults", name));
  }
  if (!trace.otherActions.empty()) {
    warn(fmt::format("{}: only actions with the name {} are played, and so not {}", path, kFaultAction,
                     fmt::join(trace.otherActions, ", ")));
  }
  seedImpairments(schedule.changes, settings.seed);
  return schedule;
}

Words vainFaults(const std::vector<Change>& changes, const Words& nodes, Time end) {
  Words warnings;
  for (const Change& change : changes) {
    if (change.kind != EventKind::Action) continue;
    std::string cause;
    for (const std::string& id : {change.peer, change.node}) {
      if (!id.empty() && std::ranges::count(nodes, id) == 0) cause = "the run has no node " + id;
    }
    if (change.time > end) cause = fmt::format("the run ends at {} s", formatSeconds(end));
    if (cause.empty()) continue;
    warnings.push_back(fmt::format("the fault {} of node {} at {} s never happens: {}", spelling(faultIn(change).kind),
                                   change.node, formatSeconds(change.time), cause));
  }
  return warnings;
}

void seedImpairments(std::vector<Change>& changes, std::uint64_t seed) {
  for (Change& change : changes) {
    if (change.kind != EventKind::Action || faultIn(change).kind != Fault::Kind::Impair) continue;
    const std::uint64_t own =
        mixHash(mixHash(seed, Value::text(change.node).hash()), static_cast<std::uint64_t>(change.time));
    change.fields.emplace("seed", Value::integer(static_cast<std::int64_t>(own % 1'000'000'000)));
  }
}

}  // namespace termos::lab
