#pragma once

#include <cstdint>
#include <string>

#include "report/exit_status.h"
#include "shrink/candidate.h"
#include "shrink/trials.h"

namespace termos::shrink {

enum class SearchEnd : std::uint8_t { Complete, Budget, Interrupted };

struct Outcome {
  std::string scenario;
  Candidate input;
  Series inputTrials;
  Candidate result;
  Series resultTrials;  ///< Made after the search, which favours candidates that were lucky.
  SearchEnd end = SearchEnd::Complete;
  std::size_t trials = 0;
  std::size_t trialsInDoubt = 0;
  double seconds = 0;
  Words command;  ///< Runs the result again.

  /// Why the result is not to be relied on, or nothing.
  std::string doubt() const;
  ExitStatus status() const { return doubt().empty() ? ExitStatus::Clean : ExitStatus::Untrusted; }
};

/// "7 of 10 trials"
std::string failRate(const Series& series, const std::string& scenario);

std::string outcomeText(const Outcome& outcome);
std::string outcomeJson(const Outcome& outcome);

}  // namespace termos::shrink
