#include "engine/shard.h"

#include <algorithm>

namespace termos {
namespace {

World provideFor(const SequencePlan& sequence, Needs needs, State& state, Paths& paths, EngineGauge& gauge) {
  for (const FactPlan& fact : sequence.parts.facts) needs.add(fact.reads);
  const std::optional<double> range = sequence.parts.range;
  for (const Atom& atom : sequence.parts.atoms) range ? needs.add(atom.reads) : needs.add(atom);
  Links* links = range ? &state.linksWithin(*range) : needs.links();
  if (const std::optional<Duration> grace = sequence.lossesNeededFor()) links->rememberLosses(*grace);
  return needs.world(links, paths, gauge);
}

}  // namespace

Shard::Shard(const SequencePlan& sequence, const Scenario& first, std::uint32_t busyCode, Symbols& symbols,
             State& state, const EngineOptions& options, ResultSink& sink)
    : sequence_(sequence),
      busyCode_(busyCode),
      hasRules_(first.rules != nullptr),
      symbols_(symbols),
      state_(state),
      options_(options),
      outlet_(sink),
      updates_(symbols, state),
      graphSeq_(sequence, provideFor(sequence, Needs(first, symbols, state), state, paths_, *options.gauge),
                options.limits.matches, options.censusFrom),
      runs_(graphSeq_, state.nodes(), options, outlet_) {}

std::vector<NameId> Shard::provideForSteps(const Steps& steps, const Scenario& scenario, Needs& needs) {
  std::vector<std::pair<Label, NameId>> fieldsRead;
  const auto add = [&](const Reads& reads) {
    needs.add(reads);
    fieldsRead.insert(fieldsRead.end(), reads.fields.begin(), reads.fields.end());
  };
  for (const Step& step : steps.steps) add(step.reads);
  for (const Listener& listener : steps.listeners) add(listener.reads);
  Names names(scenario, symbols_);
  std::vector<NameId> updateFields;
  for (const Listener& listener : steps.listeners) {
    for (const NameId field : updates_.listenFor(listener, fieldsRead, names, needs)) {
      if (std::ranges::count(updateFields, field) == 0) updateFields.push_back(field);
    }
  }
  return updateFields;
}

const Subject& Shard::enrol(std::size_t number, const Scenario& scenario, const SequencePlan& sequence) {
  Automaton automaton(scenario, symbols_);
  Needs needs(scenario, symbols_, state_);
  std::vector<NameId> updateFields;
  if (!options_.listMatches) updateFields = provideForSteps(automaton.steps(), scenario, needs);
  const World world = needs.world(needs.links(), paths_, *options_.gauge);
  Subject& subject = members_.emplace_back(Subject(number, scenario, sequence, std::move(automaton), world)).subject;
  subject.updateFields = std::move(updateFields);
  runs_.enrol(subject);
  subject.probe = options_.probe;
  if (subject.probe != nullptr) subject.probe->attach(subject, runs_.store(), state_);
  ++working_;
  return subject;
}

void Shard::tidy(Time now) {
  if (working_ > 0 && instantsUntilCare_-- == 0) tidyMembers();
  if (working_ == 0) return;
  runs_.setTime(now);
  if (graphSeq_.needsTidying(now)) {
    graphSeq_.tidy(now);
    followChanges(now);
  }
  runs_.tidy();
}

/// Frees what stopped scenarios hold, and the automata's unused states. It visits every scenario, so it is done only
/// once in several instants for each.
void Shard::tidyMembers() {
  instantsUntilCare_ = 8 * members_.size();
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
  if (options_.probe != nullptr) options_.probe->changed(now);
  showGraphSeqBusy();
  paths_.refresh();
  graphSeq_.update(now);
  followChanges(now);
  if (working_ == 0) return;
  runs_.lookAtAwaits();
  graphSeq_.commit(now);
  updates_.find(now);
}

void Shard::routeUpdates() {
  for (const Updates::Update* update : updates_.take()) route(update->event, update->node);
}

void Shard::endBatch(std::span<const Event> batch) {
  runs_.endBatch(batch);
  updates_.forget();
}

void Shard::followChanges(Time now) {
  for (auto changes = graphSeq_.nextChanges(); !changes.empty(); changes = graphSeq_.nextChanges()) {
    effort_ += changes.size();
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
  working_ = 0;
}

void Shard::addTallies(std::vector<Tally>& tallies) const {
  for (const Member& member : members_) {
    const Subject& subject = member.subject;
    Tally& tally = tallies[subject.number] = subject.tally;
    tally.matches = std::max<std::uint64_t>(graphSeq_.completeCount(), tally.runs > 0 ? 1 : 0);
    tally.shares = subject.shares.list();
    tally.timing = subject.passTimes.summary(tally.outcomes[indexOf(Outcome::Pass)]);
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
