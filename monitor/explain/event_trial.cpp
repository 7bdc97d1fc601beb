#include "explain/event_trial.h"

#include <fmt/format.h>

#include <algorithm>

#include "explain/fillings.h"
#include "report/alert.h"

namespace termos {

EventTrial::EventTrial(Subject& subject, const Listener& listener, RunStore& store, const WaitStamps& stamps,
                       Tester& tester, bool exhaustive)
    : subject_(subject),
      listener_(listener),
      store_(store),
      stamps_(stamps),
      tester_(tester),
      allowance_(exhaustive),
      startsRuns_(subject.scenario.startedByEvents && !listener.forbids &&
                  std::ranges::count(subject.automaton.start().listeners, &listener) > 0),
      funnel_{listener.quote, listener.forbids} {
  const Scenario& scenario = subject.scenario;
  const int line = listener.quote.line;
  RunStore::reset(fresh_, subject);
  addHurdle(startsRuns_ ? Hurdle::Kind::Start : Hurdle::Kind::Waiting, {line, scenario.roles[listener.role]});
  if (listener.peer != Listener::Peer::Any) {
    addHurdle(Hurdle::Kind::Peer,
              {line, listener.peer == Listener::Peer::Missing ? "" : scenario.roles[listener.peerRole]});
  }
  if (listener.sameIdAs) addHurdle(Hurdle::Kind::Id, {line, ""});
  for (const Listener::Filter& filter : listener.filters) {
    const std::string_view field = tester.world().symbols.name(filter.field);
    Quote text = quoteOf(filter.value, scenario);
    text.text = field == kKeyField ? fmt::format("[{}]", text.text) : fmt::format("{} = {}", field, text.text);
    addHurdle(Hurdle::Kind::Pattern, text, &filter);
  }
  if (!listener.where) return;
  for (const Formula* part : andParts(*listener.where))
    addHurdle(Hurdle::Kind::Where, quoteOf(*part, scenario), nullptr, part);
}

void EventTrial::addHurdle(Hurdle::Kind kind, Quote quote, const Listener::Filter* filter, const Formula* condition) {
  funnel_.hurdles.push_back({kind, std::move(quote)});
  Test& test = tests_.emplace_back(Test{filter, condition});
  if (filter != nullptr) test.reads.add(filter->value);
  if (condition != nullptr) test.reads.add(*condition);
}

void EventTrial::list(WaitStamps::Stamped waiting) {
  constexpr std::size_t kWorthASweep = 4096;
  waiting_[waiting.run->match->assignment.nodes[listener_.role]].push_back(waiting);
  if (listingsUntilSweep_-- > 0) return;
  listingsUntilSweep_ = kWorthASweep;
  for (auto& [node, runs] : waiting_) {
    std::erase_if(runs, [&](WaitStamps::Stamped listed) { return !stamps_.isCurrent(listed); });
    listingsUntilSweep_ += runs.size();
  }
  absl::erase_if(waiting_, [](const auto& atNode) { return atNode.second.empty(); });
}

void EventTrial::examine(const Arrival& arrival) {
  mayBeHeldBack_ = false;
  if (arrival.event.name != listener_.name || arrival.event.kind != listener_.kind) return;
  ++funnel_.seen;
  allowance_.earn();
  if (!allowance_.covers(0)) {
    ++funnel_.unexamined;
    return;
  }
  Attempt attempt{arrival};
  if (startsRuns_) tryOnFresh(attempt);
  mayBeHeldBack_ = fits(attempt);
  tryOnWaiting(arrival.node, attempt);
  tryOnWaiting(Node::None, attempt);
  count(attempt);
}

void EventTrial::noteHeldBack() { funnel_.heldBack += std::exchange(mayBeHeldBack_, false) ? 1 : 0; }

void EventTrial::count(Attempt& attempt) {
  for (std::size_t place = 0; place <= attempt.hurdle && place < tests_.size(); ++place) ++funnel_.hurdles[place].tried;
  if (fits(attempt)) {
    ++funnel_.fitted;
    return;
  }
  Hurdle& hurdle = funnel_.hurdles[attempt.hurdle];
  ++hurdle.refused;
  const Event& event = attempt.arrival.event;
  const double gap = attempt.gap.value_or(kUnmeasuredGap);
  if (!hurdle.isNearer(gap)) return;
  hurdle.nearMiss = {event.time, describeStepEvent(event, tester_.world().symbols), std::move(attempt.why), gap};
}

// The latest runs come first, since an event mostly answers one of those.
void EventTrial::tryOnWaiting(Node node, Attempt& attempt) {
  const auto atNode = waiting_.find(node);
  if (atNode == waiting_.end()) return;
  std::vector<WaitStamps::Stamped>& runs = atNode->second;
  for (std::size_t left = runs.size(); left > 0 && !fits(attempt); --left) {
    const WaitStamps::Stamped listed = runs[left - 1];
    if (stamps_.isCurrent(listed)) {
      tryFrom(0, *listed.run, listed.run->match->assignment, attempt);
    } else {
      runs[left - 1] = runs.back();
      runs.pop_back();
    }
  }
}

void EventTrial::tryOnFresh(Attempt& attempt) {
  GraphSeq& graphSeq = store_.graphSeq();
  starts_.clear();
  if (graphSeq.storesStarts()) {
    Assignment hint = graphSeq.nothingBound();
    hint.nodes[listener_.role] = attempt.arrival.node;
    hint.free &= ~only(listener_.role);
    graphSeq.findStarts({&hint, 1}, starts_);
  }
  if (Match* root = graphSeq.rootIfStarting()) starts_.push_back(root);
  for (Match* match : starts_) {
    fresh_.match = match;
    tryFrom(0, fresh_, match->assignment, attempt);
  }
}

std::optional<std::pair<Role, Node>> EventTrial::pinAt(std::size_t place, const Arrival& arrival) const {
  if (place == 0) return std::pair(listener_.role, arrival.node);
  if (funnel_.hurdles[place].kind == Hurdle::Kind::Peer && listener_.peer == Listener::Peer::MissingOrRole &&
      arrival.hasPeer()) {
    return std::pair(listener_.peerRole, arrival.peer);
  }
  const Listener::Filter* filter = tests_[place].filter;
  if (filter == nullptr || filter->value.kind != Expression::Kind::RoleId) return std::nullopt;
  return std::pair(filter->value.index, tester_.world().nodes.find(arrival.event.field(filter->field)));
}

void EventTrial::tryFrom(std::size_t place, const Run& run, const Assignment& assignment, Attempt& attempt) {
  if (fits(attempt)) return;
  tester_.world().checkAbandoned();
  for (; place < tests_.size(); ++place) {
    allowance_.spend(1);
    const auto pin = pinAt(place, attempt.arrival);
    const RoleSet wanted = pin ? only(pin->first) & assignment.free
                               : rolesMissing(tests_[place].reads, assignment, store_.graphSeq().sequence());
    if (wanted != 0) return fill(wanted, place, run, assignment, attempt);
    const auto refused = [&](double gap, absl::FunctionRef<std::string()> why) { refuse(place, gap, why, attempt); };
    if (!passes(place, run, assignment, attempt.arrival, refused)) return;
  }
  attempt.hurdle = tests_.size();
}

void EventTrial::fill(RoleSet wanted, std::size_t place, const Run& run, const Assignment& assignment,
                      Attempt& attempt) {
  Assignment draft = draftOf(run, assignment);
  const auto pin = pinAt(place, attempt.arrival);
  if (pin) {
    draft.nodes[pin->first] = pin->second;
    draft.free &= ~wanted;
  }
  bool filled = false;
  if (!pin || pin->second != Node::None) {
    const RoleSet given = run.match->assignment.free & ~draft.free;
    store_.graphSeq().complete(*run.match, draft, wanted, given, [&](const Assignment& filling, Time since) {
      allowance_.spend(1);
      if (fits(attempt) || !store_.covers(run, filling, since) || !canBeFilled(run, filling, store_)) return;
      filled = true;
      tryFrom(place, run, filling, attempt);
    });
  }
  if (filled || place == 0 || fits(attempt)) return;
  const auto why = [&] {
    const std::string& role = subject_.scenario.roles[std::countr_zero(wanted)];
    if (!pin) return "no node can be " + role;
    if (pin->second == Node::None) return fmt::format("it names no known node as {}", role);
    return fmt::format("node {} cannot be {} here", formatNodeId(tester_.world().nodes.idValue(pin->second)), role);
  };
  refuse(place, kUnmeasuredGap, why, attempt);
}

bool EventTrial::passes(std::size_t place, const Run& run, const Assignment& assignment, const Arrival& arrival,
                        Refused refused) {
  const Event& event = arrival.event;
  const World& world = tester_.world();
  const Hurdle::Kind kind = funnel_.hurdles[place].kind;
  if (place == 0) return assignment.nodes[listener_.role] == arrival.node && canBeFilled(run, assignment, store_);
  if (kind == Hurdle::Kind::Peer) {
    const bool wantsNone = listener_.peer == Listener::Peer::Missing;
    const Node wanted = assignment.nodes[listener_.peerRole];
    if (!arrival.hasPeer() || (!wantsNone && wanted == arrival.peer)) return true;
    refused(kUnmeasuredGap, [&] {
      if (wantsNone) return std::string();
      return fmt::format("{} is {}", funnel_.hurdles[place].quote.text, formatNodeId(world.nodes.idValue(wanted)));
    });
    return false;
  }
  if (kind == Hurdle::Kind::Id) {
    const Value sent = run.labels[*listener_.sameIdAs]->id;
    if (sent == event.id) return true;
    refused(kUnmeasuredGap, [&] {
      return fmt::format("its id is {}, and the send's is {}", formatValue(event.id), formatValue(sent));
    });
    return false;
  }

  labels_ = run.labels;
  if (listener_.label) labels_[*listener_.label] = &event;
  const Scope scope{assignment, run.variables.data(), labels_.data(), &listener_, &event};
  const Test& test = tests_[place];
  if (test.condition != nullptr) return tester_.holds(*test.condition, scope, refused);
  const std::string_view field = world.symbols.name(test.filter->field);
  return tester_.matches(field == kKeyField ? "the key" : field, event.field(test.filter->field), test.filter->value,
                         scope, refused);
}

void EventTrial::refuse(std::size_t place, double gap, absl::FunctionRef<std::string()> why, Attempt& attempt) const {
  if (!attempt.isBettered(place, gap)) return;
  attempt.hurdle = place;
  attempt.gap = gap;
  if (funnel_.hurdles[place].isNearer(gap)) attempt.why = why();
}

}  // namespace termos
