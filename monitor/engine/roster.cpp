#include "engine/roster.h"

#include <algorithm>

namespace termos {
namespace {

Links& linksOf(const Scenario& scenario, Symbols& symbols, Topology& topology) {
  std::vector<LabelledRange> ranges;
  for (const LinkRange& range : scenario.ranges) ranges.push_back({symbols.internName(range.label), range.metres});
  return topology.linksFor(ranges);
}

/// Has the topology keep the attributes that are read, and says whether links are.
bool provideFor(const Reads& reads, Topology& topology) {
  for (const NameId attribute : reads.attributes) topology.nodes().keepAttribute(attribute);
  return reads.links;
}

bool provideFor(const SequencePlan& sequence, Topology& topology) {
  bool links = false;
  for (const Atom& atom : sequence.parts.atoms) links = provideFor(atom.reads, topology) || atom.isPair() || links;
  return links;
}

bool provideFor(const Steps& steps, Topology& topology) {
  bool links = false;
  for (const Step& step : steps.steps) links = provideFor(step.reads, topology) || links;
  for (const Listener& listener : steps.listeners) links = provideFor(listener.reads, topology) || links;
  return links;
}

}  // namespace

Roster::Roster(std::span<const Scenario> scenarios, Symbols& symbols, const EngineOptions& options, Topology& topology,
               Runs& runs) {
  for (const Scenario& scenario : scenarios) {
    const auto linksIf = [&](bool needed) { return needed ? &linksOf(scenario, symbols, topology) : nullptr; };
    auto sequence = std::make_unique<SequencePlan>(scenario, symbols, options.listMatches);
    auto team =
        std::ranges::find_if(teams, [&](const Team& other) { return other.sequence->identity == sequence->identity; });
    if (team == teams.end()) {
      team = teams.insert(team, {std::move(sequence)});
      team->graphSeq = std::make_unique<GraphSeq>(*team->sequence, symbols, topology.nodes(),
                                                  linksIf(provideFor(*team->sequence, topology)),
                                                  runs.observerFor(team->subjects), options.limits.matches);
    }

    Subject& subject = subjects.emplace_back(subjects.size(), scenario, symbols);
    team->subjects.push_back(&subject);
    subject.graphSeq = team->graphSeq.get();
    subject.ownVariables = scenario.variables.size() - team->sequence->parts.binders.size();
    subject.tally.exact = team->sequence->connected || options.listMatches;
    if (options.listMatches) continue;
    subject.evaluator = std::make_unique<Evaluator>(symbols, topology.nodes(),
                                                    linksIf(provideFor(subject.automaton.steps(), topology)));
    runs.enrol(subject);
  }
}

}  // namespace termos
