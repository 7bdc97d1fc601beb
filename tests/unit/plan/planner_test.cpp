// What the planner splits, looks up and hoists.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "plan/sequence.h"
#include "plan/steps.h"
#include "support/scenario_text.h"

namespace termos {
namespace {

using Texts = std::vector<std::string>;

/// A scenario with the roles a and b, and these constraints in its one configuration.
struct Planned {
  explicit Planned(const std::string& constraints, const std::string& statements = "a does x  assert true")
      : scenario(
            loadScenarioText(fmt::format("scenario s {{ roles a, b  config C {{ {} }} {} }}", constraints, statements))
                .front()),
        plan(scenario, symbols, false) {}

  /// The conditions that became atoms of this kind.
  Texts conditions(Atom::Kind kind) const {
    Texts texts;
    for (const Atom& atom : plan.parts.atoms) {
      if (atom.kind == kind && !atom.formula.operands.empty()) texts.push_back(quote(scenario, atom.formula.span));
    }
    return texts;
  }

  Texts lookups() const {
    Texts texts;
    for (const Atom& atom : plan.parts.atoms) {
      for (const Lookup& lookup : atom.lookups) {
        const std::string& role = scenario.roles[lookup.role];
        if (lookup.kind == Lookup::Kind::Near) {
          texts.push_back(fmt::format("{} within {} of {}", role, quote(scenario, lookup.probe.span),
                                      scenario.roles[lookup.other]));
        } else {
          const NameId key = plan.parts.facts[lookup.fact].attribute;
          texts.push_back(fmt::format("{} by {} from {}", role,
                                      lookup.kind == Lookup::Kind::Named ? "id" : symbols.name(key),
                                      quote(scenario, lookup.probe.span)));
        }
      }
    }
    return texts;
  }

