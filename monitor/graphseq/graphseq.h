#pragma once

// Incremental GraphSeq: where does a sequence of configurations occur in a changing network?
//
// An offline checker searches every snapshot anew. Here an instant costs only what it changed, by three ideas.
//
// Dates. A configuration is a conjunction of atoms, and the state dates most atoms: it knows since when a link has had
// its label, a pair has had no link, a node has passed a filter. So a window need not be stored to be known: it opened
// at the latest of its atoms' dates.
//
// Free roles. That lets a match leave roles free. It then stands for every way to fill them, and a node is tried in a
// role only when an event or a change names it: the dates say whether it fitted all along. The root is the match with
// all roles free. It stands for every window of the first configuration, and costs nothing.
//
// Seeds. An instant looks only at the matches whose nodes it changed. A match whose bound roles stop meeting their
// configuration moves on or closes. Otherwise the assignments of its free roles that stop meeting it are split off, by
// a search that starts from the changed atoms, and move on alone.
//
// GraphSeq knows nothing of runs. It lists what became of matches, and keeps a match for as long as someone holds it.

#include <functional>
#include <queue>
#include <vector>

#include "graphseq/match_store.h"
#include "graphseq/questions.h"
#include "graphseq/search.h"
#include "graphseq/young_windows.h"

namespace termos {

class GraphSeq {
 public:
  /// Is called with each way to fill roles, and the time since which the nodes put in them have fitted.
  using Completed = absl::FunctionRef<void(const Assignment&, Time)>;

  /// `matchLimit` bounds the matches that it stores for itself. Those that it stores for a holder are the holder's.
  GraphSeq(const SequencePlan& sequence, const World& world, std::size_t matchLimit,
           std::size_t censusFrom = EngineOptions().censusFrom);

  /// For a caller that never holds a match. `settles` may then be shown a complete match that is about to be listed as
  /// opened. Where it gives true, the match is only counted.
  void settleAtOnce(std::function<bool(const Assignment&)> settles);

  /// Gives the time for any evaluation error that a question below runs into.
  void setTime(Time now) { searcher_.setTime(now); }

  // An instant: `tidy` if it needs that; then, if the state changes, `update` after State::apply and `commit` before
  // State::commit. After `tidy` and after `update`, take nextChanges until it gives none.

  bool needsTidying(Time now) const { return !idle_.empty() || (!gaps_.empty() && gaps_.top().last < now); }
  /// Closes the matches whose gap ran out before `now`, and drops those that nobody needs any more.
  void tidy(Time now);
  /// The second of those alone. Between two events, while they are still in the processor's cache.
  void dropIdle();
  void update(Time now);
  /// The next few of the instant's changes, in order. They come in portions, so that the matches that nobody holds
  /// on to never pile up. A match is as the whole portion leaves it, and stays valid until the next call.
  std::span<const MatchChange> nextChanges();
  void commit(Time now);

  /// A match that is held is followed to its end.
  void hold(Match& match) { ++match.holders; }
  void release(Match& match) {
    if (--match.holders == 0 && match.stored && !std::exchange(match.idle, true)) idle_.push_back(&match);
  }

  // Where can an event start a run? In the root, in stored matches, or (when a gap follows the first window) in both.

  Match* rootIfStarting() { return sequence_.onDemand && sequence_.startStage == 0 ? &root_ : nullptr; }
  bool storesStarts() const { return !sequence_.onDemand || sequence_.startStage > 0 || sequence_.stages.front().gap; }
  /// Replaces `starts` with the stored matches that may have the nodes of one of the hints, each once.
  void findStarts(std::span<const Assignment> hints, std::vector<Match*>& starts);

  // Who can fill a free role?

  /// Fills the free roles `wanted`, and those tied to them. `draft` is the match's assignment with the nodes for the
  /// roles `given` written in.
  void complete(const Match& match, Assignment& draft, RoleSet wanted, RoleSet given, Completed found);
  /// Whether `accepts` is true of some way in which `complete` would fill them.
  bool canComplete(const Match& match, Assignment& draft, RoleSet wanted, RoleSet given,
                   absl::FunctionRef<bool(const Assignment&, Time)> accepts);
  /// A new match for an assignment that `complete` gave. The caller must hold it.
  Match& narrow(const Match& match, const Assignment& assignment, Time since);
  /// A stored match other than `like`, but in its stage, with this assignment, which has no free role.
  const Match* findTwin(const Match& like, const Assignment& assignment,
                        absl::FunctionRef<bool(const Match&)> fits) const;
  /// Whether it is cheaper to fill the match's free roles in every way than to go on keeping `kept` things for it.
  bool isWorthFilling(const Match& match, std::size_t kept) const;

  // Since when?

  /// When the match's first window opened, as far as its bound roles tell.
  Time opening(Match& match) const;
  /// The same for an assignment that meets the first configuration now.
  Time opening(const Assignment& assignment) const;
  /// No way to fill these roles of the first configuration has begun to fit it later than this.
  Time latestFit(RoleSet free) const;

