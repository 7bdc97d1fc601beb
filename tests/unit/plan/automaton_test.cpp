#include "plan/automaton.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "plan/sequence.h"
#include "support/scenario_text.h"

namespace termos {
namespace {

Scenario load(const std::string& body) { return loadScenarioText("scenario s { " + body + " }").front(); }

}  // namespace

TEST_CASE("a wide par has only the states that are visited") {
  std::string body = "roles a, b  par { a -> b : m0 }";
  for (int i = 1; i < 40; ++i) body += fmt::format(" and {{ a -> b : m{} }}", i);
  const Scenario scenario = load(body + " assert true");
  Symbols symbols;
  Automaton automaton(scenario, symbols);
  CHECK(automaton.start().listeners.size() == 40);

  const AutomatonState* state = &automaton.start();
  while (state->kind != AutomatonState::Kind::Stringent) state = &automaton.next(*state, *state->enabled.back());
  CHECK(automaton.stateCount() == automaton.steps().steps.size() + 1);
  automaton.forgetAllBut({state});
  CHECK(automaton.stateCount() == 3);
}

TEST_CASE("a repeat is a loop") {
  const Scenario scenario = load("roles a  repeat 1000000 { a does x }  assert false");
  Symbols symbols;
  Automaton automaton(scenario, symbols);
  const AutomatonState& taken = automaton.next(automaton.start(), *automaton.start().enabled.front());
  CHECK(&automaton.next(taken, *taken.enabled.front(), Automaton::kAgain) == &automaton.start());
}

TEST_CASE("a role stays free until a change concerns it") {
  const Scenario scenario = load(R"(roles a, b
      config Off { a(on = false)  a -/- b }  config On { a(on = true)  a -/- b }  config Near { a -- b }
      change On  change Near  assert true)");
  Symbols symbols;
  const SequencePlan plan(scenario, symbols, false);
  CHECK(plan.onDemand);
  CHECK(plan.connected);
  CHECK(plan.stages[1].free == only(1));
  CHECK(plan.stages[2].free == 0);
}

TEST_CASE("scenarios share a search if they differ only in their events") {
  Symbols symbols;
  const auto identity = [&](const std::string& body) { return SequencePlan(load(body), symbols, false).identity; };
  const std::string linked = identity("roles a, b  config C { a -- b }  a -> b : x  assert true");
  CHECK(linked == identity("roles p, q  config D { q -- p }  q does y  assert false"));
  CHECK(linked != identity("roles a, b  config C { a -- b : safe }  a -> b : x  assert true"));
}

}  // namespace termos
