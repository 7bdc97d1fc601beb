#pragma once

#include <doctest/doctest.h>

#include <set>

#include "watched.h"

namespace termos::testing {

inline Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

/// What not every source gives.
inline const Words kOptional{"interface", "origin_address", "sender_address", "heard_here", "selector_addresses"};

/// Gives the rules that passed at least once.
inline std::set<std::string> checkNoAlarm(const Json& scenarios, const std::set<std::string>& excused = {}) {
  std::set<std::string> passed;
  for (const auto& [name, tally] : scenarios.items()) {
    const std::string rule = name;
    CAPTURE(rule);
    CHECK(tally["error"] == 0);
    if (!excused.contains(rule)) CHECK(tally["fail"] == 0);
    if (tally["pass"] > 0) passed.insert(rule);
  }
  return passed;
}

inline std::set<std::string> checkNoAlarm(const Watch& watch, const std::set<std::string>& excused = {}) {
  CHECK_MESSAGE(watch.result.status <= 1, watch.result.err);
  return checkNoAlarm(watch.scenarios(), excused);
}

inline void checkAllPass(const std::string& pack, const std::vector<Words>& simulations) {
  std::set<std::string> passed;
  Json rules;
  for (const Words& simulation : simulations) {
    const Watch watch({pack}, simulation);
    passed.merge(checkNoAlarm(watch));
    rules = watch.scenarios();
  }
  for (const auto& entry : rules.items()) CHECK_MESSAGE(passed.contains(entry.key()), entry.key(), " never passed");
}

struct Catch {
  std::string rule;
  std::string fault;
  bool alsoLackingOptional = false;  ///< For a rule that reads optional fields.
};

inline void checkCatches(const std::string& pack, const Words& simulation, const std::vector<Catch>& catches) {
  for (const Catch& expected : catches) {
    const Watch watch({pack, "--only", expected.rule}, simulation + Words{"--fault=" + expected.fault});
    CHECK_MESSAGE(watch.count(expected.rule, "fail") > 0, expected.rule, " missed ", expected.fault);
    if (expected.alsoLackingOptional) {
      const Json tally = replay({pack, "--only", expected.rule}, lacking(watch.events(), kOptional)).at(expected.rule);
      CHECK_MESSAGE(tally["fail"] > 0, expected.rule, " missed ", expected.fault, " without the optional fields");
    }
  }
}

}  // namespace termos::testing
