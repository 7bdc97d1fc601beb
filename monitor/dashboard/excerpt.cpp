// A witness has only the events that its run took. The page also shows those that passed by, so the input is read again
// around the verdict, from memory or from its files. One pass serves any number of verdicts: each has a Collector,
// which is offered the events at its roles' nodes and keeps the latest few of them. Events whose name the scenario
// has are kept apart, the first few too: such a near miss, like a reply with the wrong number, often explains the
// verdict.

#include "dashboard/excerpt.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "core/error.h"
#include "dashboard/event_json.h"
#include "dashboard/frame.h"
#include "dashboard/update_causes.h"
#include "language/walk.h"

namespace termos {
namespace {

constexpr Duration kLeadIn = 10 * kSecond;
constexpr std::size_t kMostBeforeStart = 20;
constexpr std::size_t kMostPassedBy = 300;
constexpr std::size_t kFrameNodes = 250;
constexpr std::size_t kFirstNearMisses = 40;

bool isLinkChange(EventKind kind) { return kind == EventKind::Link || kind == EventKind::Unlink; }

/// Of the messages, actions and tables that its statements wait for or forbid.
std::set<std::string_view> namesIn(const Scenario& scenario) {
  std::set<std::string_view> names;
  forEachStatement(scenario.body, [&](const Statement& statement) {
    names.insert(statement.names.begin(), statement.names.end());
    for (const EventForm& form : statement.events) names.insert(form.name);
  });
  return names;
}

/// Collects one verdict's excerpt. The witness's events are recognised by their text, since a file that is read
/// again has other symbols.
class Collector {
 public:
  Collector(const Verdict& verdict, const Witness& witness, const Scenario& scenario, const Symbols& symbols,
            std::span<const double> rings, Time horizon)
      : verdict_(verdict), rings_(rings), names_(namesIn(scenario)), causes_(witness, symbols) {
    const Time leadIn = verdict.start < kBeforeAll + kLeadIn ? kBeforeAll : verdict.start - kLeadIn;
    excerpt_.from = std::max({witness.windows.front().from, leadIn, std::min(horizon + 1, verdict.start)});
    for (std::size_t i = 0; i < witness.taken.size(); ++i) {
      const Witness::TakenStep& step = witness.taken[i];
      if (step.event) expect(*step.event, {step.time, eventJson(*step.event, symbols), i});
    }
    if (witness.event) expect(*witness.event, {verdict.time, eventJson(*witness.event, symbols), std::nullopt, true});
  }

  const Verdict& verdict() const { return verdict_; }
  Time from() const { return excerpt_.from; }

  /// The roles' nodes, as the cursor numbers them.
  const std::vector<NodeId>& adopt(const Cursor& cursor, const Symbols& symbols) {
    for (const NodeId node : verdict_.roles) {
      if (node == NodeId::None) continue;
      nodes_.push_back(cursor.symbols() != nullptr ? cursor.symbols()->internNode(symbols.node(node)) : node);
    }
    return nodes_;
  }

  bool hasRole(NodeId node) const { return std::ranges::count(nodes_, node) > 0; }

  /// An event at a role's node, or a change of one of its links. An instant's changes come before its other events.
  void offer(const Event& event, const Symbols& symbols) {
    if (event.time < from() || event.time > verdict_.time) return;
    keepUpdatesUpTo(isStepEvent(event.kind) ? event.time : justBefore(event.time));
    if (changesTopology(event.kind) && causes_.includes(event, symbols)) {
      kept_.emplace(count_++, Excerpt::Row{event.time, eventJson(event, symbols)});
      return;
    }
    if (event.kind == EventKind::Position || event.kind == EventKind::Node) return;
    if (isLinkChange(event.kind) && !(hasRole(event.node) && hasRole(event.peer))) return;
    Excerpt::Row row{event.time, eventJson(event, symbols)};
    if (found_ < witnessed_.size() && witnessed_[found_].time == row.time && witnessed_[found_].event == row.event) {
      kept_.emplace(count_++, witnessed_[found_++]);
      return;
    }
    const std::size_t place = count_++;
    kept_.emplace(place, std::move(row));
    const bool nearMiss = event.name != NameId::None && names_.contains(symbols.name(event.name));
    if (event.time < verdict_.start) {
      keepAmongLast(beforeStart_, kMostBeforeStart, place);
    } else if (!nearMiss) {
      keepAmongLast(passedBy_, kMostPassedBy, place);
    } else if (++nearMissCount_ > kFirstNearMisses) {
      keepAmongLast(nearMisses_, kMostPassedBy, place);
    }
  }

  void takeState(const FullState& state, const Symbols& symbols) {
    excerpt_.frame = frameJson(verdict_.time, state, symbols, {kFrameNodes, rings_, nodes_});
    Arena arena;
    for (const NodeId id : nodes_) {
      const Node node = state.nodes().find(id);
      if (node == Node::None) continue;
      const Event event = state.describe(node, verdict_.time, arena);
      if (event.kind == EventKind::Position || !event.fields.empty()) {
        excerpt_.roleStates.push_back(eventJson(event, symbols));
      }
    }
  }

  void giveUp(const std::string& why) {
    if (excerpt_.trouble.empty()) excerpt_.trouble = why;
  }

