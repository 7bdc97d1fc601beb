#include "graphseq/match_store.h"

namespace termos {

void MatchesByNode::add(Match& match) {
  const std::span<const Node> nodes = match.assignment.roles();
  for (Role role = 0; role < nodes.size(); ++role) {
    if (nodes[role] == Node::None) continue;
    if (lists_.size() <= indexOf(nodes[role])) lists_.resize(indexOf(nodes[role]) + 1);
    std::vector<Entry>& list = lists_[indexOf(nodes[role])];
    (match.*places_)[role] = static_cast<std::uint32_t>(list.size());
    list.push_back({&match, role, match.key, bitsBeside(nodes[role], match.assignment)});
  }
}

void MatchesByNode::remove(Match& match) {
  const std::span<const Node> nodes = match.assignment.roles();
  for (Role role = 0; role < nodes.size(); ++role) {
    if (nodes[role] == Node::None) continue;
    std::vector<Entry>& list = lists_[indexOf(nodes[role])];
    const std::uint32_t place = (match.*places_)[role];
    list[place] = list.back();
    (list[place].match->*places_)[list[place].role] = place;
    list.pop_back();
  }
}

Match& MatchStore::create(const Assignment& assignment) {
  Match& match = pool_.take();
  if (match.generation == 0) match.number = numbered_++;
  match.assignment = assignment;
  match.stage = 0;
  match.changes.clear();
  match.searches = nullptr;
  match.gapFrom = Match::kUnknown;
  match.primary = false;
  match.inherits = false;
  match.inUse = true;
  return match;
}

void MatchStore::destroy(Match& match) {
  unstore(match);
  match.inUse = false;
  ++match.generation;
  pool_.giveBack(match);
}

void MatchStore::store(Match& match, bool roams, bool startsRuns) {
  match.stored = true;
  (match.assignment.free == 0 ? bound_ : withFreeRoles_).add(match);
  match.startsRuns = startsRuns;
  if (startsRuns) starters_.add(match);
  if (roams) {
    match.roamingPlace = static_cast<std::uint32_t>(roaming_.size());
    roaming_.push_back(&match);
  }
}

void MatchStore::unstore(Match& match) {
  if (std::exchange(match.named, false)) named_.erase(&match);
  if (!std::exchange(match.stored, false)) return;
  (match.assignment.free == 0 ? bound_ : withFreeRoles_).remove(match);
  if (std::exchange(match.startsRuns, false)) starters_.remove(match);
  if (match.roamingPlace != UINT32_MAX) {
    roaming_[match.roamingPlace] = roaming_.back();
    roaming_.back()->roamingPlace = match.roamingPlace;
    roaming_.pop_back();
    match.roamingPlace = UINT32_MAX;
  }
}

Match* MatchStore::createNamed(const Assignment& assignment) {
  const Name name{assignment, mixHash(SameNodes()(assignment), ValuesHash()(assignment.values))};
  Match* created = nullptr;
  named_.lazy_emplace(name, [&](const auto& insert) {
    created = &create(assignment);
    created->named = true;
    created->nameHash = name.hash;
    insert(created);
  });
  return created;
}

}  // namespace termos
