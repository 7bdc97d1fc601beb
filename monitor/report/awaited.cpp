// Steps are numbered in the order of the text, and an operand of a fragment is a range of those numbers. So the awaited
// steps of one `either` stand next to each other in the list, and can be bracketed from the outside in.

#include "report/awaited.h"

#include <algorithm>

#include "plan/steps.h"

namespace termos {
namespace {

class Joiner {
 public:
  Joiner(const Scenario& scenario, std::span<const Quote> awaited)
      : steps_(compileSteps(scenario, symbols_)), joints_(awaited.size()) {
    for (const Step& step : steps_.steps) {
      if (ids_.size() == awaited.size() || step.kind > Step::Kind::Await) continue;
      const Quote& next = awaited[ids_.size()];
      if (step.quote.line == next.line && step.quote.text == next.text) ids_.push_back(step.id);
    }
  }

  std::vector<Joint> join() && {
    for (std::size_t i = 1; i < joints_.size(); ++i) joints_[i].word = "and";
    joinAll(0, ids_.size());
    return std::move(joints_);
  }

 private:
  /// The place of the first awaited step that is not before this one.
  std::size_t placeOf(StepId step) const { return std::ranges::lower_bound(ids_, step) - ids_.begin(); }

  /// The outermost `either` whose awaited steps begin at `first`, end by `last`, and lie in more than one operand.
  const Step* choiceAt(std::size_t first, std::size_t last) const {
    const auto hasSteps = [&](const StepRange& operand) { return placeOf(operand.first) < placeOf(operand.last); };
    const auto found = std::ranges::find_if(steps_.steps, [&](const Step& step) {
      return step.statement->kind == Statement::Kind::Either && placeOf(step.id) == first &&
             placeOf(step.partner) <= last && std::ranges::count_if(step.operands, hasSteps) > 1;
    });
    return found == steps_.steps.end() ? nullptr : &*found;
  }

  void bracket(std::size_t first, std::size_t last) {
    joints_[first].opens += '(';
    joints_[last - 1].closes += ')';
  }

  void joinAll(std::size_t first, std::size_t last) {
    for (std::size_t place = first; place < last;) {
      const Step* choice = choiceAt(place, last);
      const std::size_t end = choice != nullptr ? placeOf(choice->partner) : place + 1;
      if (choice != nullptr) joinOperands(*choice);
      if (choice != nullptr && end - place < last - first) bracket(place, end);
      place = end;
    }
  }

  void joinOperands(const Step& choice) {
    for (const StepRange& operand : choice.operands) {
      const std::size_t first = placeOf(operand.first);
      const std::size_t last = placeOf(operand.last);
      if (first == last) continue;
      if (first > placeOf(choice.id)) joints_[first].word = "or";
      if (last - first > 1) bracket(first, last);
      joinAll(first, last);
    }
  }

  Symbols symbols_;
  Steps steps_;
  std::vector<StepId> ids_;
  std::vector<Joint> joints_;
};

}  // namespace

std::vector<Joint> jointsOf(const Scenario& scenario, std::span<const Quote> awaited) {
  return awaited.size() < 2 ? std::vector<Joint>(awaited.size()) : Joiner(scenario, awaited).join();
}

bool endedByLeaving(const Verdict& verdict) {
  return verdict.reason == Reason::Change && verdict.witness && !verdict.witness->windows.empty() &&
         verdict.witness->windows.back().configuration.empty();
}

}  // namespace termos
