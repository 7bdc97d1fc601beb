#include "gmp/member.h"

#include <algorithm>

namespace termos::gmp {
namespace {

/// Broadcasts are not acknowledged, so each fix is said several times.
constexpr int kHellosInRound = 4;
/// Rounds of silence after which a node concludes that the assumptions in Settings have failed.
constexpr Round kPatience = 5;

}  // namespace

Member::Member(NodeId self, const Settings& settings, Host& host)
    : self_(self),
      settings_(settings),
      host_(host),
      transport_(self, settings, host, [this](const Message& message, NodeId from) { handle(message, from); }) {}

void Member::start() {
  beginRound(0);
  install({{1, self_}, {self_}});
}

void Member::beginRound(Round round) {
  fix_ = {round, host_.position()};
  transport_.learn({self_, fix_, view_.id.number});
  giveUpOnSilence();
  const Time slot = settings_.reportPeriod / kHellosInRound;
  host_.after(host_.jitter(std::min(slot, settings_.delayBound)), [this] {
    sayHello();
    send(Kind::Report, view_.id.leader);
  });
  for (int i = 1; i < kHellosInRound; ++i) host_.after(i * slot + host_.jitter(slot), [this] { sayHello(); });
  host_.after(settings_.reportPeriod, [this, round] { beginRound(round + 1); });
}

void Member::sayHello() { host_.broadcast({self_, fix_, view_, transport_.sightings()}); }

void Member::hear(const Hello& hello) {
  for (const Sighting& sighting : hello.sightings) transport_.learn(sighting);
  if (hello.view.id.leader >= view_.id.leader || view_.members.contains(hello.sender)) return;
  if (hello.fix.round == fix_.round && within(hello.fix.at, fix_.at, safeDistance(settings_))) {
    send(Kind::Discovery, view_.id.leader, hello.view.id, hello.sender);
  }
}

// To be alone is always a consistent view, and merges then rebuild the group.
void Member::giveUpOnSilence() {
  if (asking_ && asking_->round + kPatience <= fix_.round) asking_.reset();
  const std::optional<Sighting> leader = transport_.sightingOf(view_.id.leader);
  if (!leads() && leader && leader->viewNumber == view_.id.number) {
    lastContact_ = std::max(lastContact_, leader->fix.round);
  }
  if (lastContact_ + kPatience > fix_.round) return;
  if (!leads()) {
    install({{view_.id.number + 1, self_}, {self_}});
  } else if (view_.members.size() > 1 && !asking_ && !changing_) {
    std::vector<Members> alone;
    for (const NodeId member : view_.members) alone.push_back({member});
    split(alone);
  }
}

void Member::handle(const Message& message, NodeId from) {
  switch (message.kind) {
    case Kind::Report:
      noteReport(message, from);
      break;
    case Kind::Discovery:
      askToMerge(message);
      break;
    case Kind::MergeRequest:
      answerRequest(message, from);
      break;
    case Kind::MergeRefusal:
      if (asking_ && asking_->to == from) asking_.reset();
      reviewGroup();
      break;
    case Kind::GroupChange:
      if (message.other == view_.id) install(message.view);
      break;
  }
}

void Member::install(const View& view) {
  view_ = view;
  lastContact_ = fix_.round;
  wholeIn_.reset();
  asking_.reset();
  changing_ = false;
  links_ = 0;
  transport_.learn({self_, fix_, view_.id.number});
  host_.installed(view_);
  send(Kind::Report, view_.id.leader);
}

void Member::send(Kind kind, NodeId to, ViewId other, NodeId contact) {
  transport_.send({kind, fix_, view_, other, contact}, to);
}

}  // namespace termos::gmp
