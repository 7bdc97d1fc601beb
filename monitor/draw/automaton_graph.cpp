// The engine builds an automaton's states only as runs reach them. For a picture they are explored breadth first, up to
// a limit, and steps that decide nothing are folded into the transition before them.
//
// To show where a run went, its path is found again from its witness. That lists only the steps that the input decided:
// events, changes, timers, `await`s and choices. The steps between them needed no input, so the Retracer takes those in
// the order in which the engine did.

#include "draw/automaton_graph.h"

#include <fmt/core.h>

#include <algorithm>

#include "language/walk.h"
#include "language/wording.h"

namespace termos {
namespace {

using StepKind = Step::Kind;

struct Move {
  const Step* step = nullptr;
  std::uint32_t operand = 0;
  bool witnessed = false;  ///< It is the next of the witness's steps.
};

/// Whether the step has one outcome, and cannot stop the run.
bool isFormality(const Step& step) {
  if (step.kind == StepKind::SetTimer || step.kind == StepKind::EnterWithin) {
    return step.statement->expressions.front().kind == Expression::Kind::Constant;
  }
  return step.kind == StepKind::Enter || step.kind == StepKind::EnterRepeat || step.kind == StepKind::EnterAssert ||
         step.kind == StepKind::Exit || step.kind == StepKind::Accept;
}

std::string expressionOf(const Scenario& scenario, const Step& step, std::size_t place = 0) {
  return quote(scenario, writtenAt(step.statement->expressions[place]));
}

std::string labelOf(const Scenario& scenario, const Step& step, std::uint32_t operand = 0) {
  switch (step.kind) {
    case StepKind::Check:
      return fmt::format("[{}]", expressionOf(scenario, step));
    case StepKind::Choose:
      return fmt::format("[{}]", operand < step.formulas.size() ? expressionOf(scenario, step, operand) : "else");
    case StepKind::EndCopy:
      return operand == Automaton::kAgain ? "again" : fmt::format("[{} done]", step.statement->count);
    case StepKind::Expire:
      return "after " + expressionOf(scenario, step);
    case StepKind::EnterWithin:
      return "within " + expressionOf(scenario, step);
    case StepKind::EnterAssert:
      return "assert";
    default:
      return step.quote.text;
  }
}

std::size_t operandCount(const Step& step) {
  if (step.kind == StepKind::Choose) return step.formulas.size() + 1;
  return step.kind == StepKind::EndCopy && step.statement->count > 1 ? 2 : 1;
}

/// The earliest step that needs no input is taken at once, so only the `await`s before it can happen instead.
std::vector<Move> movesFrom(const AutomatonState& state) {
  const auto forced =
      std::ranges::find_if(state.immediate, [](const Step* step) { return step->kind != StepKind::Await; });
  const std::vector<const Step*> steps =
      forced == state.immediate.end() ? state.enabled : std::vector(state.immediate.begin(), forced + 1);
  std::vector<Move> moves;
  for (const Step* step : steps) {
    for (std::uint32_t operand = 0; operand < operandCount(*step); ++operand) moves.push_back({step, operand});
  }
  return moves;
}

/// Takes the steps of a run again, with its witness in place of the input.
class Retracer {
 public:
  explicit Retracer(const Verdict& verdict, const Witness& witness)
      : verdict_(verdict), witness_(witness), now_(verdict.start) {}

  Time now() const { return now_; }
  std::size_t witnessed() const { return next_; }

  std::optional<Move> next(const AutomatonState& state) {
    const Witness::TakenStep* coming = next_ < witness_.taken.size() ? &witness_.taken[next_] : nullptr;
    for (const Step* step : state.immediate) {
      const bool due = coming != nullptr && coming->step == step->id && coming->time == now_;
      if (due) return witnessedMove(*step);
      if (step->kind == StepKind::Await) continue;
      if (step->kind == StepKind::Choose || (coming == nullptr && stoppedTheRun(*step))) return std::nullopt;
      return Move{step, step->kind == StepKind::EndCopy ? afterCopy(*step) : 0};
    }
    for (const Step* step : state.enabled) {
      if (coming != nullptr && coming->step == step->id) return witnessedMove(*step);
    }
    return std::nullopt;
  }

 private:
  struct Loop {
    std::int64_t copies = 0;
    std::size_t witnessed = 0;
  };

  Move witnessedMove(const Step& step) {
    now_ = witness_.taken[next_].time;
    return {&step, witness_.taken[next_++].operand, true};
  }

