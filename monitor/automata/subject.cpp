#include "automata/subject.h"

namespace termos {

Subject::Subject(std::size_t number, const Scenario& scenario, const SequencePlan& sequence, Automaton automaton,
                 const World& world)
    : number(number),
      scenario(scenario),
      sequence(sequence),
      automaton(std::move(automaton)),
      evaluator(world),
      passesAtOnce(this->automaton, sequence.parts.binders.size()),
      ownVariables(scenario.variables.size() - sequence.parts.binders.size()),
      tally{.exact = sequence.connected || sequence.listsMatches},
      startErrors(this->automaton.steps().slotCount) {
  for (const Stage& stage : scenario.sequence) {
    const Configuration& configuration = scenario.configurations[stage.configuration];
    configurations.push_back(configuration.name.empty()
                                 ? Quote{scenario.span.line, "every role is present"}
                                 : Quote{configuration.span.line, quote(scenario, configuration.span)});
  }
  for (const Atom& atom : sequence.parts.atoms) {
    atoms.push_back({atom.formula.span.line, quote(scenario, atom.formula.span)});
  }
}

}  // namespace termos