  Excerpt finish() && {
    keepUpdatesUpTo(verdict_.time);
    if (found_ < witnessed_.size()) giveUp("the input, read again, lacks some of the run's events");
    if (!excerpt_.trouble.empty()) {
      excerpt_.rows = std::move(witnessed_);
      excerpt_.leftOut = 0;
      return std::move(excerpt_);
    }
    std::size_t next = 0;
    for (auto& [place, row] : kept_) {
      row.gap = place - std::exchange(next, place + 1);
      excerpt_.rows.push_back(std::move(row));
    }
    return std::move(excerpt_);
  }

 private:
  void expect(const Event& event, Excerpt::Row row) {
    witnessed_.push_back(std::move(row));
    isUpdate_.push_back(!isStepEvent(event.kind));
  }

  void keepAmongLast(std::deque<std::size_t>& queue, std::size_t most, std::size_t place) {
    queue.push_back(place);
    if (queue.size() <= most) return;
    kept_.erase(queue.front());
    queue.pop_front();
    ++excerpt_.leftOut;
  }

  /// No input has the witness's updates. They come after their instant's changes, and before its other events.
  void keepUpdatesUpTo(Time time) {
    while (found_ < witnessed_.size() && isUpdate_[found_] && witnessed_[found_].time <= time) {
      kept_.emplace(count_++, witnessed_[found_++]);
    }
  }

  const Verdict& verdict_;
  std::span<const double> rings_;
  std::set<std::string_view> names_;
  UpdateCauses causes_;
  std::vector<NodeId> nodes_;
  Excerpt excerpt_;
  std::vector<Excerpt::Row> witnessed_;
  std::vector<bool> isUpdate_;  ///< For each of those.
  std::size_t found_ = 0;
  std::size_t count_ = 0;
  std::map<std::size_t, Excerpt::Row> kept_;
  std::deque<std::size_t> beforeStart_;
  std::deque<std::size_t> passedBy_;
  std::deque<std::size_t> nearMisses_;
  std::size_t nearMissCount_ = 0;
};

void handOut(const Event& event, const std::multimap<NodeId, Collector*>& byNode, const Symbols& symbols) {
  for (auto [entry, last] = byNode.equal_range(event.node); entry != last; ++entry) {
    entry->second->offer(event, symbols);
  }
  if (!isLinkChange(event.kind)) return;
  for (auto [entry, last] = byNode.equal_range(event.peer); entry != last; ++entry) {
    if (!entry->second->hasRole(event.node)) entry->second->offer(event, symbols);
  }
}

/// The collectors are in the order of their verdicts' times.
void scan(std::span<Collector* const> collectors, const Past& past, const Symbols& runSymbols) {
  const Time from = std::ranges::min(collectors, {}, &Collector::from)->from();
  Cursor cursor = past.cursorAt(std::max(justBefore(from), past.horizon()));
  const Symbols& symbols = cursor.symbolsOr(runSymbols);
  std::multimap<NodeId, Collector*> byNode;
  for (Collector* collector : collectors) {
    for (const NodeId node : collector->adopt(cursor, runSymbols)) byNode.emplace(node, collector);
  }
  for (Collector* collector : collectors) {
    const Time end = collector->verdict().time;
    for (auto instant = cursor.nextInstant(end); !instant.empty(); instant = cursor.nextInstant(end)) {
      for (const Event& event : instant) {
        if (changesTopology(event.kind)) handOut(event, byNode, symbols);
      }
      for (const Event& event : instant) {
        if (isStepEvent(event.kind)) handOut(event, byNode, symbols);
      }
    }
    collector->takeState(cursor.state(), symbols);
  }
}

}  // namespace

std::vector<Excerpt> gatherExcerpts(std::span<const Verdict* const> verdicts, std::span<const Scenario> scenarios,
                                    const Past& past, const Symbols& symbols) {
  const Time horizon = past.horizon();
  const std::vector<double> rings = ringsOf(scenarios);
  std::deque<Collector> collectors;
  std::vector<Collector*> reachable;
  for (const Verdict* verdict : verdicts) {
    const Scenario& scenario = scenarios[verdict->scenario];
    const std::vector<LinkRange>& ranges = scenario.ranges;
    const auto ownRings = ranges.empty() ? std::span<const double>() : ringsWithin(rings, ranges.back().metres);
    Collector& collector =
        collectors.emplace_back(*verdict, verdict->witness.value(), scenario, symbols, ownRings, horizon);
    if (verdict->start <= horizon) {
      collector.giveUp(fmt::format("events up to t={} are no longer kept", formatSeconds(horizon)));
    }
    if (verdict->time >= horizon) reachable.push_back(&collector);
  }
  std::ranges::stable_sort(reachable, {}, [](const Collector* collector) { return collector->verdict().time; });
  try {
    if (!reachable.empty()) scan(reachable, past, symbols);
  } catch (const Error& error) {
    for (Collector* collector : reachable) collector->giveUp(error.what());
  }
  std::vector<Excerpt> excerpts;
  for (Collector& collector : collectors) excerpts.push_back(std::move(collector).finish());
  return excerpts;
}

}  // namespace termos
