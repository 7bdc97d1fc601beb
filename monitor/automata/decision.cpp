#include "automata/decision.h"

#include "plan/roles.h"

namespace termos {
namespace {

enum class Answer : std::uint8_t { No, Yes, Error };

bool isAbout(const Listener& listener, const Event& event) {
  return listener.name == event.name && listener.kind == event.kind;
}

/// All that does not depend on the roles or the filters.
bool fitsEnvelope(const Run& run, const Listener& listener, const Arrival& arrival) {
  if (!isAbout(listener, arrival.event)) return false;
  if (listener.peer == Listener::Peer::Missing && arrival.hasPeer()) return false;
  return !listener.sameIdAs || run.labels[*listener.sameIdAs]->id == arrival.event.id;
}

bool needsPeer(const Listener& listener, const Arrival& arrival) {
  return listener.peer == Listener::Peer::MissingOrRole && arrival.hasPeer();
}

Answer accepts(Run& run, const Listener& listener, const Assignment& assignment, const Arrival& arrival,
               const SequencePlan& sequence) {
  if (assignment.nodes[listener.role] != arrival.node || !fitsEnvelope(run, listener, arrival)) return Answer::No;
  if (needsPeer(listener, arrival) &&
      (arrival.peer == Node::None || assignment.nodes[listener.peerRole] != arrival.peer)) {
    return Answer::No;
  }
  if (listener.filters.empty() && !listener.where) return Answer::Yes;
  if (assignment.free != 0 && rolesMissing(listener.reads, assignment, sequence) != 0) return Answer::No;

  // Nothing else reads the label until its step is taken.
  if (listener.label) run.labels[*listener.label] = &arrival.event;
  const auto passes = run.subject->evaluator.passesFilters(run.scopeFor(assignment, listener, arrival.event));
  return !passes ? Answer::Error : *passes ? Answer::Yes : Answer::No;
}

}  // namespace

Decision decide(Run& run, const Assignment& assignment, const Arrival& arrival, const SequencePlan& sequence) {
  Decision decision;
  for (const Listener* listener : run.state->listeners) {
    const bool taken = decision.kind == Decision::Kind::Take || decision.kind == Decision::Kind::Ambiguous;
    if (listener->forbids && taken) break;
    const Answer answer = accepts(run, *listener, assignment, arrival, sequence);
    if (answer == Answer::Error) return {Decision::Kind::Error, listener};
    if (answer == Answer::No || decision.kind == Decision::Kind::Forbidden) continue;
    decision = {listener->forbids ? Decision::Kind::Forbidden
                : taken           ? Decision::Kind::Ambiguous
                                  : Decision::Kind::Take,
                listener};
  }
  return decision;
}

bool pinRoles(const Run& run, const Listener& listener, const Arrival& arrival, const Nodes& nodes, Assignment& draft) {
  const auto pin = [&](Role role, Node node) {
    if (node == Node::None) return false;
    if (contains(draft.free, role)) draft.nodes[role] = node;
    draft.free &= ~only(role);
    return draft.nodes[role] == node;
  };
  if (!fitsEnvelope(run, listener, arrival) || !pin(listener.role, arrival.node)) return false;
  if (needsPeer(listener, arrival) && !pin(listener.peerRole, arrival.peer)) return false;
  for (const Listener::Filter& filter : listener.filters) {
    if (!filter.simple) break;
    const Value field = arrival.event.field(filter.field);
    if (field.isMissing()) return false;
    if (filter.value.kind == Expression::Kind::RoleId && !pin(filter.value.index, nodes.find(field))) return false;
    if (filter.value.kind == Expression::Kind::Constant && field != filter.value.constant) return false;
  }
  return true;
}

}  // namespace termos
