#include "engine/roster.h"

#include <algorithm>

namespace termos {
namespace {

/// Null if no link is read.
Links* linksOf(const Scenario& scenario, const LinkUse& use, Symbols& symbols, State& state) {
  if (use.labels.empty() && !use.anyLabel && !use.whichLabel) return nullptr;
  std::vector<LabelledRange> ranges;
  for (const LinkRange& range : scenario.ranges) ranges.push_back({symbols.internName(range.label), range.metres});
  return &state.linksFor(ranges, use);
}

/// Has the state keep the attributes that are read, and notes in `use` whether links are.
void provideFor(const Reads& reads, State& state, LinkUse& use) {
  for (const NameId attribute : reads.attributes) state.nodes().keepAttribute(attribute);
  use.anyLabel = use.anyLabel || reads.links;
}

LinkUse provideFor(const SequencePlan& sequence, State& state) {
  LinkUse use;
  for (const Atom& atom : sequence.parts.atoms) {
    provideFor(atom.reads, state, use);
    if (!atom.isPair()) continue;
    std::ranges::copy(atom.labels, std::back_inserter(use.labels));
    use.anyLabel = use.anyLabel || atom.labels.empty();
    use.whichLabel = use.whichLabel || atom.variable;
  }
  return use;
}

LinkUse provideFor(const Steps& steps, State& state) {
  LinkUse use;
  for (const Step& step : steps.steps) provideFor(step.reads, state, use);
  for (const Listener& listener : steps.listeners) provideFor(listener.reads, state, use);
  return use;
}

}  // namespace

Roster::Roster(std::span<const Scenario> scenarios, Symbols& symbols, const EngineOptions& options, State& state,
               Runs& runs) {
  for (const Scenario& scenario : scenarios) {
    const auto linksFor = [&](const LinkUse& use) { return linksOf(scenario, use, symbols, state); };
    auto sequence = std::make_unique<SequencePlan>(scenario, symbols, options.listMatches);
    auto team =
        std::ranges::find_if(teams, [&](const Team& other) { return other.sequence->identity == sequence->identity; });
    if (team == teams.end()) {
      team = teams.insert(team, {std::move(sequence)});
      team->graphSeq = std::make_unique<GraphSeq>(*team->sequence, symbols, state.nodes(),
                                                  linksFor(provideFor(*team->sequence, state)),
                                                  runs.observerFor(team->subjects), options.limits.matches);
    }

    Subject& subject = subjects.emplace_back(subjects.size(), scenario, symbols);
    team->subjects.push_back(&subject);
    subject.graphSeq = team->graphSeq.get();
    subject.ownVariables = scenario.variables.size() - team->sequence->parts.binders.size();
    subject.tally.exact = team->sequence->connected || options.listMatches;
    if (options.listMatches) continue;
    subject.evaluator =
        std::make_unique<Evaluator>(symbols, state.nodes(), linksFor(provideFor(subject.automaton.steps(), state)));
    runs.enrol(subject);
  }
}

}  // namespace termos
