// This is delta debugging with edits that know what a trace is. The search holds the smallest candidate that is known
// to fail, and goes through lists of edits. It judges several edits at once, each made on that candidate alone. Of
// those that still fail it takes the smallest. The others are likely to work on top of it, so they are tried next: all
// together, then fewer together, then singly. One round of trials can thus do the work of many, which matters when
// a trial takes a minute.
//
// Pauses are shortened only when nothing more can be left out. A run with no time to spare stops failing at the least
// shift in timing, which would make every later edit look needed.

#include "shrink/search.h"

#include <algorithm>
#include <deque>
#include <set>

#include "shrink/edits.h"

namespace termos::shrink {
namespace {

Edit both(Edit first, Edit second) {
  return [first = std::move(first), second = std::move(second)](Candidate& candidate) {
    first(candidate);
    second(candidate);
  };
}

class Search {
 public:
  Search(Failing start, const SearchSetup& setup) : best_(std::move(start)), setup_(setup) {}

  Candidate run() {
    while (leaveOut() || shortenTime()) {
    }
    return best_.candidate;
  }

 private:
  struct Success {
    Edit edit;
    Failing result;
  };

  // These say whether the best candidate has changed.
  bool leaveOut() {
    const Candidate& best = best_.candidate;
    bool changed = false;
    if (best.original->timed) {
      changed |= attempt("ending sooner", endAfter(best_.failure, (best_.failure - best.start()) / 5, setup_.grain));
      changed |= attempt("starting later", startLater(best));
      changed |= attempt("removing nodes", removeNodes(best));
      changed |= attempt("removing links", removeLinks(best));
    }
    return attempt(best.original->timed ? "removing events" : "removing lines", removeEvents(best)) || changed;
  }

  bool shortenTime() {
    if (!best_.candidate.original->timed) return false;
    bool changed = attempt("rounding times", roundTimes(setup_.grain));
    while (attempt("shortening pauses", shortenPauses(best_.candidate, setup_.grain))) changed = true;
    return attempt("ending sooner", endAfter(best_.failure, 0, setup_.grain)) || changed;
  }

  bool attempt(std::string_view step, const Edits& edits) {
    std::deque<Edit> waiting(edits.begin(), edits.end());
    bool changed = false;
    while (!waiting.empty() && !setup_.stopped()) {
      std::vector<Success> successes = judgeNext(step, waiting);
      if (successes.empty()) continue;
      std::ranges::stable_sort(successes, {}, [](const Success& success) { return success.result.candidate.size(); });
      best_ = successes.front().result;
      setup_.improved(best_.candidate, step);
      changed = true;
      for (std::size_t i = successes.size() - 1; i > 1; --i) waiting.push_front(successes[i].edit);
      Edit together = successes.front().edit;
      for (std::size_t i = 1; i < successes.size(); ++i) {
        together = both(together, successes[i].edit);
        waiting.push_front(together);
      }
    }
    return changed;
  }

  /// Takes edits from the front, until there are enough that give something new.
  std::vector<Success> judgeNext(std::string_view step, std::deque<Edit>& waiting) {
    Edits edits;
    std::vector<Candidate> candidates;
    for (; !waiting.empty() && candidates.size() < setup_.width && !setup_.stopped(); waiting.pop_front()) {
      Candidate candidate = best_.candidate;
      waiting.front()(candidate);
      if (candidate.events.empty() || candidate == best_.candidate || std::ranges::count(candidates, candidate) > 0 ||
          passed_.contains(fingerprint(candidate))) {
        continue;
      }
      edits.push_back(waiting.front());
      candidates.push_back(std::move(candidate));
    }
    const std::vector<std::optional<Time>> failures = setup_.judge(candidates, step);
    std::vector<Success> successes;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      if (const std::optional<Time> failure = failures[i]) {
        successes.push_back({edits[i], {candidates[i], *failure}});
      } else {
        passed_.insert(fingerprint(candidates[i]));
      }
    }
    return successes;
  }

  static std::size_t fingerprint(const Candidate& candidate) { return std::hash<std::string>()(candidate.text()); }

  Failing best_;
  const SearchSetup& setup_;
  std::set<std::size_t> passed_;
};

}  // namespace

Candidate search(Failing start, const SearchSetup& setup) { return Search(std::move(start), setup).run(); }

}  // namespace termos::shrink
