#include "history/cut.h"

#include <algorithm>

#include "engine/engine.h"
#include "report/result_lines.h"

namespace termos {
namespace {

std::string lineOf(Verdict verdict, const Scenario& scenario, const Symbols& symbols) {
  std::string line;
  verdict.scenario = 0;
  ResultLines({&scenario, 1}, symbols).append(line, verdict);
  return line;
}

class Lookout final : public ResultSink {
 public:
  Lookout(const Scenario& scenario, const Symbols& symbols, Time time, std::string_view line)
      : scenario_(scenario), symbols_(symbols), time_(time), line_(line) {}

  void raise(const Verdict& verdict) override {
    seen = seen || (verdict.time == time_ && lineOf(verdict, scenario_, symbols_) == line_);
  }

  bool seen = false;

 private:
  const Scenario& scenario_;
  const Symbols& symbols_;
  Time time_;
  std::string_view line_;
};

/// The roles' nodes and whatever else in the witness may be a node's id, such as the members of a set of neighbours.
std::vector<OwnedValue> withMentioned(std::vector<OwnedValue> nodes, const Witness& witness) {
  const auto mention = [&](const Value& value) {
    for (const Value& member : value.kind() == Value::Kind::Set ? value.asSet() : std::span(&value, 1)) {
      if (member.kind() == Value::Kind::Integer || member.kind() == Value::Kind::Text) nodes.emplace_back(member);
    }
  };
  for (const NamedValue& value : witness.values) mention(*value.value);
  for (const NamedValue& part : witness.parts) mention(*part.value);
  for (const NamedValue& read : witness.state) mention(*read.value);
  for (const Witness::Path& path : witness.paths) nodes.insert(nodes.end(), path.nodes.begin(), path.nodes.end());
  return nodes;
}

/// The longest constant `for` of the scenario's `on` rules, if any has one.
std::optional<Duration> longestLifetime(const Scenario& scenario) {
  std::optional<Duration> longest;
  if (!scenario.rules) return longest;
  for (const StateRule& rule : *scenario.rules) {
    if (!rule.lifetime || rule.lifetime->kind != Expression::Kind::Constant) continue;
    longest = std::max({longest.value_or(0), rule.lifetime->constant->asDuration(), Duration{0}});
  }
  return longest;
}

/// A time whose writes are all gone just before `time`, though they take effect 1 ns late. So are those that a cut
/// causes by opening there, where everything appears at once.
Time beforeWritesAliveAt(Time time, Duration lifetime) {
  return time <= kBeforeAll + lifetime + 2 ? kBeforeAll : time - lifetime - 2;
}

/// The cuts to try, smallest first: more and more nodes, and for each set of nodes a longer stretch of time.
std::vector<CutPlan> candidatesFor(const Scenario& scenario, const Verdict& verdict, const Witness& witness,
                                   const Symbols& symbols, Time raisedBy) {
  std::vector<OwnedValue> roles;
  for (const NodeId node : verdict.roles) {
    if (node != NodeId::None) roles.emplace_back(symbols.node(node));
  }
  const Time opening = witness.windows.front().from;
  // With `on` rules an input ends 1 ns after its last instant, and so will the cut.
  const Time last = scenario.rules && verdict.reason == Reason::End ? justBefore(verdict.time) : verdict.time;
  // An error or an inconclusive run may end before its match is complete, and its verdict then comes later.
  const bool waits = verdict.outcome == Outcome::Error || verdict.outcome == Outcome::Inconclusive;
  const Time end = waits && verdict.reason != Reason::End ? raisedBy : last;
  const std::optional<Duration> lifetime = longestLifetime(scenario);
  std::vector<CutPlan> plans;
  for (const std::vector<OwnedValue>& nodes : {roles, withMentioned(roles, witness), {}}) {
    plans.push_back({nodes, opening, verdict.start, last});
    if (end != last) plans.push_back({nodes, opening, verdict.start, end});
    if (lifetime) {
      const Time from = beforeWritesAliveAt(opening, *lifetime);
      plans.push_back({nodes, from, beforeWritesAliveAt(verdict.start, *lifetime), end});
      if (opening != verdict.start) plans.push_back({nodes, from, from, end});
    }
    plans.push_back({nodes, kBeforeAll, kBeforeAll, end});
  }
  return plans;
}

}  // namespace

Cut::Cut(const Reopen& reopen, const CutPlan& plan)
    : plan_(plan),
      cursor_(reopen(justBefore(plan.from)), justBefore(plan.from)),
      opening_(cursor_.state().snapshot(plan.from)) {
  for (const OwnedValue& node : plan.nodes) nodes_.push_back(symbols().internNode(*node));
  std::ranges::sort(nodes_);
}

bool Cut::keeps(NodeId node) const { return nodes_.empty() || std::ranges::binary_search(nodes_, node); }

bool Cut::keeps(const Event& event) const {
  if (event.kind == EventKind::Tick || !keeps(event.node)) return false;
  if (isStepEvent(event.kind)) return event.time >= plan_.stepsFrom;
  return (event.kind != EventKind::Link && event.kind != EventKind::Unlink) || keeps(event.peer);
}

void Cut::select(std::span<const Event> instant, Batch& batch) {
  batch.events.clear();
  std::ranges::copy_if(instant, std::back_inserter(batch.events), [&](const Event& event) { return keeps(event); });
  if (!given_.apply(batch.events).empty()) given_.commit(instant.front().time);
  for (const Event& event : instant) {
    if (keeps(event)) continue;
    for (const NodeId node : {event.node, event.peer}) mendPresence(node, event.time, batch);
  }
}

// An event that is left out may be the one that made a node present. Then the cut says so with a `node` event.
void Cut::mendPresence(NodeId id, Time time, Batch& batch) {
  if (id == NodeId::None || !keeps(id)) return;
  const Node node = cursor_.state().nodes().find(id);
  if (node == Node::None) return;
  const bool present = cursor_.state().nodes().isPresent(node);
  const Node given = given_.nodes().find(id);
  if (given != Node::None && given_.nodes().isPresent(given) == present) return;
  const std::array<Event, 2> visit = {{{time, EventKind::Node, id}, {time, EventKind::Leave, id}}};
  const std::span<const Event> events = std::span(visit).first(present ? 1 : 2);
  given_.apply(events);
  given_.commit(time);
  std::ranges::copy(events, std::back_inserter(batch.events));
}

bool Cut::next(Batch& batch) {
  if (ended_) return false;
  batch.clear();
  if (!std::exchange(opened_, true)) {
    std::ranges::copy(cursor_.nextInstant(plan_.from), std::back_inserter(opening_.events));
    select(opening_.events, batch);
  }
  while (batch.events.empty() && !ended_) {
    const std::span<const Event> instant = cursor_.nextInstant(plan_.to);
    select(instant, batch);
    ended_ = instant.empty();
  }
  batch.promise = cursor_.time();
  return true;
}

std::optional<CutPlan> planCut(const Reopen& reopen, const Scenario& scenario, EngineOptions options,
                               const Verdict& verdict, const Symbols& symbols, Time raisedBy) {
  if (!verdict.witness) return std::nullopt;
  const std::string line = lineOf(verdict, scenario, symbols);
  options.raised.reset().set(indexOf(verdict.outcome));
  options.sampledWitnesses = 0;
  for (const CutPlan& plan : candidatesFor(scenario, verdict, *verdict.witness, symbols, raisedBy)) {
    Cut cut(reopen, plan);
    Lookout lookout(scenario, cut.symbols(), verdict.time, line);
    Engine engine({&scenario, 1}, cut.symbols(), options, lookout);
    for (Batch batch; cut.next(batch);) engine.handle(batch);
    engine.finish(false);
    if (lookout.seen) return plan;
  }
  return std::nullopt;
}

}  // namespace termos
