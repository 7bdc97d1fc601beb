#include "plan/listener.h"

#include <algorithm>

#include "language/conditions.h"
#include "language/walk.h"
#include "plan/first_event.h"

namespace termos {
namespace {

Listener::Filter filterOn(const Expression& value, const EventForm& form, Names& names) {
  Listener::Filter filter{.value = compileFormula(value, names)};
  Reads reads;
  reads.add(filter.value);
  filter.roles = reads.roles;
  filter.fixed = !reads.state() && (!form.label || std::ranges::count(reads.labels, *form.label) == 0);
  return filter;
}

}  // namespace

bool Listener::isSelfContained() const {
  const auto isConstant = [](const Filter& filter) { return filter.value.kind == Expression::Kind::Constant; };
  return peer == Peer::Any && !where && std::ranges::all_of(filters, isConstant);
}

Listener compileListener(const EventForm& form, const Scenario& scenario, Names& names) {
  Listener listener{.kind = firstEventOf(form),
                    .name = names.word(form.name),
                    .role = form.role,
                    .label = form.label,
                    .quote = {form.span.line, quote(scenario, form.span)}};
  if (!form.receivers.empty()) {
    listener.peer = form.receivers.size() == 1 ? Listener::Peer::MissingOrRole : Listener::Peer::Missing;
    listener.peerRole = form.receivers.front();
  }
  for (const Pattern* pattern : patternsOf(form)) {
    Listener::Filter& filter = listener.filters.emplace_back(filterOn(pattern->value, form, names));
    filter.field = names.word(form.key && pattern == &*form.key ? kKeyField : std::string_view(pattern->name));
    filter.simple = pattern->simple;
    listener.reads.add(filter.value);
  }
  if (form.where) {
    listener.where = compileFormula(*form.where, names);
    listener.reads.add(*listener.where);
  }
  const Sieve sieve = sieveOf(form);
  for (const Expression* part : sieve.ofEvent) listener.sieve.push_back(compileFormula(*part, names));
  if (sieve.key != nullptr)
    listener.whereKey = {compileFormula(*sieve.key, names), filterOn(*sieve.value, form, names)};
  return listener;
}

}  // namespace termos