  Symbols symbols;
  Scenario scenario;
  SequencePlan plan;
};

void listHoisted(const Scenario& scenario, const Formula& formula, Texts& texts) {
  if (formula.hoisted) texts.push_back(fmt::format("{} at {}", quote(scenario, formula.span), formula.hoisted->depth));
  for (const Formula& operand : formula.operands) listHoisted(scenario, operand, texts);
}

/// The parts that are hoisted, each with the number of quantifiers that it stays inside.
Texts hoistedIn(const std::string& condition) {
  const Planned planned("where " + condition);
  Texts texts;
  for (const Atom& atom : planned.plan.parts.atoms) listHoisted(planned.scenario, atom.formula, texts);
  return texts;
}

}  // namespace

TEST_CASE("a conjunction is split into facts about one role and predicates about several") {
  const Planned planned("where a.v > 1 and (a.v < b.v and b.on = 1) and (a.k = 1 or b.k = 1)");
  CHECK(planned.conditions(Atom::Kind::Fact) == Texts{"a.v > 1", "b.on = 1"});
  CHECK(planned.conditions(Atom::Kind::Predicate).size() == 2);
  CHECK(planned.conditions(Atom::Kind::Predicate).front() == "a.v < b.v");
}

TEST_CASE("the ways to write one conjunction give the same atoms") {
  const auto atomsOf = [](const std::string& constraints) {
    const Planned planned(constraints);
    Texts atoms;
    for (const Atom& atom : planned.plan.parts.atoms) atoms.push_back(identity(atom.formula));
    return atoms;
  };
  const Texts apart = atomsOf("where a.v > 1  where b.k = 2");
  CHECK(atomsOf("where a.v > 1 and b.k = 2") == apart);
  CHECK(atomsOf("where a.v > 1  b(k = 2)") == apart);
  CHECK(atomsOf("where not (a.v <= 1 or b.k != 2)") == apart);
  CHECK(atomsOf("where not (a.v > 1 implies b.k != 2)") == apart);
  CHECK(atomsOf("where a.v > 1 or b.k = 2") != apart);
  CHECK(atomsOf("where not (a.v <= 1 and b.k != 2)") != apart);
}

TEST_CASE("roles stay free under facts, and not under a predicate") {
  CHECK(Planned("where a.v > 1 and b.v > 1").plan.stages.front().free == (only(0) | only(1)));
  CHECK(Planned("where a.v > b.v").plan.stages.front().free == 0);
}

TEST_CASE("an upper bound on a distance gives a look-up from each end") {
  const Texts both = {"a within 50 of b", "b within 50 of a"};
  CHECK(Planned("where distance(a, b) < 50").lookups() == both);
  CHECK(Planned("where a.v > 1 and 50 >= distance(a, b)").lookups() == both);
  CHECK(Planned("where not (distance(a, b) > 50)").lookups() == both);
  CHECK(Planned("where distance(a, b) > 50").lookups().empty());
  CHECK(Planned("where distance(a, b) < a.range").lookups() == Texts{"a within a.range of b", "b within a.range of a"});
  CHECK(Planned("where distance(a, b) < a.range + b.range").lookups().empty());
  CHECK(Planned("where distance(a, b) < 50 or a.v > 1").lookups().empty());
}

TEST_CASE("roles that are only far apart stay free, by links of that range") {
  const Planned far("where a.v > 1 and distance(a, b) > 50");
  CHECK(far.plan.parts.range == 50);
  CHECK(far.plan.stages.front().free == (only(0) | only(1)));
  CHECK(Planned("where distance(a, b) >= 50").plan.parts.range.value_or(50) < 50);
  CHECK_FALSE(Planned("where distance(a, b) > 50 and a.lane = b.lane").plan.parts.range);
  CHECK_FALSE(Planned("a -- b  where distance(a, b) > 50").plan.parts.range);
}

TEST_CASE("an equality gives a look-up for each side that is just a role or its attribute") {
  CHECK(Planned("where a.lane = b.road").lookups() == Texts{"a by lane from b.road", "b by road from a.lane"});
  CHECK(Planned("where a.rank = b.rank + 1").lookups() == Texts{"a by rank from b.rank + 1"});
  CHECK(Planned("where a.leader = b").lookups() == Texts{"a by leader from b", "b by id from a.leader"});
  CHECK(Planned("where a.v = a.w + b.w").lookups().empty());
  CHECK(Planned("a(w = $w)  where a.v = $w + b.w").lookups().empty());
  CHECK(Planned("where a.lane != b.lane").lookups().empty());
}

TEST_CASE("a filter that reads other nodes is guarded by its role's own filters") {
  const Planned planned("a(kind = 1)  b(kind = 2)  where forall n in neighbours(a) : n.v > 0");
  const std::vector<Atom>& atoms = planned.plan.parts.atoms;
  CHECK(planned.plan.parts.facts[atoms.at(2).fact].guards == std::vector{atoms.at(0).fact});
}

TEST_CASE("the largest part that does not depend on a member is hoisted out of its quantifier") {
  CHECK(hoistedIn("forall n in a.list : n > a.v * 2") == Texts{"a.v * 2 at 0"});
  CHECK(hoistedIn("forall n in a.list : n + 1 > 2").empty());
  CHECK(hoistedIn("a.v * 2 > size(a.list)").empty());
  CHECK(hoistedIn("forall n in a.list : exists m in b.list : m + a.v > n * 2") ==
        Texts{"b.list at 0", "a.v at 0", "n * 2 at 1"});
  CHECK(hoistedIn("forall n in a.list : n > 0 or exists m in b.list : m > 1") ==
        Texts{"exists m in b.list : m > 1 at 0"});
}

TEST_CASE("an await that begins by comparing the state with a run's value gets a gate") {
  const auto gateOf = [](const std::string& condition) -> std::string {
    Planned planned("a -- b", "m = a does x  await " + condition + "  assert true");
    const std::optional<Gate> gate = compileSteps(planned.scenario, planned.symbols).steps.at(1).gate;
    if (!gate) return "none";
    return fmt::format("{} {} {}", quote(planned.scenario, gate->state.span),
                       gate->operation == Operation::Greater ? "above" : "other than above",
                       quote(planned.scenario, gate->level.span));
  };
  CHECK(gateOf("a.pos > m.pos + 100") == "a.pos above m.pos + 100");
  CHECK(gateOf("m.pos < distance(a, b) and a.on = 1") == "distance(a, b) above m.pos");
  CHECK(gateOf("a.pos - m.pos > 100") == "none");
  CHECK(gateOf("a.pos > m.pos or a.on = 1") == "none");
}

}  // namespace termos