  bool isComplete(const Match& match) const { return match.stage == lastStage_; }
  /// The stored matches with no free role that have the node.
  std::span<const MatchesByNode::Entry> matchesAt(Node node) const { return store_.bound().at(node); }
  const World& world() const { return world_; }
  const SequencePlan& sequence() const { return sequence_; }
  const Assignment& nothingBound() const { return root_.assignment; }
  std::uint64_t completeCount() const { return completeCount_; }
  /// The complete matches whose last window is still open. All of them only if the sequence lists matches.
  std::vector<Match*> openMatches();
  /// By atom: the evaluation errors that kept a configuration from holding.
  std::span<const ErrorCount> errors() const { return searcher_.errors(); }
  /// It needed more matches than its limit. It gives no more changes, and must not be asked anything.
  bool overflowed() const { return overflowed_; }

 private:
  struct Gap {
    Time last;  ///< The last instant at which the next configuration may begin.
    Match* match;
    std::uint32_t generation;
    std::uint32_t stage;
    bool operator<(const Gap& other) const { return last > other.last; }
  };
  /// A search from the root that every instant makes, and that may be paused between its seeds.
  struct Sweep {
    enum class Kind : std::uint8_t {
      MovesOn,  ///< Finds the windows of the first configuration that end, where those are not stored.
      Opens,    ///< Finds those that open, where they must be stored or start a run.
      Counts,   ///< Only counts those that open, where each is a whole match.
    };

    Kind kind;
    const SearchPlan* plan;
  };

  void findTouched();
  void touch(std::span<const MatchesByNode::Entry> entries);
  void touch(std::span<const MatchesByNode::Entry> entries, Node alsoHolding);
  void touch(Match& match);
  void touchAtLinks();
  void touchAt(Node node, Node alsoHolding, std::optional<std::uint32_t> key);
  void touchAtRows(const Atom& atom);
  void touchAtOutdated(const Answers& answers);
  /// Empty if the sequence has no key variable, or the assignment no value for it.
  std::optional<std::uint32_t> keyOf(const Assignment& assignment) const;

  void chooseSweeps();
  void continueSweep();
  void open(const Assignment& assignment);
  bool isSettledAtOnce(const Assignment& assignment);
  void adoptLastingWindows();
  void overflow();
  const ChangeSearches& searchesFor(Match& match);
  void recheck(Match& match);
  void splitOff(Match& match, const SearchPlan& plan);
  void splitOff(Match& match, const Assignment& assignment);
  void tell(MatchChange::Kind kind, Match& match);
  void moveOn(Match& match);
  void advance(Match& match);
  void arrive(Match& match);
  void close(Match& match);
  void unsettle(Match& match);
  void settle();
  void store(Match& match);
  void unstore(Match& match);
  void destroy(Match& match);
  bool hasOwnNeedOf(const Match& match) const;
  static bool isFollowed(const Match& match) { return match.holders > 0 || match.inherits; }

  Match& createPart(const Match& whole, const Assignment& assignment, Time since);
  /// Since when the nodes that `assignment` adds to `match` have fitted; empty if not for all of the match's life.
  std::optional<Time> fittedSince(const Match& match, const Assignment& assignment) const;

  const SequencePlan& sequence_;
  World world_;
  std::size_t matchLimit_;
  std::size_t censusFrom_;
  std::size_t lastStage_ = sequence_.lastStage();
  bool drawsLinks_ = false;
  bool hasGaps_ = std::ranges::any_of(sequence_.stages, [](const StagePlan& stage) { return stage.gap.has_value(); });
  Searcher searcher_;
  Questions questions_;
  MatchStore store_;
  Match root_;
  std::vector<Sweep> sweeps_;
  std::function<bool(const Assignment&)> settles_;
  YoungWindows young_{sequence_, searcher_.facts()};

  // The instant in hand.
  Time now_ = 0;
  std::vector<Match*> touched_;
  std::vector<std::uint64_t> touchedNodes_;  ///< By node: the last visit that touched all its matches.
  Sweep census_{Sweep::Kind::Opens, nullptr};
  std::span<const Sweep> dueSweeps_;  ///< `sweeps_`, or `census_`.
  std::size_t nextTouched_ = 0;
  std::size_t nextSweep_ = SIZE_MAX;
  std::size_t nextSeed_ = 0;
  std::vector<MatchChange> changes_;
  bool changesGiven_ = false;
  std::vector<Match*> unsettled_;
  std::vector<Match*> closed_;

  std::uint64_t visit_ = 0;  ///< New for each list of matches that is gathered, so that none is listed twice.
  std::vector<Match*> idle_;
  std::priority_queue<Gap> gaps_;
  Time linksChangedAt_ = kBeforeAll;
  bool roamsOnLinks_ = false;
  bool overflowed_ = false;
  std::size_t ownCount_ = 0;  ///< The stored matches that count towards the limit.
  std::uint64_t completeCount_ = 0;
};

}  // namespace termos
