// Rules that would take hours within one instant.

#include <doctest/doctest.h>
#include <unistd.h>

#include <csignal>
#include <sstream>

#include "support/process.h"

namespace termos::testing {
namespace {

double processorSeconds(const Process& process) {
  std::istringstream stat(readFile("/proc/" + std::to_string(process.id()) + "/stat"));
  std::string word;
  for (int field = 1; field < 14; ++field) stat >> word;
  double ticks = 0;
  stat >> ticks;
  return ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
}

struct Costly {
  Costly() {
    std::string lines;
    for (int node = 0; node < 2000; ++node) {
      lines += R"({"t":0,"event":"position","y":0,"x":)" + std::to_string(node) + R"(,"node":)" + std::to_string(node) +
               "}\n";
    }
    trace = folder.write("trace.jsonl", lines + R"({"t":1,"event":"action","node":0,"name":"go"})");
  }

  Finished interrupt(const std::string& rule, Words command, double afterSeconds) const {
    command.insert(command.begin(), program());
    command.insert(command.end(), {folder.write("rules.termos", kFree + rule), "--trace", trace});
    Process process(command);
    process.await([&] { return processorSeconds(process) >= afterSeconds; }, "the rule to be at work");
    process.signal(SIGINT);
    return process.wait();
  }

  static inline const std::string kFree = "scenario free { roles a  a does go  assert true }\n";
  static inline const std::string kSearch =
      "scenario costly { roles a, b, c, d  config C { where a.x + b.x + c.x + d.x < 0 }  assert false }";
  TemporaryFolder folder;
  std::string trace;
};

TEST_CASE_FIXTURE(Costly, "an interrupt ends an instant that has no end") {
  for (const char* rule :
       {"scenario costly { roles a  a does go  repeat 1000000000000 { check true }  assert true }",
        "scenario costly { roles a, b, c, d  a does go  check a.x + b.x + c.x + d.x < 0  assert true }",
        "link r <= 5000  scenario costly { roles a  a does go  assert forall i in neighbours(a) : "
        "forall j in neighbours(a) : forall k in neighbours(a) : i + j + k >= 0 }"}) {
    const Finished finished = interrupt(rule, {"replay", "--summary", "-", "--max-repeats", "1000000000000"}, 0.5);
    CHECK_MESSAGE(finished.status == 3, finished.err);
    CHECK_CONTAINS(query(finished.out, ".doubt_kinds"), "interrupted");
  }
  const Finished listing = interrupt(kSearch, {"matches"}, 0.5);
  CHECK(listing.status == 3);
  CHECK_CONTAINS(listing.err, "interrupted");
}

TEST_CASE_FIXTURE(Costly, "the scenario that took most of a slow run is named") {
  const Finished finished = interrupt(kSearch, {"replay", "--summary", "-"}, 1.5);
  CHECK(query(finished.out, ".slow.scenarios") == R"(["costly"])");
  CHECK_CONTAINS(finished.err, "every node is tried");
  CHECK_CONTAINS(finished.err, "costly took most of the time of this slow run");
}

}  // namespace
}  // namespace termos::testing
