#include "automata/decision.h"

#include "plan/roles.h"

namespace termos {
namespace {

using Kind = Decision::Kind;
using Bindings = absl::InlinedVector<Binding, 4>;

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

/// Empty after an evaluation error.
std::optional<bool> passesFilters(const Listener& listener, const Event& event, Evaluator& evaluator, Scope scope,
                                  Bindings& bindings) {
  for (const Listener::Filter& filter : listener.filters) {
    const Value field = event.field(filter.field);
    if (field.isMissing()) return false;
    const bool isVariable = filter.value.kind == Expression::Kind::Variable;
    const Value wanted = isVariable ? scope.variable(filter.value.index) : evaluator.evaluate(filter.value, scope);
    if (!wanted.isMissing()) {
      if (field != wanted) return false;
    } else if (isVariable) {
      bindings.push_back({filter.value.index, field});
      scope.tentative = bindings;
    } else {
      return std::nullopt;
    }
  }
  return listener.where ? evaluator.test(*listener.where, scope) : true;
}

std::optional<bool> accepts(Run& run, const Listener& listener, const Assignment& assignment, const Arrival& arrival,
                            Bindings& bindings) {
  if (assignment.nodes[listener.role] != arrival.node || !fitsEnvelope(run, listener, arrival)) return false;
  if (needsPeer(listener, arrival) &&
      (arrival.peer == Node::None || assignment.nodes[listener.peerRole] != arrival.peer)) {
    return false;
  }
  if (assignment.free != 0 && run.rolesMissing(listener.reads, assignment) != 0) return false;

  const Event* unlabelled = nullptr;
  const Event*& label = listener.label ? run.labels[*listener.label] : unlabelled;
  const Event* earlier = std::exchange(label, &arrival.event);
  const std::optional<bool> passes =
      passesFilters(listener, arrival.event, *run.subject->evaluator, run.scopeIn(assignment), bindings);
  label = earlier;
  return passes;
}

}  // namespace

Decision decide(Run& run, const Assignment& assignment, const Arrival& arrival) {
  Decision decision;
  Bindings unused;
  for (const Listener* listener : run.state->listeners) {
    const bool taken = decision.kind == Kind::Take || decision.kind == Kind::Ambiguous;
    if (listener->forbids && taken) break;
    Bindings& bindings = decision.kind == Kind::PassBy ? decision.bindings : unused;
    bindings.clear();
    const std::optional<bool> accepted = accepts(run, *listener, assignment, arrival, bindings);
    if (!accepted) {
      decision.kind = Kind::Error;
      decision.listener = listener;
      decision.error = run.subject->evaluator->error();
      break;
    }
    if (!*accepted || decision.kind == Kind::Forbidden) continue;
    decision.kind = listener->forbids ? Kind::Forbidden : taken ? Kind::Ambiguous : Kind::Take;
    decision.listener = listener;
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
