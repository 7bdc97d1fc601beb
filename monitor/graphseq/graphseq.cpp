// The life of a match: it opens, advances from window to window, perhaps through gaps, and closes.
//
// An instant has two kinds of work. First each stored match that it touched is checked again. Then come the sweeps: the
// searches from the root, for the matches that nothing has stored yet.
//
// A match that has just opened or moved on is unsettled: it is in no index. Whether it is worth storing depends on
// whether a run wants it, and that is known only after the caller has followed the changes. So the work stops after a
// portion of changes, and the next call of nextChanges stores the matches that are needed and drops the rest.

#include "graphseq/graphseq.h"

#include <algorithm>

#include "plan/roles.h"

namespace termos {
namespace {

/// Changes are given about this many at a time, so that a match is still in the processor's cache when it is dropped.
constexpr std::size_t kPortion = 64;
/// A search cannot pause within one seed, which may give any number of matches. This many are allowed at once, however
/// low the limit is.
constexpr std::size_t kLargestPortion = 1'000'000;

}  // namespace

GraphSeq::GraphSeq(const SequencePlan& sequence, const World& world, std::size_t matchLimit, std::size_t censusFrom)
    : sequence_(sequence),
      world_(world),
      matchLimit_(matchLimit),
      censusFrom_(censusFrom),
      drawsLinks_(std::ranges::any_of(sequence.parts.atoms, &Atom::isPair)),
      searcher_(sequence, world),
      questions_(sequence) {
  root_.assignment = Assignment(sequence.roleCount, sequence.parts.binders.size());
  root_.primary = true;

  if (sequence.onDemand && lastStage_ > 0) {
    for (const SearchPlan& plan : searchesFor(root_).splitOff) sweeps_.push_back({Sweep::Kind::MovesOn, &plan});
  } else if (!sequence.onDemand || sequence.connected) {
    const Sweep::Kind kind = sequence.onDemand ? Sweep::Kind::Counts : Sweep::Kind::Opens;
    for (const SearchPlan& plan : questions_.beginnings()) sweeps_.push_back({kind, &plan});
  }
}

void GraphSeq::settleAtOnce(std::function<bool(const Assignment&)> settles) {
  const StagePlan& first = sequence_.stages.front();
  const bool opensWhole = lastStage_ == 0 && first.free == 0;
  const bool movesOnWhole = lastStage_ == 1 && sequence_.onDemand && !first.gap && sequence_.stages.back().free == 0;
  if ((opensWhole || movesOnWhole) && sequence_.startStage == lastStage_) settles_ = std::move(settles);
}

inline bool GraphSeq::isSettledAtOnce(const Assignment& assignment) {
  if (!settles_ || !settles_(assignment)) return false;
  ++completeCount_;
  return true;
}

void GraphSeq::dropIdle() {
  for (Match* match : idle_) {
    match->idle = false;
    if (match->inUse && match->holders == 0 && !match->ownNeed) destroy(*match);
  }
  idle_.clear();
}

void GraphSeq::tidy(Time now) {
  dropIdle();
  for (; !gaps_.empty() && gaps_.top().last < now; gaps_.pop()) {
    const Gap& gap = gaps_.top();
    if (gap.match->generation == gap.generation && gap.match->stage == gap.stage) close(*gap.match);
  }
}

void GraphSeq::update(Time now) {
  now_ = now;
  searcher_.refresh(now);
  if (young_.count() > 0) adoptLastingWindows();
  findTouched();
  chooseSweeps();
  nextTouched_ = nextSweep_ = nextSeed_ = 0;
}

std::span<const MatchChange> GraphSeq::nextChanges() {
  const auto workIsLeft = [&] { return nextTouched_ < touched_.size() || nextSweep_ < dueSweeps_.size(); };
  do {
    if (std::exchange(changesGiven_, false)) changes_.clear();
    if (changes_.empty()) settle();
    while (!overflowed_ && workIsLeft() && changes_.size() + unsettled_.size() < kPortion) {
      nextTouched_ < touched_.size() ? recheck(*touched_[nextTouched_++]) : continueSweep();
    }
  } while (!overflowed_ && changes_.empty() && (workIsLeft() || !unsettled_.empty()));
  changesGiven_ = !changes_.empty();
  return overflowed_ ? std::span<const MatchChange>() : changes_;
}

void GraphSeq::commit(Time now) {
  searcher_.commit(now);
  if (drawsLinks_ && !world_.links->changes().empty()) linksChangedAt_ = now;
  for (const Node node : world_.nodes.departed()) store_.trim(node);
}

void GraphSeq::chooseSweeps() {
  dueSweeps_ = sweeps_;
  if (sequence_.onDemand || world_.nodes.changed().size() < censusFrom_) return;
  for (const Census& census : questions_.censuses()) {
    if (2 * searcher_.predicateOf(*census.predicate).affected().size() < world_.nodes.presentCount()) continue;
    census_.plan = &census.plan;
    dueSweeps_ = {&census_, 1};
    return;
  }
}

void GraphSeq::continueSweep() {
  const auto [kind, plan] = dueSweeps_[nextSweep_];
  Assignment assignment = root_.assignment;
  std::optional<std::size_t> pausedAt;
  if (kind == Sweep::Kind::Counts) {
    completeCount_ += searcher_.count(*plan, assignment);
  } else if (kind == Sweep::Kind::Opens) {
    pausedAt = searcher_.searchFrom(nextSeed_, kPortion, *plan, assignment, [&] { open(assignment); });
  } else {
    pausedAt = searcher_.searchFrom(nextSeed_, kPortion, *plan, assignment, [&] {
      if (!isSettledAtOnce(assignment)) splitOff(root_, assignment);
    });
  }
  nextSeed_ = pausedAt.value_or(0);
  if (!pausedAt) ++nextSweep_;
}

void GraphSeq::open(const Assignment& assignment) {
  // Without dates, a search also finds the windows that were open already. Those are all stored, under their nodes.
  // Only a census finds each assignment just once, as the young windows need.
  const bool isYoung = settles_ && dueSweeps_.data() == &census_ && young_.take(assignment, now_);
  if (isYoung && ownCount_ + young_.count() > matchLimit_) return overflow();
  const bool isNew = isYoung || sequence_.firstIsDated;
  if (isNew && isSettledAtOnce(assignment)) return;
  Match* match = isNew ? &store_.create(assignment) : store_.createNamed(assignment);
  if (match == nullptr) return;
  match->opened = now_;
  match->primary = true;
  arrive(*match);
}

void GraphSeq::adoptLastingWindows() {
  young_.age([&](const Assignment& assignment, Time opened) {
    Match& match = *store_.createNamed(assignment);
    match.opened = opened;
    match.primary = true;
    store(match);
  });
}

const ChangeSearches& GraphSeq::searchesFor(Match& match) {
  if (match.searches == nullptr) {
    match.searches = &questions_.changes(match.stage, match.assignment.free, match.inGap());
  }
  return *match.searches;
}

// Decides what the instant did to a stored match. If its bound roles still meet their configuration it stays, and only
// the fillings of its free roles that no longer do are split off. If they do not, it moves on or closes. Where the next
// configuration needs more roles bound, its fillings move on and it closes.
void GraphSeq::recheck(Match& match) {
  const ChangeSearches& searches = searchesFor(match);
  if (match.inGap() && match.assignment.free == 0) {
    if (searcher_.test(searches.moveOn, match.assignment)) advance(match);
  } else if (match.inGap() || searcher_.test(searches.holds, match.assignment)) {
    for (const SearchPlan& plan : searches.splitOff) splitOff(match, plan);
  } else if (isComplete(match)) {
    close(match);
  } else if (searches.moveOn.target != 0) {
    splitOff(match, searches.moveOn);
    close(match);
  } else if (searcher_.test(searches.moveOn, match.assignment)) {
    moveOn(match);
  } else {
    close(match);
  }
}

void GraphSeq::splitOff(Match& match, const SearchPlan& plan) {
  Assignment assignment = match.assignment;
  searcher_.search(plan, assignment, [&] { splitOff(match, assignment); });
}

void GraphSeq::splitOff(Match& match, const Assignment& assignment) {
  const std::optional<Time> since = fittedSince(match, assignment);
  if (!since || !(match.primary || isFollowed(match))) return;
  Match& part = createPart(match, assignment, *since);
  part.primary = match.primary;
  part.inherits = isFollowed(match);
  if (part.inherits) changes_.push_back({MatchChange::Kind::Split, &part, &match, *since});
  moveOn(part);
}

// The match's configuration has stopped holding. Without a gap, the caller has seen that the next one holds.
inline void GraphSeq::tell(MatchChange::Kind kind, Match& match) {
  // Built in place: a copy from the stack would have to wait for its stores.
  MatchChange& change = changes_.emplace_back();
  change.kind = kind;
  change.match = &match;
}

void GraphSeq::moveOn(Match& match) {
  if (!sequence_.stages[match.stage].gap) return advance(match);
  unstore(match);
  if (!match.inGap()) match.gapFrom = now_;
  match.searches = nullptr;
  unsettle(match);
  recheck(match);  // The next configuration may hold at once.
}

void GraphSeq::advance(Match& match) {
  unstore(match);
  ++match.stage;
  match.changes.push_back(now_);
  match.searches = nullptr;
  match.gapFrom = Match::kUnknown;
  if (isFollowed(match)) tell(MatchChange::Kind::Advanced, match);
  arrive(match);
}

void GraphSeq::arrive(Match& match) {
  unsettle(match);
  if (!match.primary) return;
  if (isComplete(match) && match.assignment.free == 0) ++completeCount_;
  if (match.stage == sequence_.startStage && !sequence_.startedByEvents && !sequence_.listsMatches) {
    tell(MatchChange::Kind::Opened, match);
  }
}

void GraphSeq::close(Match& match) {
  if (!isFollowed(match) && !(sequence_.listsMatches && isComplete(match))) return destroy(match);
  unstore(match);
  tell(MatchChange::Kind::Closed, match);
  closed_.push_back(&match);
}

void GraphSeq::unsettle(Match& match) {
  if (!std::exchange(match.unsettled, true)) unsettled_.push_back(&match);
  if (unsettled_.size() > std::max(matchLimit_, kLargestPortion)) overflow();
}

void GraphSeq::overflow() {
  overflowed_ = true;
  searcher_.giveUp();
}

/// Those who hold matches have heard of the last changes, so now it is known which matches are worth storing.
void GraphSeq::settle() {
  for (Match* match : closed_) destroy(*match);
  closed_.clear();
  for (Match* match : unsettled_) {
    match->unsettled = match->inherits = false;
    if (match->holders > 0 || hasOwnNeedOf(*match)) {
      store(*match);
    } else {
      store_.destroy(*match);
    }
  }
  unsettled_.clear();
}

// Whether the match must be stored even if nobody holds it: to see whether it completes, for events to start runs in,
// to know that its window is open already, or to list it when it ends.
bool GraphSeq::hasOwnNeedOf(const Match& match) const {
  if (!match.primary) return false;
  const bool startsRuns = match.stage == sequence_.startStage && sequence_.startedByEvents;
  return !isComplete(match) || startsRuns || match.named || sequence_.listsMatches;
}

void GraphSeq::store(Match& match) {
  // Fixes the opening time now. The dates that it comes from are lost once the first configuration stops holding.
  if (match.stage > 0 || match.inGap()) opening(match);
  match.ownNeed = hasOwnNeedOf(match);
  if (match.ownNeed && ++ownCount_ + young_.count() > matchLimit_) overflowed_ = true;
  bool roams = false;
  if (match.assignment.free != 0) {
    const ChangeSearches& searches = searchesFor(match);
    roams = searches.roams;
    roamsOnLinks_ = roamsOnLinks_ || searches.roamsOnLinks;
  }
  match.key = keyOf(match.assignment).value_or(0);
  store_.store(match, roams, match.primary && match.stage == sequence_.startStage && sequence_.startedByEvents);
  if (match.inGap()) {
    Time last = 0;
    if (__builtin_add_overflow(match.gapFrom, sequence_.stages[match.stage].gap.value_or(0), &last)) last = kAfterAll;
    gaps_.push({last, &match, match.generation, match.stage});
  }
}

void GraphSeq::unstore(Match& match) {
  if (std::exchange(match.ownNeed, false)) --ownCount_;
  store_.unstore(match);
}

void GraphSeq::destroy(Match& match) {
  unstore(match);
  store_.destroy(match);
}

std::vector<Match*> GraphSeq::openMatches() {
  std::vector<Match*> open;
  for (Match& match : store_.all()) {
    if (match.inUse && isComplete(match)) open.push_back(&match);
  }
  return open;
}

}  // namespace termos
