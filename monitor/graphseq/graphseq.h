#pragma once

// Incremental GraphSeq.
//
// A configuration is a conjunction of atoms, and the topology dates most atoms: it knows since when a link has had
// its label, a pair has had no link, a node has passed a filter. So a window need not be stored to be known: it
// opened at the latest of its atoms' dates.
//
// That lets a match leave roles free. It then stands for every way to fill them, and a node is tried in a role only
// when an event or a change names it: the dates say whether it fitted all along. The root is the match with all
// roles free. It stands for every window of the first configuration, and costs nothing.
//
// An instant looks only at the matches whose nodes it changed. A match whose bound roles stop meeting their
// configuration moves on or closes. Otherwise the assignments of its free roles that stop meeting it are split off,
// by a search that starts from the changed atoms, and move on alone.

#include <queue>
#include <vector>

#include "graphseq/match_store.h"
#include "graphseq/questions.h"
#include "graphseq/search.h"

namespace termos {

class MatchObserver {
 public:
  virtual ~MatchObserver() = default;
  /// `part` fills free roles of `whole`, with nodes that have fitted them since `since`.
  virtual void split(const Match& whole, Match& part, Time since) = 0;
  /// A match with tenants has moved to its next stage.
  virtual void advanced(Match& match) = 0;
  /// A primary match has reached the window in which runs start.
  virtual void opened(Match& match) = 0;
  /// The match is over, complete or not, and must be left without tenants.
  virtual void closed(Match& match) = 0;
};

class GraphSeq {
 public:
  /// Gets an assignment, and since when its new nodes have fitted.
  using Completed = absl::FunctionRef<void(const Assignment&, Time)>;

  /// `links` may be null if the sequence says nothing of links.
  GraphSeq(const SequencePlan& sequence, const Symbols& symbols, const Nodes& nodes, Links* links,
           MatchObserver& observer, std::size_t matchLimit);

  /// Closes, advances and opens windows, between State::apply and State::commit.
  void update(Time now);
  void commit(Time now);
  /// Before each instant: drops the matches whose gap has run out, and those that have lost their purpose.
  void tidy(Time now) {
    if (!idle_.empty() || !gaps_.empty()) dropStale(now);
  }

  /// Runs start in the root, in stored matches, or (when a gap follows the first window) in both.
  Match* rootIfStarting() { return sequence_.onDemand && sequence_.startStage == 0 ? &root_ : nullptr; }
  bool storesStarts() const { return !sequence_.onDemand || sequence_.startStage > 0 || sequence_.stages.front().gap; }
  /// Appends, once per `visit`, the stored matches in which an event that needs the nodes of `hint` can start a run.
  void findStarts(const Assignment& hint, std::uint64_t visit, std::vector<Match*>& starts);
  /// Fills the free roles `wanted`, and those tied to them. `draft` is the match's assignment with the nodes for the
  /// roles `given` written in.
  void complete(const Match& match, Assignment& draft, RoleSet wanted, RoleSet given, Completed found);
  /// A match to hold runs, for an assignment that `complete` gave. It must get one at once. Null at the limit.
  Match* narrow(const Match& match, const Assignment& assignment, Time since);
  /// A stored match other than `like`, but in its stage, with this assignment, which has no free role.
  const Match* findTwin(const Match& like, const Assignment& assignment,
                        absl::FunctionRef<bool(const Match&)> fits) const;
  /// Whether filling its free roles in every way costs no more than keeping this many runs for them.
  bool isWorthFilling(const Match& match, std::size_t runs) const;
  /// Prefetches where the node's lists are (depth 0), or the lists.
  void anticipate(Node node, int depth) const { store_.bound().anticipate(node, depth); }
  void evict(Tenant& tenant) {
    Match& match = *tenant.match;
    match.remove(tenant);
    // It is dropped later, since whoever evicts may still be at work on it.
    if (match.firstTenant == nullptr && match.stored && !std::exchange(match.idle, true)) idle_.push_back(&match);
  }

  bool isComplete(const Match& match) const { return match.stage == lastStage_; }
  /// t0.
  Time opening(Match& match) const;
  const SequencePlan& sequence() const { return sequence_; }
  const Assignment& nothingBound() const { return root_.assignment; }
  std::uint64_t completeCount() const { return completeCount_; }
  /// The limit was reached: nothing that it says from then on is whole.
  bool overflowed() const { return overflowed_; }
  std::deque<Match>& matches() { return store_.all(); }

 private:
  struct Gap {
    Time last;  ///< The last instant at which the next configuration may begin.
    Match* match;
    std::uint32_t generation;
    std::uint32_t stage;
    bool operator<(const Gap& other) const { return last > other.last; }
  };

  void findTouched();
  void touch(std::span<const MatchesByNode::Entry> entries);
  void touch(std::span<const MatchesByNode::Entry> entries, Node alsoHolding);
  void touch(Match& match);
  void touchAtLinks();
  void begin();
  void open(const Assignment& assignment);

  const ChangeSearches& searchesFor(Match& match);
  void recheck(Match& match);
  void splitOff(Match& match, const SearchPlan& plan);
  void moveOn(Match& match);
  void enterGap(Match& match);
  void advance(Match& match);
  void arrive(Match& match);
  void keepOrDrop(Match& match);
  void store(Match& match);
  bool isNeeded(const Match& match) const;
  void close(Match& match);
  void dropStale(Time now);

  Match* createPart(const Match& whole, const Assignment& assignment, Time since);
  Match* create(const Assignment& assignment);
  /// Since when the nodes that `assignment` adds to `match` have fitted; empty if not for all of the match's life.
  std::optional<Time> fittedSince(const Match& match, const Assignment& assignment) const;

  const SequencePlan& sequence_;
  const Nodes& nodes_;
  const Links* links_;
  MatchObserver& observer_;
  std::size_t matchLimit_;
  std::size_t lastStage_ = sequence_.lastStage();
  Searcher searcher_;
  Questions questions_;
  MatchStore store_;
  Match root_;
  Reads predicateReads_;

  Time now_ = 0;
  std::uint64_t visit_ = 0;
  std::vector<Match*> touched_;
  std::vector<Match*> idle_;
  std::priority_queue<Gap> gaps_;
  bool roamsOnLinks_ = false;
  bool overflowed_ = false;
  std::uint64_t completeCount_ = 0;
};

}  // namespace termos
