// The life of a match.

#include "graphseq/graphseq.h"

#include <algorithm>

#include "plan/roles.h"

namespace termos {

GraphSeq::GraphSeq(const SequencePlan& sequence, const Symbols& symbols, const Nodes& nodes, Links* links,
                   MatchObserver& observer, std::size_t matchLimit)
    : sequence_(sequence),
      nodes_(nodes),
      links_(links),
      observer_(observer),
      matchLimit_(matchLimit),
      searcher_(sequence, symbols, nodes, links),
      questions_(sequence) {
  root_.assignment = Assignment(sequence.roleCount, sequence.parts.binders.size());
  root_.primary = true;

  for (const Atom& atom : sequence.parts.atoms) {
    if (atom.kind == Atom::Kind::Predicate) predicateReads_.add(atom.formula);
  }
  Duration longestGap = 0;
  for (const StagePlan& stage : sequence.stages) longestGap = std::max(longestGap, stage.gap.value_or(0));
  for (const Atom* atom : sequence.stages.front().atoms) {
    const bool needsDate = (atom->roles & sequence.stages.front().free) != 0;
    if (atom->kind == Atom::Kind::NoLink && needsDate) links->rememberLosses(longestGap);
  }
}

void GraphSeq::update(Time now) {
  if (overflowed_) return;
  now_ = now;
  searcher_.refresh();
  findTouched();
  for (Match* match : touched_) recheck(*match);
  if (sequence_.onDemand && sequence_.lastStage() > 0) recheck(root_);
  begin();
}

void GraphSeq::commit(Time now) {
  searcher_.commit(now);
  for (const Node node : nodes_.changed()) {
    if (!nodes_.isPresent(node)) store_.trim(node);
  }
}

void GraphSeq::begin() {
  const bool onlyCounts = sequence_.onDemand;
  if (onlyCounts && (sequence_.lastStage() > 0 || !sequence_.connected)) return;
  for (const SearchPlan& plan : questions_.beginnings()) {
    Assignment assignment = root_.assignment;
    if (onlyCounts) {
      completeCount_ += searcher_.count(plan, assignment);
    } else {
      searcher_.search(plan, assignment, [&] { open(assignment); });
    }
  }
}

void GraphSeq::open(const Assignment& assignment) {
  if (!sequence_.firstIsDated && store_.findNamed(assignment) != nullptr) return;
  Match* match = create(assignment);
  if (match == nullptr) return;
  match->opened = now_;
  match->primary = true;
  if (!sequence_.firstIsDated) store_.name(*match);
  arrive(*match);
}

const ChangeSearches& GraphSeq::searchesFor(Match& match) {
  if (match.searches == nullptr)
    match.searches = &questions_.changes(match.stage, match.assignment.free, match.inGap());
  return *match.searches;
}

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
  searcher_.search(plan, assignment, [&] {
    const std::optional<Time> since = fittedSince(match, assignment);
    Match* part = since ? createPart(match, assignment, *since) : nullptr;
    if (part == nullptr) return;
    part->primary = match.primary;
    if (match.firstTenant != nullptr) observer_.split(match, *part, *since);
    moveOn(*part);
  });
}

void GraphSeq::moveOn(Match& match) {
  if (sequence_.stages[match.stage].gap) {
    enterGap(match);
  } else {
    advance(match);
  }
}

void GraphSeq::enterGap(Match& match) {
  store_.unstore(match);
  if (!match.inGap()) match.gapFrom = now_;
  match.searches = nullptr;
  const std::uint32_t generation = match.generation;
  keepOrDrop(match);
  if (match.generation == generation) recheck(match);
}

void GraphSeq::advance(Match& match) {
  store_.unstore(match);
  ++match.stage;
  match.changes.push_back(now_);
  match.searches = nullptr;
  match.gapFrom = Match::kUnknown;
  if (match.firstTenant != nullptr) observer_.advanced(match);
  arrive(match);
}

void GraphSeq::arrive(Match& match) {
  if (match.primary) {
    if (isComplete(match) && match.assignment.free == 0) ++completeCount_;
    if (match.stage == sequence_.startStage) observer_.opened(match);
  }
  keepOrDrop(match);
}

bool GraphSeq::isNeeded(const Match& match) const {
  if (match.firstTenant != nullptr) return true;
  if (!match.primary) return false;
  const bool startsRuns = match.stage == sequence_.startStage && sequence_.startedByEvents;
  return !isComplete(match) || startsRuns || match.named || sequence_.listsMatches;
}

void GraphSeq::keepOrDrop(Match& match) {
  if (isNeeded(match)) {
    store(match);
  } else {
    store_.destroy(match);
  }
}

void GraphSeq::store(Match& match) {
  // The dates of the first configuration's atoms are lost once it stops holding.
  if (match.stage > 0 || match.inGap()) opening(match);
  bool roams = false;
  if (match.assignment.free != 0) {
    const ChangeSearches& searches = searchesFor(match);
    roams = searches.roams;
    roamsOnLinks_ = roamsOnLinks_ || searches.roamsOnLinks;
  }
  store_.store(match, roams, match.primary && match.stage == sequence_.startStage && sequence_.startedByEvents);
  if (match.inGap()) {
    Time last = 0;
    if (__builtin_add_overflow(match.gapFrom, sequence_.stages[match.stage].gap.value_or(0), &last)) last = kAfterAll;
    gaps_.push({last, &match, match.generation, match.stage});
  }
}

void GraphSeq::close(Match& match) {
  observer_.closed(match);
  store_.destroy(match);
}

void GraphSeq::dropStale(Time now) {
  for (; !gaps_.empty() && gaps_.top().last < now; gaps_.pop()) {
    const Gap& gap = gaps_.top();
    if (gap.match->generation == gap.generation && gap.match->stage == gap.stage) close(*gap.match);
  }
  constexpr std::size_t kAhead = 4;
  const bool many = idle_.size() > 1024;
  for (std::size_t i = 0; i < idle_.size(); ++i) {
    if (many && i + 3 * kAhead < idle_.size()) {
      prefetch<Match>(idle_[i + 3 * kAhead]);
      for (const Node node : idle_[i + 2 * kAhead]->assignment.roles()) store_.bound().anticipate(node, 0);
      for (const Node node : idle_[i + kAhead]->assignment.roles()) store_.bound().anticipate(node, 1);
    }
    Match* match = idle_[i];
    match->idle = false;
    if (match->inUse && !isNeeded(*match)) store_.destroy(*match);
  }
  idle_.clear();
}

Match* GraphSeq::create(const Assignment& assignment) {
  if (store_.count() >= matchLimit_) {
    overflowed_ = true;
    searcher_.abandon();
  }
  return overflowed_ ? nullptr : &store_.create(assignment);
}

}  // namespace termos
