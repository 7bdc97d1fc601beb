// Which fillings of its free roles a run stands for: Exclusions, ForbiddenLog and StartHistory.

#include "rig.h"

namespace termos {
namespace {

constexpr int kFree = SubjectRig::kFree;

/// A run for node 0 is inside the `without` after two steps, and has left it after two more.
class LogRig : public SubjectRig {
 public:
  LogRig() : SubjectRig("roles a, b  a does go  without b does stop(n = 1) { a does on }  b does end  assert true") {
    log.enrol(subject);
    crowd(5).at(0);
  }

  Run& enter() {
    Run& run = makeRun({0});
    moveOn(run);
    return run;
  }
  void moveOn(Run& run) {
    skip(run, 2);
    log.follow(run);
  }
  void stopAt(int id, int n = 1) {
    const Field field{symbols.internName("n"), Value::integer(n)};
    const Event event{.kind = EventKind::Action, .fields = {&field, 1}};
    const Listener& listener = *std::ranges::find_if(subject.automaton.steps().listeners, &Listener::forbids);
    log.add(subject, listener, {event, assign({id}).nodes[0], Node::None});
  }
  /// The nodes for whose sake the run has ended.
  std::vector<int> ended(const Run& run) const {
    std::vector<int> ids;
    for (int id = 1; id < 5; ++id) {
      if (log.hasEnded(run, assign({0, id}))) ids.push_back(id);
    }
    return ids;
  }

  ForbiddenLog log;
};

/// Starts at node 1, with b free.
class HistoryRig : public SubjectRig {
 public:
  explicit HistoryRig(const std::string& period, std::size_t limit = 100)
      : SubjectRig("roles a, b  once per $n " + period + "  a does x(n = $n)  assert { b does y }"),
        history(subject, *scenario.oncePer, graphSeq, holdings, limit) {
    holdings.enrol();
    node(1).node(2).at(0);
  }

  /// Tries to start a run with `n` now, and gives the nodes in b for which one does start.
  std::vector<int> start(int n, int b = kFree) {
    const Assignment assignment = assign({1, b});
    const StartHistory::Values values = {OwnedValue(Value::integer(n))};
    history.forgetExpired(now);
    const StartHistory::Gaps gaps =
        history.gapsIn(holdings.findNamed(subject, assignment), assignment, true, values, now);
    if (gaps.empty()) return {};
    history.remember(*holdings.narrow(subject, *graphSeq.rootIfStarting(), assignment, kBeforeAll, now), values, gaps,
                     now);
    std::vector<int> ids;
    for (int id = 2; id <= static_cast<int>(state.nodes().count()); ++id) {
      const Time opened = graphSeq.opening(assign({1, id}));
      for (const Openings& gap : gaps) {
        if ((b == kFree || b == id) && gap.after < opened && opened <= gap.by) ids.push_back(id);
      }
    }
    return ids;
  }

  Holdings holdings{graphSeq, 100};
  StartHistory history;
};

}  // namespace

TEST_CASE("an exclusion covers every filling of its free roles") {
  SubjectRig rig("roles a, b, c  a does x  assert true");
  rig.crowd(5).at(0);
  Exclusions departed;
  departed.add(rig.assign({0, 1, kFree}));
  departed.add(rig.assign({0, 2, 3}));
  CHECK(departed.contains(rig.assign({0, 1, 4})));
  CHECK(departed.contains(rig.assign({0, 2, 3})));
  CHECK(!departed.contains(rig.assign({0, 2, 4})));
  CHECK(!departed.contains(rig.assign({0, 2, kFree})));
  CHECK(!departed.contains(rig.assign({0, 4, 1})));

  Exclusions part;
  part.inherit(departed, rig.assign({0, 2, kFree}));
  CHECK(part.contains(rig.assign({0, 2, 3})));
  part.inherit(departed, rig.assign({0, 2, 4}));
  CHECK(part.empty());
}

TEST_CASE("the log ends a filling only for an event that fits, while the run was in the fragment") {
  LogRig rig;
  rig.stopAt(1);
  Run& early = rig.enter();
  rig.stopAt(2);
  rig.stopAt(3);
  rig.stopAt(4, 0);
  const Run& late = rig.enter();
  rig.stopAt(3);
  rig.moveOn(early);
  rig.stopAt(1);
  CHECK(rig.ended(early) == std::vector{2, 3});
  CHECK(rig.ended(late) == std::vector{1, 3});
}

TEST_CASE("the log adds nothing to a run that has ended") {
  LogRig rig;
  Run& run = rig.enter();
  rig.stopAt(1);
  rig.log.close(run);
  rig.stopAt(2);
  CHECK(rig.ended(run) == std::vector{1});
}

TEST_CASE("tidying the log keeps the answers for the runs that are left") {
  LogRig rig;
  const Run& oldest = rig.enter();
  rig.stopAt(1);
  const Run* middle = nullptr;
  for (int round = 0; round < 8000; ++round) {
    Run& run = rig.enter();
    if (round < 5000) rig.stopAt(2);
    rig.stopAt(3);
    rig.stopAt(4);
    if (round == 6000) {
      middle = &run;
    } else {
      rig.looseRuns.pop_back();
    }
  }
  const Run& newest = rig.enter();
  rig.log.tidy(rig.looseRuns);
  rig.stopAt(4);
  CHECK(rig.ended(oldest) == std::vector{1, 2, 3, 4});
  CHECK(rig.ended(*middle) == std::vector{3, 4});
  CHECK(rig.ended(newest) == std::vector{4});
}

TEST_CASE("each filling's period runs from its own last start") {
  HistoryRig rig("for 5s");
  const auto startAt = [&](int second) {
    rig.at(second);
    return rig.start(7);
  };
  CHECK(startAt(1) == std::vector{2});
  rig.node(3).at(2);
  CHECK(startAt(3) == std::vector{3});
  CHECK(rig.start(8) == std::vector{2, 3});
  CHECK(startAt(6).empty());
  CHECK(startAt(7) == std::vector{2});
  CHECK(startAt(8).empty());
  CHECK(startAt(9) == std::vector{3});
}

TEST_CASE("a node that leaves and comes back is in a new match, which remembers nothing") {
  HistoryRig rig("");
  CHECK(rig.start(7) == std::vector{2});
  rig.leave(2).at(1);
  rig.node(2).at(2);
  CHECK(rig.start(7) == std::vector{2});
  rig.at(1000);
  CHECK(rig.start(7).empty());
}

TEST_CASE("starts that bind a role and starts that leave it free hold each other back") {
  HistoryRig rig("");
  const auto rolesToBind = [&](int n) {
    return rig.history.rolesToBind(rig.assign({1}), {OwnedValue(Value::integer(n))});
  };
  CHECK(rig.start(7) == std::vector{2});
  CHECK(rig.start(7, 2).empty());
  rig.node(3).at(1);
  CHECK(rig.start(7, 3) == std::vector{3});
  CHECK(rolesToBind(7) == only(1));
  CHECK(rolesToBind(8) == 0);
}

TEST_CASE("keys that have expired count towards no limit, and let go of their match") {
  HistoryRig rig("for 5s", 2);
  rig.start(1);
  rig.start(2);
  rig.history.forgetExpired(6 * kSecond);
  CHECK(rig.subject.matchCount == 0);
  rig.at(6);
  rig.start(3);
  rig.start(4);
  CHECK(!rig.subject.isStopped());
  rig.start(5);
  CHECK(rig.subject.isStopped());
}

}  // namespace termos