  bool stoppedTheRun(const Step& step) const {
    const std::optional<Quote>& cause = witness_.cause;
    return (verdict_.reason == Reason::Check || verdict_.reason == Reason::Expression) && cause &&
           cause->line == step.quote.line && cause->text == step.quote.text;
  }

  std::uint32_t afterCopy(const Step& step) {
    Loop& loop = loops_[step.id];
    // Copies that need no input are all alike, and there may be 2^63 of them.
    const bool idle = loop.copies > 0 && loop.witnessed == next_;
    loop = {loop.copies + 1, next_};
    if (!idle && loop.copies < step.statement->count) return Automaton::kAgain;
    loops_.erase(step.id);
    return Automaton::kLeave;
  }

  const Verdict& verdict_;
  const Witness& witness_;
  Time now_;
  std::size_t next_ = 0;
  std::map<StepId, Loop> loops_;
};

}  // namespace

AutomatonGraph::AutomatonGraph(const Scenario& scenario, std::size_t stateLimit)
    : scenario_(scenario), automaton_(scenario, symbols_) {
  nodes_.push_back({&skipFormalities(automaton_.initial(), opening_)});
  nodeNumbers_[nodes_.front().state] = 0;
  for (std::size_t from = 0; from < nodes_.size(); ++from) {
    for (const Move& move : movesFrom(*nodes_[from].state)) {
      if (!edgeOf(from, *move.step, move.operand, stateLimit)) nodes_[from].complete = false;
    }
  }
}

bool AutomatonGraph::complete() const { return std::ranges::all_of(nodes_, &Node::complete); }

const AutomatonState& AutomatonGraph::skipFormalities(const AutomatonState& state, std::vector<std::string>& notes) {
  const AutomatonState* now = &state;
  while (!now->immediate.empty() && isFormality(*now->immediate.front())) {
    const Step& step = *now->immediate.front();
    if (step.kind != StepKind::Exit && step.kind != StepKind::Accept) notes.push_back(labelOf(scenario_, step));
    now = &automaton_.next(*now, step);
  }
  return *now;
}

std::optional<std::size_t> AutomatonGraph::edgeOf(std::size_t from, const Step& step, std::uint32_t operand,
                                                  std::size_t stateLimit) {
  const std::tuple key(from, step.id, operand);
  if (edgeNumbers_.contains(key)) return edgeNumbers_[key];
  Edge edge{.from = from, .step = &step, .operand = operand, .label = labelOf(scenario_, step, operand)};
  if (step.kind == StepKind::Exit || step.kind == StepKind::Accept) {
    edge.label = fmt::format("end of {}", keywordOf(step.statement->kind));
  }
  if (step.kind == StepKind::Event && steps().listeners[step.listeners.front()].sameIdAs) {
    edge.label.erase(edge.label.rfind(" from "));  // The send, further up, says so.
  }
  const AutomatonState& target = skipFormalities(automaton_.next(*nodes_[from].state, step, operand), edge.then);
  if (!nodeNumbers_.contains(&target)) {
    if (nodes_.size() >= stateLimit) return std::nullopt;
    nodeNumbers_[&target] = nodes_.size();
    nodes_.push_back({&target});
  }
  edge.to = nodeNumbers_[&target];
  edges_.push_back(std::move(edge));
  return edgeNumbers_[key] = edges_.size() - 1;
}

AutomatonGraph::Path AutomatonGraph::follow(const Verdict& verdict) {
  Path path;
  if (!verdict.witness) return path;
  const Witness& witness = *verdict.witness;
  const auto take = [&](const Move& move, Time time, std::optional<std::size_t> taken) {
    const std::size_t known = nodes_.size();
    const std::size_t edge = edgeOf(path.end, *move.step, move.operand, SIZE_MAX).value_or(0);
    if (nodes_.size() > known) nodes_.back().complete = nodes_.back().state->enabled.empty();
    path.hops.push_back({edge, time, taken});
    path.end = edges_[edge].to;
  };
  for (std::size_t stage = 1; stage <= scenario_.leadingChanges; ++stage) {
    take({nodes_[path.end].state->change}, witness.windows.at(stage).from, std::nullopt);
  }
  Retracer run(verdict, witness);
  while (const std::optional<Move> move = run.next(*nodes_[path.end].state)) {
    take(*move, run.now(), move->witnessed ? std::optional(run.witnessed() - 1) : std::nullopt);
  }
  return path;
}

}  // namespace termos
