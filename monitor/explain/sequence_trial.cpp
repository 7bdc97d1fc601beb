#include "explain/sequence_trial.h"

#include <algorithm>

#include "engine/needs.h"

namespace termos {
namespace {

std::vector<OwnedValue> identityOf(const Assignment& candidate) {
  std::vector<OwnedValue> identity = candidate.values;
  for (const Node node : candidate.roles())
    identity.emplace_back(Value::integer(static_cast<std::int64_t>(indexOf(node))));
  return identity;
}

}  // namespace

SequenceTrial::SequenceTrial(const Scenario& scenario, std::size_t variables, Symbols& symbols, State& state,
                             EngineGauge& gauge, bool exhaustive)
    : scenario_(scenario),
      variables_(variables),
      tester_(scenario, provide(symbols, state, gauge)),
      allowance_(exhaustive) {}

World SequenceTrial::provide(Symbols& symbols, State& state, EngineGauge& gauge) {
  Names names(scenario_, symbols);
  Needs needs(scenario_, symbols, state);
  for (const Stage& stage : scenario_.sequence) {
    const Configuration& configuration = scenario_.configurations[stage.configuration];
    if (configuration.name.empty()) break;
    const ConstraintTrial& trial = stages_.emplace_back(scenario_, configuration, !stages_.empty(), names);
    needs.add(trial.reads());
    // As for `a -- b : $k`, since a near miss names the label that a pair has.
    if (trial.readsLinks()) needs.add(Atom{.kind = Atom::Kind::Link, .variable = 0});
  }
  return needs.world(needs.links(), paths_, gauge);
}

void SequenceTrial::notePresence(Time now) {
  const Nodes& nodes = tester_.world().nodes;
  sample_.mostNodes = std::max(sample_.mostNodes, nodes.presentCount());
  absentSince_.resize(nodes.count(), kBeforeAll);
  arrivals_.clear();
  for (const Node node : nodes.changed()) {
    Time& since = absentSince_[indexOf(node)];
    if (nodes.isPresent(node) == (since == kAfterAll)) continue;
    if (nodes.isPresent(node)) arrivals_.emplace_back(node, since);
    since = nodes.isPresent(node) ? kAfterAll : now;
  }
}

// A stretch has at least two looks, since it takes two to see one configuration give way to the next.
bool SequenceTrial::mayLook() {
  constexpr std::size_t kTestsPerChangedNode = 10;
  constexpr std::uint64_t kLooksToSaveFor = 4;
  allowance_.earn();
  allowance_.earn(kTestsPerChangedNode * tester_.world().nodes.changed().size());
  if (looksInStretch_ == 1 || allowance_.covers(looksInStretch_ > 0 ? 0 : kLooksToSaveFor * lastCost_)) return true;
  if (std::exchange(looksInStretch_, 0) > 0) {
    followed_.clear();
    inFirstWindow_.clear();
  }
  return false;
}

void SequenceTrial::look(Time now) {
  constexpr std::uint64_t kMostTestsOfALook = 500'000;
  paths_.refresh();
  notePresence(now);
  ++sample_.changes;
  if (stages_.empty()) ++sample_.lookedAt;
  if (stages_.empty() || !mayLook()) return;
  ++sample_.lookedAt;
  ++looksInStretch_;

  const std::uint64_t spentBefore = allowance_.spent();
  ConstraintTrial::Setting setting{tester_, allowance_, now};
  std::erase_if(followed_, [&](Followed& followed) { return !follow(followed, setting); });
  std::ranges::move(advanced_, std::back_inserter(followed_));
  advanced_.clear();

  setting.bindsAll = stages_.size() > 1;
  if (!allowance_.isUnlimited()) setting.giveUpAt = allowance_.spent() + kMostTestsOfALook;
  if (sample_.cutShort) setting.firstNode = mixHash(0, sample_.lookedAt) % (1 + tester_.world().nodes.presentCount());
  Assignment candidate(scenario_.roles.size(), variables_);
  stages_.front().run(candidate, setting, [&](const Assignment& found) {
    if (stages_.size() > 1 && inFirstWindow_.insert(identityOf(found)).second) followed_.push_back({found, 0, now});
  });
  sample_.cutShort = sample_.cutShort || allowance_.spent() >= setting.giveUpAt;
  lastCost_ = allowance_.spent() - spentBefore;
}

bool SequenceTrial::follow(Followed& followed, const ConstraintTrial::Setting& setting) {
  const Duration gap = scenario_.sequence[followed.stage + 1].gap.value_or(0);
  if (followed.ended) return static_cast<__int128>(setting.now) - *followed.ended <= gap && !tryNext(followed, setting);

  ConstraintTrial::Setting unseen = setting;
  unseen.counts = false;
  bool holds = false;
  stages_[followed.stage].run(followed.candidate, unseen, [&](const Assignment& /*same*/) { holds = true; });
  // For a node that was absent, the configuration stops holding when it comes. For all others it may go on.
  const RoleSet toCome = followed.candidate.free & ~stages_[followed.stage + 1].absent();
  const bool came = toCome != 0 && tryNextWithArrivals(followed, toCome, setting);
  if (holds) return true;
  if (followed.stage == 0) inFirstWindow_.erase(identityOf(followed.candidate));
  followed.ended = setting.now;
  return !came && !tryNext(followed, setting) && gap > 0;
}

bool SequenceTrial::tryNext(Followed& followed, const ConstraintTrial::Setting& setting) {
  const std::size_t next = followed.stage + 1;
  bool holds = false;
  stages_[next].run(followed.candidate, setting, [&](const Assignment& found) {
    holds = true;
    if (next + 1 < stages_.size()) advanced_.push_back({found, next, followed.opened});
  });
  return holds;
}

bool SequenceTrial::tryNextWithArrivals(Followed followed, RoleSet wanted, const ConstraintTrial::Setting& setting) {
  if (wanted == 0) {
    tryNext(followed, setting);
    return true;
  }
  const auto role = static_cast<Role>(std::countr_zero(wanted));
  followed.candidate.free &= ~only(role);
  bool tried = false;
  for (const auto& [node, absentSince] : arrivals_) {
    if (absentSince > followed.opened || std::ranges::count(followed.candidate.roles(), node) > 0) continue;
    followed.candidate.nodes[role] = node;
    tried = tryNextWithArrivals(followed, wanted & ~only(role), setting) || tried;
  }
  return tried;
}

void SequenceTrial::addTo(Funnel& funnel) const {
  funnel.sample = sample_;
  for (const ConstraintTrial& stage : stages_) funnel.configurations.push_back(stage.funnel());
}

}  // namespace termos
