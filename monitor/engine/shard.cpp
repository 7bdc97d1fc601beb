#include "engine/shard.h"

#include <algorithm>

namespace termos {
namespace {

/// Has the state keep the attributes that are read, and notes in `use` whether links are.
void provideFor(const Reads& reads, State& state, LinkUse& use) {
  for (const NameId attribute : reads.attributes) state.nodes().keepAttribute(attribute);
  use.anyLabel = use.anyLabel || reads.links;
}

/// Null if no link is read.
Links* linksOf(const Scenario& scenario, const LinkUse& use, Symbols& symbols, State& state) {
  if (use.labels.empty() && !use.anyLabel && !use.whichLabel) return nullptr;
  std::vector<LabelledRange> ranges;
  for (const LinkRange& range : scenario.ranges) ranges.push_back({symbols.internName(range.label), range.metres});
  return &state.linksFor(ranges, use);
}

const Links* provideFor(const SequencePlan& sequence, const Scenario& scenario, Symbols& symbols, State& state) {
  LinkUse use;
  for (const FactPlan& fact : sequence.parts.facts) provideFor(fact.reads, state, use);
  for (const Atom& atom : sequence.parts.atoms) {
    provideFor(atom.reads, state, use);
    if (!atom.isPair()) continue;
    std::ranges::copy(atom.labels, std::back_inserter(use.labels));
    use.anyLabel = use.anyLabel || atom.labels.empty();
    use.whichLabel = use.whichLabel || atom.variable;
  }
  const std::optional<double> range = sequence.parts.range;
  Links* links = range ? &state.linksWithin(*range) : linksOf(scenario, use, symbols, state);
  if (const std::optional<Duration> grace = sequence.lossesNeededFor()) links->rememberLosses(*grace);
  return links;
}

const Links* provideFor(const Steps& steps, const Scenario& scenario, Symbols& symbols, State& state) {
  LinkUse use;
  for (const Step& step : steps.steps) provideFor(step.reads, state, use);
  for (const Listener& listener : steps.listeners) provideFor(listener.reads, state, use);
  return linksOf(scenario, use, symbols, state);
}

}  // namespace

Shard::Shard(std::unique_ptr<SequencePlan> sequence, const Scenario& first, std::uint32_t busyCode, Symbols& symbols,
             State& state, const EngineOptions& options, ResultSink& sink)
    : sequence_(std::move(sequence)),
      busyCode_(busyCode),
      symbols_(symbols),
      state_(state),
      options_(options),
      graphSeq_(*sequence_, {symbols, state.nodes(), provideFor(*sequence_, first, symbols, state), *options.gauge},
                options.limits.matches),
      runs_(graphSeq_, state.nodes(), options, sink) {}

const Subject& Shard::enrol(std::size_t number, const Scenario& scenario, const SequencePlan& sequence) {
  Automaton automaton(scenario, symbols_);
  const Links* links = options_.listMatches ? nullptr : provideFor(automaton.steps(), scenario, symbols_, state_);
  const World world{symbols_, state_.nodes(), links, *options_.gauge};
  Subject& subject = members_.emplace_back(Subject(number, scenario, sequence, std::move(automaton), world)).subject;
  runs_.enrol(subject);
  ++working_;
  return subject;
}

void Shard::tidy(Time now) {
  if (instantsUntilCare_-- == 0) tidyMembers();
  if (working_ == 0) return;
  runs_.setTime(now);
  if (graphSeq_.needsTidying(now)) {
    graphSeq_.tidy(now);
    followChanges(now);
  }
  runs_.tidy();
}

/// Frees what stopped scenarios hold, and the automata's unused states. It visits every scenario, so it is done only
/// once in as many instants as there are scenarios.
void Shard::tidyMembers() {
  instantsUntilCare_ = members_.size() - 1;
  for (Member& member : members_) {
    Subject& subject = member.subject;
    if (subject.isStopped() && !std::exchange(member.dismissed, true)) {
      runs_.dismiss(subject);
      --working_;
    }
    if (subject.automaton.stateCount() > member.stateBudget) {
      runs_.forgetStates(subject);
      member.stateBudget = kStatesWorthKeeping + 2 * subject.automaton.stateCount();
    }
  }
}

void Shard::update(Time now) {
  if (working_ == 0) return;
  showGraphSeqBusy();
  graphSeq_.update(now);
  followChanges(now);
  if (working_ == 0) return;
  runs_.lookAtAwaits();
  graphSeq_.commit(now);
}

void Shard::followChanges(Time now) {
  for (auto changes = graphSeq_.nextChanges(); !changes.empty(); changes = graphSeq_.nextChanges()) {
    for (const MatchChange& change : changes) runs_.follow(change);
    // One instant may give a vast number of changes. Once every scenario is stopped, nobody needs the rest.
    if (std::ranges::all_of(members_, [](const Member& member) { return member.subject.isStopped(); })) {
      return tidyMembers();
    }
    showGraphSeqBusy();
  }
  if (!graphSeq_.overflowed()) return;
  // The matches that GraphSeq keeps for itself are those that each of its scenarios would need alone.
  for (Member& member : members_) member.subject.stop({LimitReached::Kind::Matches, options_.limits.matches, now});
  tidyMembers();
}

void Shard::finish(Time now, bool strict) {
  if (working_ == 0) return;
  runs_.setTime(now);
  runs_.finish(strict);
}

void Shard::addTallies(std::vector<Tally>& tallies) const {
  for (const Member& member : members_) {
    const Subject& subject = member.subject;
    Tally& tally = tallies[subject.number] = subject.tally;
    tally.matches = std::max<std::uint64_t>(graphSeq_.completeCount(), tally.runs > 0 ? 1 : 0);
    const std::span<const ErrorCount> errors = graphSeq_.errors();
    for (std::size_t atom = 0; atom < errors.size(); ++atom) {
      if (!errors[atom].any()) continue;
      tally.hiddenErrors.push_back(errors[atom].as(HiddenError::Effect::NoMatch, subject.atoms[atom]));
    }
    for (const Step* timer : subject.automaton.start().timers) {
      const ErrorCount& count = subject.startErrors[timer->slot];
      if (count.any()) tally.hiddenErrors.push_back(count.as(HiddenError::Effect::NoRun, timer->quote));
    }
  }
}

}  // namespace termos
