// What a Member does while it leads its group.

#include <algorithm>
#include <tuple>
#include <utility>

#include "gmp/member.h"

namespace termos::gmp {
namespace {

Members unite(Members some, const Members& others) {
  some.insert(others.begin(), others.end());
  return some;
}

bool overlap(const Members& some, const Members& others) {
  return unite(some, others).size() < some.size() + others.size();
}

}  // namespace

void Member::noteReport(const Message& report, NodeId from) {
  Message& latest = reports_.emplace(from, report).first->second;
  if (std::tie(report.fix.round, report.view.id.number) > std::tie(latest.fix.round, latest.view.id.number)) {
    latest = report;
  }
  reviewGroup();
}

void Member::reviewGroup() {
  if (!leads() || isSteady() || asking_ || changing_) return;
  Places places;
  for (const NodeId member : view_.members) {
    const auto report = reports_.find(member);
    if (report == reports_.end() || report->second.view.id != view_.id) return;
    if (report->second.fix.round != fix_.round) return;
    places[member] = report->second.fix.at;
  }
  lastContact_ = fix_.round;

  const std::vector<Members> parts = partsOf(places);
  const std::size_t linksBefore = std::exchange(links_, countLinks(places, safeDistance(settings_)));
  if (parts.size() > 1 || (has(Defect::SplitOnAnyBreak) && links_ < linksBefore)) {
    split(parts);
  } else {
    wholeIn_ = fix_.round;
  }
}

// The leader's own part is the first.
std::vector<Members> Member::partsOf(const Places& places) const {
  const double safe = safeDistance(settings_);
  std::vector<Members> parts = connectedParts(places, safe);
  if (has(Defect::SplitByLeaderDistance)) {
    parts.assign(2, {});
    for (const auto& [member, at] : places) parts[within(places.at(self_), at, safe) ? 0 : 1].insert(member);
    if (parts.back().empty()) parts.pop_back();
  }
  for (; has(Defect::SplitInTwo) && parts.size() > 2; parts.pop_back()) parts[1].merge(parts.back());
  return parts;
}

void Member::split(const std::vector<Members>& parts) {
  for (const Members& part : parts) {
    const Members& listed = has(Defect::SplitSendsOwnPart) ? parts.front() : part;
    announce({{view_.id.number + 1, *listed.begin()}, listed}, part, view_.id);
  }
}

void Member::askToMerge(const Message& discovery) {
  if (!isSteady() || asking_ || discovery.view.id != view_.id || discovery.fix.round != fix_.round) return;
  asking_ = {discovery.other.leader, fix_.round};
  send(Kind::MergeRequest, asking_->to, {}, discovery.contact);
}

void Member::answerRequest(const Message& request, NodeId from) {
  const View& joining = request.view;
  const bool stillTouches = request.fix.round == fix_.round && view_.members.contains(request.contact);
  const bool busy = asking_ && !has(Defect::MergeWhileAsking);
  if (!isSteady() && has(Defect::SilentRefusal)) return;
  if (!isSteady() || busy || !stillTouches || overlap(view_.members, joining.members)) {
    send(Kind::MergeRefusal, from);
    return;
  }
  const std::uint32_t highest = std::max(view_.id.number, has(Defect::MergeKeepsOwnCount) ? 0 : joining.id.number);
  View merged{{highest + 1, self_}, unite(view_.members, joining.members)};
  announce(merged, view_.members, view_.id);
  if (has(Defect::PartialMemberList)) merged.members = unite({self_}, joining.members);
  announce(merged, joining.members, joining.id);
}

void Member::announce(const View& view, const Members& to, ViewId replaced) {
  changing_ = true;
  wholeIn_.reset();
  for (const NodeId member : to) transport_.send({Kind::GroupChange, fix_, view, replaced}, member);
}

}  // namespace termos::gmp
