// How GraphSeq fills free roles, and dates windows that it never stored.
//
// To fill a role, a search finds the nodes whose atoms hold now. That is not enough: the match has a past, and the node
// must have been part of it. The atoms' dates decide. While the match is in its first window, any node will do, and one
// that came late only makes that window open later. Once the first window is over, the node must have fitted before it
// ended.

#include <algorithm>

#include "graphseq/graphseq.h"
#include "plan/roles.h"

namespace termos {

Time GraphSeq::opening(Match& match) const {
  if (match.opened == Match::kUnknown) match.opened = opening(match.assignment);
  return match.opened;
}

Time GraphSeq::opening(const Assignment& assignment) const {
  Time opened = kBeforeAll;
  for (const Atom* atom : sequence_.stages.front().atoms) {
    if ((atom->roles & assignment.free) == 0) opened = std::max(opened, searcher_.since(*atom, assignment));
  }
  return opened;
}

Time GraphSeq::latestFit(RoleSet free) const {
  Time latest = kBeforeAll;
  for (const Atom* atom : sequence_.stages.front().atoms) {
    if ((atom->roles & free) == 0) continue;
    latest = std::max(latest, atom->isPair() ? linksChangedAt_ : searcher_.facts()[atom->fact].changedAt());
  }
  return latest;
}

std::optional<Time> GraphSeq::fittedSince(const Match& match, const Assignment& assignment) const {
  Time since = kBeforeAll;
  if (&match == &root_) return since;
  for (const Atom* atom : sequence_.stages[match.stage].atoms) {
    const bool gained = (atom->roles & match.assignment.free) != 0 && (atom->roles & assignment.free) == 0;
    if (gained) since = std::max(since, searcher_.since(*atom, assignment));
  }
  // An absent node does not open a window, so it must have been absent from the start. Any other may open it later.
  const bool inTime = sequence_.stages.front().absent != 0
                          ? since <= match.opened
                          : since < (match.stage > 0 ? match.changes.front() : match.gapFrom);
  return inTime ? std::optional(since) : std::nullopt;
}

Match& GraphSeq::createPart(const Match& whole, const Assignment& assignment, Time since) {
  Match& part = store_.create(assignment);
  part.stage = whole.stage;
  part.gapFrom = whole.gapFrom;
  if (whole.stage > 0) part.changes = whole.changes;
  part.opened = std::max(whole.opened, since);  // Unknown stays unknown.
  return part;
}

void GraphSeq::complete(const Match& match, Assignment& draft, RoleSet wanted, RoleSet given, Completed found) {
  searcher_.search(questions_.completion(match.stage, match.assignment.free, wanted, given), draft, [&] {
    if (const std::optional<Time> since = fittedSince(match, draft)) found(draft, *since);
  });
}

bool GraphSeq::canComplete(const Match& match, Assignment& draft, RoleSet wanted, RoleSet given,
                           absl::FunctionRef<bool(const Assignment&, Time)> accepts) {
  return searcher_.findsAny(questions_.completion(match.stage, match.assignment.free, wanted, given), draft, [&] {
    const std::optional<Time> since = fittedSince(match, draft);
    return since && accepts(draft, *since);
  });
}

Match& GraphSeq::narrow(const Match& match, const Assignment& assignment, Time since) {
  Match& part = createPart(match, assignment, since);
  store(part);
  return part;
}

const Match* GraphSeq::findTwin(const Match& like, const Assignment& assignment,
                                absl::FunctionRef<bool(const Match&)> fits) const {
  const MatchesByNode& lists = store_.bound();
  const Node rarest = std::ranges::min(assignment.roles(), {}, [&](Node node) { return lists.at(node).size(); });
  const std::uint32_t wanted = MatchesByNode::bitsBeside(rarest, assignment);
  for (const auto& [match, role, key, bits] : lists.at(rarest)) {
    if (bits != wanted || match == &like || match->stage != like.stage || match->inGap()) continue;
    const Assignment& other = match->assignment;
    if (other.nodes == assignment.nodes && other.values == assignment.values && fits(*match)) return match;
  }
  return nullptr;
}

bool GraphSeq::isWorthFilling(const Match& match, std::size_t kept) const {
  constexpr std::size_t kWorthASearch = 16;
  if (kept < kWorthASearch) return false;
  const RoleSet free = match.assignment.free;
  const RoleSet loose = free & ~sequence_.stages[match.stage].tiedTo(firstRoles(sequence_.roleCount) & ~free);
  return loose == 0 || (std::has_single_bit(loose) && kept >= world_.nodes.presentCount());
}

void GraphSeq::findStarts(std::span<const Assignment> hints, std::vector<Match*>& starts) {
  starts.clear();
  ++visit_;
  const auto add = [&](Match& match) {
    if (std::exchange(match.visit, visit_) != visit_) starts.push_back(&match);
  };
  const StagePlan& stage = sequence_.stages[sequence_.startStage];
  const RoleSet maybeFree = rootIfStarting() != nullptr ? stage.freeInGap : stage.free;
  for (const Assignment& hint : hints) {
    const auto known = rolesIn(firstRoles(sequence_.roleCount) & ~hint.free & ~maybeFree);
    if (known.empty()) {
      for (Match& match : store_.all()) {
        if (match.startsRuns) add(match);
      }
      return;
    }
    const auto startersAt = [&](Role role) { return store_.starters().at(hint.nodes[role]); };
    const Role rarest = std::ranges::min(known, {}, [&](Role role) { return startersAt(role).size(); });
    std::uint32_t wanted = 0;
    for (const Role role : known) wanted |= role != rarest ? MatchesByNode::bitsOf(hint.nodes[role]) : 0;
    const std::optional<std::uint32_t> wantedKey = keyOf(hint);
    for (const auto& [match, role, key, bits] : startersAt(rarest)) {
      if (role == rarest && (bits & wanted) == wanted && wantedKey.value_or(key) == key) add(*match);
    }
  }
}

}  // namespace termos
