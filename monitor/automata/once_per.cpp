#include "automata/once_per.h"

#include <algorithm>

namespace termos {

StartHistory::StartHistory(Subject& subject, const OncePer& rule, GraphSeq& graphSeq, Holdings& holdings,
                           std::size_t limit)
    : subject_(subject), rule_(rule), graphSeq_(graphSeq), holdings_(holdings), limit_(limit) {
  const SequencePlan& sequence = graphSeq.sequence();
  leavesRolesFree_ =
      graphSeq.rootIfStarting() != nullptr && sequence.stages.front().groups.front() != firstRoles(sequence.roleCount);
  RoleSet startRoles = 0;
  for (const Listener* listener : subject.automaton.start().listeners) {
    if (!listener->forbids) startRoles |= only(listener->role);
  }
  if (std::has_single_bit(startRoles)) startRole_ = static_cast<Role>(std::countr_zero(startRoles));
}

StartHistory::Values StartHistory::valuesIn(const Scope& scope) const {
  Values values;
  for (const Variable variable : rule_.variables) {
    if (variable >= scope.assignment.values.size()) values.emplace_back(scope.variable(variable));
  }
  return values;
}

std::uint64_t StartHistory::hashOf(std::uint64_t seed, const Values& values) {
  std::uint64_t hash = mixHash(0, seed);
  for (const OwnedValue& value : values) hash = mixHash(hash, value->hash());
  return hash;
}

std::uint64_t StartHistory::familyOf(RoleSet free, const Assignment& assignment, const Values& values) const {
  return hashOf(mixHash(free, startRole_ ? indexOf(assignment.nodes[*startRole_]) : 0), values);
}

StartKey* StartHistory::find(const Holding* holding, const Values& values) const {
  const auto entry = holding != nullptr ? index_.find(Wanted{holding, values}) : index_.end();
  return entry == index_.end() ? nullptr : *entry;
}

bool StartHistory::hasExpired(Time start, Time now) const {
  return rule_.period && static_cast<__int128>(now) - start > *rule_.period;
}

RoleSet StartHistory::rolesToBind(const Assignment& assignment, const Values& values) const {
  RoleSet roles = 0;
  for (const RoleSet free : shapes_) {
    const RoleSet boundThere = assignment.free & ~free;
    if (boundThere != 0 && familySizes_.contains(familyOf(free, assignment, values))) roles |= boundThere;
  }
  if (roles != 0 || assignment.free == 0) return roles;
  // Values that keep coming while nodes keep arriving gather ranges. Past some point, a key for each node is cheaper.
  constexpr std::size_t kFewRanges = 64;
  const StartKey* key = find(holdings_.findNamed(subject_, assignment), values);
  const std::size_t nodes = subject_.evaluator.world().nodes.presentCount();
  return key != nullptr && key->starts.size() > std::max(kFewRanges, nodes) ? assignment.free : 0;
}

StartHistory::Gaps StartHistory::gapsIn(Holding* holding, const Assignment& assignment, bool inRoot,
                                        const Values& values, Time now) const {
  const StartKey* own = find(holding, values);
  if (own != nullptr && (!inRoot || assignment.free == 0)) return {};

  absl::InlinedVector<Openings, 4> taken;
  const auto addStartsOf = [&](const StartKey* key) {
    if (key == nullptr) return;
    for (const StartKey::Started& started : key->starts) {
      if (!hasExpired(started.start, now)) taken.push_back(started.openings);
    }
  };
  addStartsOf(own);
  for (const RoleSet free : shapes_) {
    if (free == assignment.free || !isSubset(assignment.free, free)) continue;
    Assignment coarser(assignment.roleCount, 0);
    for (const Role role : rolesIn(coarser.free & ~free)) coarser.nodes[role] = assignment.nodes[role];
    addStartsOf(find(holdings_.findNamed(subject_, coarser), values));
  }
  if (taken.empty()) return {{.by = now}};

  // The fillings' windows opened between `earliest` and `latest`. Each stretch of that time which no range takes is a
  // gap. The empty range at `now` ends the last one.
  const Time earliest = graphSeq_.opening(assignment);
  const Time latest = std::max(earliest, graphSeq_.latestFit(assignment.free));
  std::ranges::sort(taken, {}, &Openings::after);
  taken.push_back({now, now});
  Gaps gaps;
  Time through = kBeforeAll;
  for (const auto& [after, by] : taken) {
    if (through < after && earliest <= after && through < latest) {
      gaps.push_back({through < earliest ? kBeforeAll : through, after});
    }
    through = std::max(through, by);
  }
  return gaps;
}

void StartHistory::remember(Holding& holding, Values values, const Gaps& gaps, Time now) {
  StartKey* key = find(&holding, values);
  if (key == nullptr) {
    key = &pool_.take();
    key->holding = &holding;
    key->values = std::move(values);
    holding.keys.push_back(*key);
    index_.insert(key);
    if (const Assignment& assignment = holding.match->assignment; leavesRolesFree_) {
      if (std::ranges::count(shapes_, assignment.free) == 0) shapes_.push_back(assignment.free);
      ++familySizes_[familyOf(assignment.free, assignment, key->values)];
    }
  } else {
    keys_.erase(keys_.iterator_to(*key));
  }
  keys_.push_back(*key);
  key->latest = now;

  auto& starts = key->starts;
  startCount_ -= starts.size();
  const auto expired = [&](const StartKey::Started& started) { return hasExpired(started.start, now); };
  starts.erase(std::remove_if(starts.begin(), starts.end(), expired), starts.end());
  for (const Openings& gap : gaps) {
    // What never expires can be one range.
    if (!rule_.period && !starts.empty() && starts.back().openings.by == gap.after) {
      starts.back().openings.by = gap.by;
    } else {
      starts.push_back({gap, now});
    }
  }
  startCount_ += starts.size();
  if (startCount_ > limit_) subject_.stop({LimitReached::Kind::Keys, limit_, now});
}

void StartHistory::forget(StartKey& key) {
  if (const Assignment& assignment = key.holding->match->assignment; leavesRolesFree_) {
    const auto family = familySizes_.find(familyOf(assignment.free, assignment, key.values));
    if (--family->second == 0) familySizes_.erase(family);
  }
  index_.erase(&key);
  keys_.erase(keys_.iterator_to(key));
  key.holding->keys.erase(key.holding->keys.iterator_to(key));
  startCount_ -= key.starts.size();
  key.starts.clear();
  key.values.clear();
  pool_.giveBack(key);
}

void StartHistory::forgetOldest() {
  Holding& holding = *keys_.front().holding;
  forget(keys_.front());
  holdings_.dropIfEmpty(holding);
}

void StartHistory::forgetExpired(Time now) {
  while (!keys_.empty() && hasExpired(keys_.front().latest, now)) forgetOldest();
}

void StartHistory::forgetAllIn(Holding& holding) {
  while (!holding.keys.empty()) forget(holding.keys.front());
}

void StartHistory::forgetAll() {
  while (!keys_.empty()) forgetOldest();
}

}  // namespace termos
