// A pair's links change only if its distance crosses the end of a range. That can be told from four positions, the two
// nodes' old and new ones, without looking at any list of links.
//
// Such a pair lay in neighbouring cells of the grid before the instant, or does so after it. So first each node that
// moved is measured against those around its old cell. Then the nodes take their new places, and the few that have
// changed cells are measured against those around the new one. A change that is found twice is made once.
//
// The nodes of one cell have the same nodes around them, so those are gathered once for them all.

#include "state/proximity.h"

namespace termos {

void Proximity::update(const Nodes& nodes) {
  before_.resize(nodes.count(), kNowhere);
  turns_.resize(nodes.count());
  movers_.clear();
  for (const Node node : nodes.changed()) {
    if (nodes.moved(node) && !std::isnan(before_[indexOf(node)].x)) movers_.push_back(node);
  }
  measureMovers(nodes, false);

  movers_.clear();
  for (const Node node : nodes.changed()) {
    if (!nodes.moved(node)) continue;
    if (!nodes.hasPosition(node)) {
      grid_.remove(node);
    } else if (grid_.place(node, nodes.position(node))) {
      movers_.push_back(node);
    }
  }
  measureMovers(nodes, true);
  for (const Node node : nodes.changed()) before_[indexOf(node)] = nodes.position(node);
}

void Proximity::measureMovers(const Nodes& nodes, bool again) {
  for (const Node node : movers_) turns_[indexOf(node)] = Turn::Waiting;
  for (const Node node : movers_) {
    if (turns_[indexOf(node)] == Turn::Waiting) measureCellOf(node, nodes, again);
  }
  for (const Node node : movers_) turns_[indexOf(node)] = Turn::None;
}

// A node that has had its turn has been measured against all around it, so it is left out.
void Proximity::measureCellOf(Node node, const Nodes& nodes, bool again) {
  crowd_.clear();
  const auto gather = [&](Node member) { crowd_.add(member, before_[indexOf(member)], nodes.position(member)); };
  grid_.forEachAround(node, [&](std::span<const Grid::Member> members) {
    crowd_.makeRoom(members.size());
    for (const Grid::Member& member : members) {
      if (turns_[indexOf(member.node)] != Turn::Done) gather(member.node);
    }
  });
  for (const Grid::Member& member : grid_.sharingCellWith(node)) {
    const Node mover = member.node;
    if (turns_[indexOf(mover)] != Turn::Waiting) continue;
    turns_[indexOf(mover)] = Turn::Done;
    const Position& before = before_[indexOf(mover)];
    const Position& now = nodes.position(mover);
    for (const Node other : crowd_.crossing(before, now, rings_.ends())) {
      if (turns_[indexOf(other)] == Turn::Done) continue;
      rings_.move(mover, other, squaredDistance(before, before_[indexOf(other)]),
                  squaredDistance(now, nodes.position(other)), again);
    }
  }
}

}  // namespace termos
