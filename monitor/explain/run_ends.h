#pragma once

#include <optional>
#include <vector>

#include "automata/run.h"
#include "explain/funnel.h"
#include "explain/misses.h"

namespace termos {

/// Lays a scenario's steps out as the lines of its text, and counts at each the runs that took it or ended there.
class RunEnds {
 public:
  RunEnds(const Subject& subject, Tester& tester);

  /// `outcome` is empty if the run leaves no verdict.
  void add(const Run& run, const Stop& stop, std::optional<Outcome> outcome);

  const std::vector<StepFunnel>& lines() const { return lines_; }
  std::size_t lineOf(StepId step) const { return lineOf_[step]; }

 private:
  void layOut(StepRange range, std::size_t depth);
  void layOutOperands(const Step& entry, std::size_t depth);
  std::size_t addLine(Quote quote, std::size_t depth);

  void countTaken(const Run& run);
  /// The line of the step that stopped the run, or else those of the steps that it was waiting for.
  std::vector<std::size_t> linesAtStop(const Run& run, const Stop& stop) const;
  void offerExample(const Run& run, const Stop& stop, RunStops& stops);

  const Subject& subject_;
  const Steps& steps_;
  Tester& tester_;
  std::vector<StepFunnel> lines_;
  std::vector<std::size_t> lineOf_;                     ///< By step.
  std::vector<std::vector<std::size_t>> operandLines_;  ///< By the step that enters a fragment.
};

}  // namespace termos
