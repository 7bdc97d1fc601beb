#include "automata/timers.h"

#include "rig.h"

namespace termos {
namespace {

/// Its start state has one timer, in register 0.
constexpr const char* kTimed = "roles a  within 1s { a does x }  assert true";

std::vector<Run*> wakeNext(Timers& timers) {
  std::vector<Run*> woken;
  timers.wakeAt(timers.nextDue().value_or(0), [&](Run& run) { woken.push_back(&run); });
  return woken;
}

}  // namespace

TEST_CASE("timers fire by due time, and then in the order in which they were set") {
  SubjectRig rig(kTimed);
  Run& first = rig.makeRun();
  Run& second = rig.makeRun();
  Run& third = rig.makeRun();
  Timers timers;
  timers.set(third, 20);
  timers.set(second, 10);
  timers.set(first, 20);
  CHECK(timers.nextDue() == 10);
  CHECK(wakeNext(timers) == std::vector{&second});
  CHECK(wakeNext(timers) == std::vector{&third, &first});
  CHECK(!timers.nextDue());
  CHECK(timers.count() == 0);
}

TEST_CASE("a timer that is set for the present while timers fire is fired too") {
  SubjectRig rig(kTimed);
  Run& run = rig.makeRun();
  Timers timers;
  timers.set(run, 10);
  int wakes = 0;
  timers.wakeAt(10, [&](Run&) { timers.set(run, ++wakes < 3 ? 10 : 11); });
  CHECK(wakes == 3);
  CHECK(timers.nextDue() == 11);
}

TEST_CASE("a timer does not wake the later run that has its run's place") {
  SubjectRig rig(kTimed);
  Run& run = rig.makeRun();
  Timers timers;
  timers.set(run, 10);
  ++run.generation;
  CHECK(wakeNext(timers).empty());
}

TEST_CASE("timers that no run waits for any more are freed long before they are due") {
  SubjectRig rig(kTimed);
  Run& waiting = rig.makeRun();
  Run& ended = rig.makeRun();
  Run& movedOn = rig.makeRun();
  Timers timers;
  timers.set(waiting, waiting.registers[0] = 77'777);
  rig.skip(movedOn, 2);
  for (Time due = 0; due < 50'000; ++due) {
    timers.set(ended, ended.registers[0] = due);
    ++ended.generation;
    timers.set(movedOn, movedOn.registers[0] = due);
  }
  timers.tidy();
  CHECK(timers.count() == 1);
  CHECK(timers.nextDue() == 77'777);
  CHECK(wakeNext(timers) == std::vector{&waiting});
}

}  // namespace termos
