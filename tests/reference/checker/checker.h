#pragma once

// The offline method, with the whole trace at hand: find every match, cut its sub-trace, and run it.

#include <string>
#include <vector>

#include "checker/matches.h"

namespace termos::reference {

/// In the words of section 6 of the language.
struct Verdict {
  std::size_t match = 0;  ///< Its place in Checked::matches.
  std::string outcome;
  std::string reason;
  Nanoseconds start = 0;
  Nanoseconds time = 0;
  bool reachedAssert = false;
  Values variables;
  Nanoseconds assertStart = 0;
  std::optional<Nanoseconds> slack;
  std::vector<std::string> waivers;  ///< The reasons of those that accept it, should it be a fail.
};

/// The results of one scenario.
struct Checked {
  const syntax::Scenario* scenario = nullptr;
  std::vector<Stage> sequence;
  std::vector<Match> matches;
  std::vector<Verdict> verdicts;            ///< One per run, without --strict-end.
  std::optional<Value> tolerated;           ///< The share that `tolerate` gives.
  std::vector<SkippedWrite> skippedWrites;  ///< Of the file's rules, in its first scenario only.
  /// By event statement: how many events some run took as its first.
  std::map<const syntax::Statement*, std::size_t> eventsTaken;
};

/// `file` has passed the static checks.
std::vector<Checked> check(const syntax::File& file, const Trace& trace);

/// Adds the file's waivers to the verdicts of a scenario of any file.
void applyWaivers(const syntax::File& file, Checked& checked);

}  // namespace termos::reference
