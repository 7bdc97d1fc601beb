#pragma once

// The second half of section 5 of the language: one run, as the set of steps that it has taken.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "checker/evaluate.h"
#include "checker/steps.h"

namespace termos::reference {

class Run {
 public:
  /// What a run makes of an event.
  enum class Reaction : std::uint8_t { None, Taken, StepError };

  /// `environment` has the match's nodes and values, and the topology at `now`. Nothing is taken before settle.
  Run(const std::vector<Step>& steps, Environment environment, Nanoseconds now);

  /// Takes the steps that need no event, and sets timers.
  void settle();
  void fireTimersUpTo(Nanoseconds time);
  void moveTo(Nanoseconds time, const Topology& topology);
  /// Stops the run unless its next step is a `change`.
  void changeConfiguration();
  Reaction offer(const Event& event);
  void stop(const std::string& reason);

  Nanoseconds start() const { return start_; }
  Nanoseconds now() const { return now_; }
  const Values& variables() const { return environment_.variables; }
  /// Why it ended, in the words of section 6; empty while it is open.
  const std::string& reason() const { return reason_; }
  /// Null until the run has entered it.
  const syntax::Statement* assertion() const { return assertion_; }
  Nanoseconds assertStart() const { return assertStart_; }
  /// The least time that was left at the end of a `within` inside the assert.
  std::optional<Nanoseconds> slack() const { return slack_; }
  /// The first event of each event statement that it took.
  std::vector<std::pair<const syntax::Statement*, const Event*>> takenEvents() const;

 private:
  enum class State : std::uint8_t { Waiting, Taken, Dropped };

  bool isEnabled(std::size_t step) const;
  bool isInside(std::size_t entry) const;
  Environment environmentAt(std::size_t step) const;
  Value valueAt(std::size_t step, std::size_t expression = 0) const;

  bool advance(std::size_t step);
  void enter(std::size_t step);
  void check(std::size_t step);
  void setTimer(std::size_t step);
  void take(std::size_t step);
  void keepOnly(std::size_t entry, std::size_t operand);
  std::optional<std::size_t> nextTimer() const;

  std::optional<Values> accepts(std::size_t step, const Event& event) const;
  std::optional<Values> fits(const syntax::Event& form, std::size_t step, const Event& event) const;
  bool forbids(std::size_t entry, const Event& event) const;

  const std::vector<Step>* steps_;
  Environment environment_;
  Nanoseconds start_;
  Nanoseconds now_;
  std::vector<State> states_;
  std::vector<const Event*> events_;        ///< By the step that took it.
  std::map<std::size_t, Nanoseconds> due_;  ///< By the step that set it; it stays here when it no longer counts.
  const syntax::Statement* assertion_ = nullptr;
  Nanoseconds assertStart_ = 0;
  std::optional<Nanoseconds> slack_;
  std::string reason_;
};

}  // namespace termos::reference
