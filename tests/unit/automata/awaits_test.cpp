#include "automata/awaits.h"

#include "rig.h"

namespace termos {
namespace {

class AwaitRig : public SubjectRig {
 public:
  explicit AwaitRig(const std::string& condition)
      : SubjectRig("roles a  a does x(n = $n)  await " + condition + "  assert true") {}

  /// A run at `node` waits with this value of $n.
  Run& wait(int node, int n) {
    Run& run = makeRun({node});
    run.variables[0] = OwnedValue(Value::integer(n));
    skip(run, 1);
    awaits.add(run, *run.state->immediate.front());
    return run;
  }

  Awaits awaits;
  std::vector<Run*> due;  ///< In the last instant that changed the state.

 private:
  void beforeCommit() override { awaits.findDue(due); }
};

}  // namespace

TEST_CASE("a reading calls up just the runs whose threshold it has passed, oldest first") {
  const auto dueAt = [](const std::string& condition, int from, int to) {
    AwaitRig rig(condition);
    rig.node(1, {{"v", from}}).node(2, {{"v", from}}).at(0);
    for (const int n : {30, 10, 20}) rig.wait(1, n);
    rig.wait(2, 15);
    rig.node(1, {{"v", to}}).at(1);
    std::vector<std::int64_t> levels;
    for (const Run* run : rig.due) levels.push_back(run->variables[0]->asInteger());
    return levels;
  };
  using Levels = std::vector<std::int64_t>;
  CHECK(dueAt("a.v > $n", 0, 20) == Levels{10});
  CHECK(dueAt("a.v >= $n", 0, 20) == Levels{10, 20});
  CHECK(dueAt("$n <= a.v", 0, 20) == Levels{10, 20});
  CHECK(dueAt("a.v < $n", 99, 20) == Levels{30});
  CHECK(dueAt("a.v <= $n", 99, 20) == Levels{30, 20});
  CHECK(dueAt("a.v = $n", 0, 20) == Levels{20});
  CHECK(dueAt("a.v > $n + 5", 0, 26) == Levels{10, 20});
  CHECK(dueAt("a.v - $n > 5", 0, 26) == Levels{10, 20});  // No threshold: each value is evaluated.
}

TEST_CASE("a reading that is an error calls up every run, to meet it") {
  AwaitRig rig("100 / a.v > $n");
  rig.node(1, {{"v", 100}}).at(0);
  Run& low = rig.wait(1, 10);
  Run& high = rig.wait(1, 1000);
  rig.node(1, {{"v", 0}}).at(1);
  CHECK(rig.due == std::vector{&low, &high});
}

TEST_CASE("an await follows the nodes that it reads as they come and go") {
  AwaitRig rig("exists m in neighbours(a) : m.v = $n");
  rig.node(2, {{"v", 0}}).node(3, {{"v", 0}}).link(1, 2).at(0);
  Run& run = rig.wait(1, 7);
  rig.node(3, {{"v", 7}}).at(1);
  CHECK(rig.due.empty());
  rig.node(3, {{"v", 1}}).link(1, 3).at(2);
  CHECK(rig.due.empty());
  rig.node(3, {{"v", 7}}).at(3);
  CHECK(rig.due == std::vector{&run});
}

TEST_CASE("an await that names a node which has never been there sees it come") {
  AwaitRig rig("exists m in [$n] : has(m.v)");
  rig.node(1).at(0);
  Run& run = rig.wait(1, 7);
  rig.node(6, {{"v", 0}}).at(1);
  CHECK(rig.due.empty());
  rig.node(7, {{"v", 0}}).at(2);
  CHECK(rig.due == std::vector{&run});
}

TEST_CASE("a run that is removed is not called up, and the rest of its group is") {
  AwaitRig rig("a.v = 1");
  rig.node(1, {{"v", 0}}).at(0);
  Run& gone = rig.wait(1, 1);
  Run& kept = rig.wait(1, 2);
  rig.awaits.remove(gone);
  rig.node(1, {{"v", 1}}).at(1);
  CHECK(rig.due == std::vector{&kept});
}

}  // namespace termos
