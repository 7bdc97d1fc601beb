#pragma once

#include <doctest/doctest.h>

#include "support/process.h"

namespace termos::testing {

struct Silence {
  /// With --require-coverage, unless other flags are given.
  Finished replay(const std::string& scenarios, const std::string& trace,
                  const Words& flags = {"--require-coverage"}) const {
    Words words{"replay", folder.write("rules.termos", scenarios), "--trace", "-", "--summary", "-"};
    words.insert(words.end(), flags.begin(), flags.end());
    return runTermos(words, trace);
  }

  void checkQuiet(const std::string& scenarios, const std::string& trace) const {
    const Finished finished = replay(scenarios, trace);
    CHECK_MESSAGE(query(finished.out, "[.exit, .doubts, .warnings]") == "[0,[],[]]", scenarios, finished.err);
  }

  /// A warning, which --require-coverage makes a doubt.
  void checkDoubted(const std::string& scenarios, const std::string& trace, const std::string& words) const {
    const Finished plain = replay(scenarios, trace, {});
    CHECK_MESSAGE(plain.status == 0, plain.err);
    CHECK_CONTAINS(query(plain.out, ".warnings[]"), words);
    const Finished strict = replay(scenarios, trace);
    CHECK_MESSAGE(strict.status == 3, strict.err);
    CHECK_CONTAINS(query(strict.out, ".doubts[]"), words);
  }

  static inline const std::string kCars =
      R"({"t":0,"event":"position","node":"a","x":0,"y":0,"attrs":{"speed":30,"on":true}}
{"t":0,"event":"link","node":"a","peer":"b","label":"radio"}
{"t":1,"event":"send","node":"a","name":"rreq","fields":{"flag":true,"to":["b"],"seq":1}}
{"t":1,"event":"receive","node":"b","name":"rreq","fields":{"flag":true,"rssi":-60}}
{"t":2,"event":"send","node":"b","name":"rrep"}
{"t":2,"event":"action","node":"b","name":"halt"}
{"t":9,"event":"tick"}
)";
  TemporaryFolder folder;
};

}  // namespace termos::testing
