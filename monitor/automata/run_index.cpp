#include "automata/run_index.h"

#include <algorithm>

#include "plan/roles.h"

namespace termos {
namespace {

// The parts of a key; its filters follow, a bit each.
constexpr std::uint32_t kNode = 1;
constexpr std::uint32_t kPeer = 2;
constexpr std::uint32_t kNoPeer = 4;
constexpr std::uint32_t kWhereKey = 8;
constexpr std::uint32_t kWhereErrs = 16;
constexpr std::uint32_t kFirstFilter = 32;
constexpr std::size_t kMostFilters = 16;

/// What the filter's field must equal, or missing if that is not yet known.
Value knownValue(const Run& run, const Listener::Filter& filter) {
  const Scope scope = run.scope();
  if (filter.value.kind == Expression::Kind::Variable) return scope.variable(filter.value.index);
  if (!filter.fixed || (filter.roles & scope.assignment.free) != 0) return {};
  return run.subject->evaluator.evaluate(filter.value, scope);
}

/// Where the runs that know these parts of the event are entered. `number` is the listener's, among its shard's.
inline std::uint64_t keyOf(std::size_t number, const Listener& listener, const Arrival& arrival, std::uint32_t parts,
                           std::uint64_t whereKey) {
  std::uint64_t hash = number;
  if ((parts & kNode) != 0) hash = mixHash(hash, indexOf(arrival.node));
  if (listener.sameIdAs) hash = mixHash(hash, arrival.event.id.hash());
  for (std::uint32_t filters = parts / kFirstFilter; filters != 0; filters &= filters - 1) {
    hash = mixHash(hash, arrival.event.field(listener.filters[std::countr_zero(filters)].field).hash());
  }
  if ((parts & kPeer) != 0) hash = mixHash(hash, indexOf(arrival.peer));
  if ((parts & kWhereKey) != 0) hash = mixHash(hash, whereKey);
  return mixHash(hash, parts);
}

}  // namespace

void RunIndex::enrol(Subject& subject) {
  subject.firstListener = shapes_.size();
  shapes_.resize(shapes_.size() + subject.automaton.steps().listeners.size());
  forbidden_.enrol(subject);
}

void RunIndex::add(Run& run) {
  if (run.subject->probe != nullptr) [[unlikely]]
    run.subject->probe->waits(run);
  const Assignment& assignment = run.match->assignment;
  for (const Listener* listener : run.state->listeners) {
    if (!ForbiddenLog::serves(*run.subject, *listener, assignment)) addListener(run, *listener);
  }
  if (assignment.free != 0) forbidden_.follow(run);
  // Of the steps that need no input, only a false `await` is ever left enabled.
  for (const Step* step : run.state->immediate) awaits_.add(run, *step);
}

void RunIndex::addListener(Run& run, const Listener& listener) {
  const Assignment& assignment = run.match->assignment;
  const std::size_t number = run.subject->firstListener + listener.number;
  std::uint32_t parts = 0;
  std::uint64_t hash = number;
  bool selective = false;
  if (!contains(assignment.free, listener.role)) {
    parts |= kNode;
    hash = mixHash(hash, indexOf(assignment.nodes[listener.role]));
  }
  if (listener.sameIdAs) {
    const Value id = run.labels[*listener.sameIdAs]->id;
    hash = mixHash(hash, id.hash());
    selective = !id.isMissing();
  }
  for (std::size_t i = 0; i < std::min(listener.filters.size(), kMostFilters); ++i) {
    const Listener::Filter& filter = listener.filters[i];
    const Value value = knownValue(run, filter);
    if (!value.isMissing()) {
      parts |= kFirstFilter << i;
      hash = mixHash(hash, value.hash());
      selective = selective || filter.value.kind != Expression::Kind::Constant;
    } else if (!filter.simple) {
      break;  // It may give an evaluation error, which a mismatch in a later one must not hide.
    }
  }

  if (const Value value = listener.whereKey && !selective ? knownValue(run, listener.whereKey->ofRun) : Value();
      !value.isMissing()) {
    addKey(run, number, parts | kWhereKey, mixHash(hash, value.hash()));
    return addKey(run, number, parts | kWhereErrs, hash);
  }
  // The event may name the peer or name none, so to key on it takes two entries. That pays only where nothing else
  // tells apart the many runs at one node.
  if (listener.peer == Listener::Peer::MissingOrRole && !selective && !contains(assignment.free, listener.peerRole)) {
    addKey(run, number, parts | kPeer, mixHash(hash, indexOf(assignment.nodes[listener.peerRole])));
    parts |= kNoPeer;
  }
  addKey(run, number, parts, hash);
}

void RunIndex::addKey(Run& run, std::size_t listener, std::uint32_t parts, std::uint64_t hash) {
  std::forward_list<Shape>& shapes = shapes_[listener];
  auto shape = std::ranges::find(shapes, parts, &Shape::parts);
  if (shape == shapes.end()) shape = shapes.insert_after(shapes.before_begin(), {parts});
  waiters_.add(run, mixHash(hash, parts), shape->waiters);
}

RunIndex::Sieved RunIndex::sieve(Subject& subject, const Listener& listener, const Event& event) {
  if (listener.sieve.empty() && !listener.whereKey) return {true};
  sieved_.assign(subject.automaton.steps().labelCount, &event);
  const Scope scope{noRoles_, nullptr, sieved_.data()};
  for (const Formula& part : listener.sieve) {
    const std::optional<bool> holds = subject.evaluator.test(part, scope);
    if (holds != true) return {holds};
  }
  if (!listener.whereKey) return {true};
  const Value key = subject.evaluator.evaluate(listener.whereKey->ofEvent, scope);
  return key.isMissing() ? Sieved() : Sieved{true, key.hash()};
}

void RunIndex::collect(Subject& subject, const Listener& listener, const Arrival& arrival, std::uint64_t visit,
                       std::vector<Run*>& runs) {
  const std::size_t number = subject.firstListener + listener.number;
  std::uint32_t unfit = arrival.hasPeer() ? kNoPeer : kPeer;
  std::uint64_t whereKey = 0;
  if (listener.where && std::ranges::any_of(shapes_[number], &Shape::waiters)) {
    const auto [passes, key] = sieve(subject, listener, arrival.event);
    whereKey = key;
    if (passes == false) return;
    unfit |= passes ? kWhereErrs : kWhereKey;
  }
  for (const auto& [parts, waiters] : shapes_[number]) {
    if (waiters == 0 || (parts & unfit) != 0) continue;
    waiters_.collect(keyOf(number, listener, arrival, parts, whereKey), visit, runs);
  }
}

void RunIndex::addKeys(const Subject& subject, const Listener& listener, const Arrival& arrival,
                       std::vector<std::uint64_t>& keys) const {
  const std::size_t number = subject.firstListener + listener.number;
  const std::uint32_t unfit = (arrival.hasPeer() ? kNoPeer : kPeer) | kWhereKey | kWhereErrs;
  for (const auto& [parts, waiters] : shapes_[number]) {
    if (waiters != 0 && (parts & unfit) == 0) keys.push_back(keyOf(number, listener, arrival, parts, 0));
  }
}

}  // namespace termos
