// The pack `babel` on Debian's babeld, BIRD and FRR. Its rules are tested both ways by the .test files beside them.

#include <doctest/doctest.h>

#include <list>

#include "support/process.h"

namespace termos::testing {
namespace {

const Words kDaemons = {"babeld", "bird", "frr"};
// A busy machine must not end these runs.
const Words kFast = {"--speed=4", "--set=max_lag=1000"};

/// A lab that runs while the test starts others.
class Watched {
 public:
  Watched(const std::string& lab, const std::string& daemon, const Words& options)
      : name_(lab + " " + daemon), process_(command(lab, daemon, options), {.patience = std::chrono::seconds(400)}) {}

  void checkPasses(const std::string& rule) { check(rule, ".pass > 0 and .fail == 0"); }
  void checkFails(const std::string& rule) { check(rule, ".fail > 0"); }
  void check(const std::string& rule, const std::string& condition) {
    const Finished finished = process_.wait();
    const std::string counts = query(finished.out, ".scenarios." + rule);
    CHECK_MESSAGE(query(finished.out, ".doubts") == "[]", name_, ": ", finished.err);
    CHECK_MESSAGE(query(counts, ". != null and " + condition) == "true", name_, ", ", rule, ": ", counts);
  }

 private:
  static Words command(const std::string& lab, const std::string& daemon, const Words& options) {
    Words words = {program(), "watch", "routing", "babel", "babel-strict", "--quiet", "--summary", "-", "--"};
    words.insert(words.end(), {program("termos-lab"), lab});
    if (!daemon.empty()) words.push_back("--set=daemon=" + daemon);
    words.insert(words.end(), options.begin(), options.end());
    return words;
  }

  std::string name_;
  Process process_;
};

TEST_CASE("each daemon and a mix pass the rules that set no deadline") {
  std::list<Watched> labs;
  for (const char* daemon : {"babeld", "bird", "frr", "babeld,bird,frr"}) {
    labs.emplace_back("babel/lost-request.toml", daemon, kFast);
  }
  for (Watched& lab : labs) {
    for (const char* rule : {"hello_seqno_rises", "no_forbidden_zero", "own_seqno_never_falls", "seqno_copied"}) {
      lab.checkPasses(rule);
    }
  }
}

TEST_CASE("babeld keeps an unfeasible route and BIRD loses one whose number wraps") {
  Watched unfeasible("babel/defects/unfeasible-route.toml", "", kFast);
  Watched wrap("babel/defects/seqno-wrap.toml", "", kFast);
  unfeasible.checkFails("unfeasible_route_given_up");
  unfeasible.checkFails("unfeasible_update_prompts_request");
  wrap.checkFails("connected_pairs_routed");
}

TEST_CASE("each documented defect shows in the daemons that have it and not in others" * doctest::test_suite("long")) {
  struct Case {
    std::string lab;
    std::string daemon;
    std::string rule;
    std::string condition;
  };
  const std::string fails = ".fail > 0";
  const std::string passes = ".pass > 0 and .fail == 0";
  const std::vector<Case> cases = {
      {"lost-request", "babeld", "repeated_request_forwarded", fails},
      {"defects/stale-feasibility", "bird", "selected_route_feasible", fails},
      {"defects/stale-feasibility", "babeld", "selected_route_feasible", passes},
      {"defects/seqno-wrap", "babeld", "connected_pairs_routed", ".fail == 0"},
      {"defects/newer-request", "babeld", "request_forwarded", fails},
      {"defects/newer-request", "bird", "request_forwarded", passes},
      {"defects/retraction-after-own-id", "bird", "retraction_honoured", fails},
      {"defects/retraction-after-own-id", "babeld", "retraction_honoured", fails},
      {"defects/retraction-without-id", "frr", "retraction_honoured", fails},
      {"defects/retraction-without-id", "bird", "retraction_honoured", passes},
      {"defects/retraction-without-id", "babeld", "retraction_honoured", passes},
  };
  std::list<Watched> labs;
  for (const Case& one : cases) labs.emplace_back("babel/" + one.lab + ".toml", one.daemon, Words{"--set=max_lag=2"});
  Watched mute("babel/churn.toml", "frr", {"--set=frr_wake=no", "--set=changes=0", "--set=nodes=2"});
  Watched farAhead("babel/defects/request-far-ahead.toml", "", {"--set=max_lag=2"});
  Watched justAhead("babel/defects/request-far-ahead.toml", "", {"--set=max_lag=2", "--set=ahead=100"});
  auto lab = labs.begin();
  for (const Case& one : cases) (lab++)->check(one.rule, one.condition);
  farAhead.checkFails("own_seqno_raised");
  justAhead.checkPasses("own_seqno_raised");
  mute.checkFails("hellos_sent");
}

TEST_CASE("each daemon passes the rules that churn does not reach" * doctest::test_suite("long")) {
  std::list<Watched> labs;
  for (const std::string& daemon : kDaemons) {
    labs.emplace_back(sourcePath("tests/babel/rare.toml"), daemon, Words{"--set=max_lag=2"});
  }
  for (Watched& lab : labs) {
    for (const char* rule : {"acknowledged", "wildcard_retraction_honoured", "new_router_id_announced"}) {
      lab.checkPasses(rule);
    }
  }
}

TEST_CASE("under churn each daemon and a mix pass the rules that they keep" * doctest::test_suite("long")) {
  std::list<Watched> labs;
  for (const char* daemon : {"babeld", "bird", "frr", "babeld,bird,frr"}) {
    labs.emplace_back("babel/churn.toml", daemon, Words{"--seed=1", "--set=max_lag=2"});
  }
  for (Watched& lab : labs) {
    for (const char* rule :
         {"silent_neighbour_dropped", "metric_grows", "own_seqno_rises_by_one", "forwarded_hop_count",
          "forwarded_by_unicast", "forwarded_to_one_neighbour", "seqno_raised_only_on_request"}) {
      lab.checkPasses(rule);
    }
    for (const char* rule : {"hello_interval", "ihu_interval", "update_interval", "request_forwarded",
                             "own_seqno_raised", "selected_route_feasible"}) {
      lab.check(rule, ".pass > 3 * .fail");
    }
  }
}

}  // namespace
}  // namespace termos::testing
