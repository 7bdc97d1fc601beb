#include "explain/run_ends.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "language/walk.h"
#include "report/alert.h"

namespace termos {
namespace {

/// The words that open a fragment's later operand. The checked scenario knows a line only for one with a guard.
Quote openingOf(const Statement& fragment, std::size_t operand, const Scenario& scenario) {
  if (fragment.kind != Statement::Kind::Alt) return {0, fragment.kind == Statement::Kind::Par ? "and" : "or"};
  if (operand >= fragment.expressions.size()) return {0, "else"};
  const Span guard = writtenAt(fragment.expressions[operand]);
  return {guard.line, fmt::format("else ({})", quote(scenario, guard))};
}

bool areAlike(const RunStops& one, const RunStops& other) {
  const auto causeOf = [](const RunStops& stops) {
    return stops.cause ? std::pair(stops.cause->line, std::string_view(stops.cause->text))
                       : std::pair(0, std::string_view());
  };
  return one.outcome == other.outcome && one.reason == other.reason && one.freeRoles == other.freeRoles &&
         causeOf(one) == causeOf(other);
}

}  // namespace

RunEnds::RunEnds(const Subject& subject, Tester& tester)
    : subject_(subject),
      steps_(subject.automaton.steps()),
      tester_(tester),
      lineOf_(steps_.steps.size()),
      operandLines_(steps_.steps.size()) {
  layOut({0, static_cast<StepId>(steps_.steps.size())}, 0);
  // These only select the match, so no run takes them.
  for (std::size_t change = 0; change < subject.scenario.leadingChanges; ++change) lines_[change].runs.reset();
}

std::size_t RunEnds::addLine(Quote quote, std::size_t depth) {
  lines_.push_back({std::move(quote), depth});
  return lines_.size() - 1;
}

void RunEnds::layOut(StepRange range, std::size_t depth) {
  for (StepId id = range.first; id < range.last; ++id) {
    const Step& step = steps_.steps[id];
    const bool continues = id > 0 && steps_.steps[id - 1].statement->span.begin == step.statement->span.begin;
    // The end of a `wait` shares its line, as does the `check` or `within` of a short `assert`.
    if (continues && step.kind != Step::Kind::Event) {
      lineOf_[id] = lineOf_[id - 1];
    } else {
      lineOf_[id] = addLine(step.quote, depth + (continues ? 1 : 0));
    }
    StepFunnel& line = lines_[lineOf_[id]];
    line.isAssert = line.isAssert || step.kind == Step::Kind::EnterAssert;
    if (step.kind <= Step::Kind::Await) line.runs = 0;
    if (step.operands.empty()) continue;
    layOutOperands(step, line.depth);
    lineOf_[step.partner] = lineOf_[id];
    id = step.partner;
  }
}

void RunEnds::layOutOperands(const Step& entry, std::size_t depth) {
  for (std::size_t operand = 0; operand < entry.operands.size(); ++operand) {
    const std::size_t line =
        operand == 0 ? lineOf_[entry.id] : addLine(openingOf(*entry.statement, operand, subject_.scenario), depth);
    operandLines_[entry.id].push_back(line);
    if (entry.kind == Step::Kind::Choose) lines_[line].runs = 0;
    layOut(entry.operands[operand], depth + 1);
  }
}

void RunEnds::countTaken(const Run& run) {
  std::set<std::size_t> taken;
  for (const Footprint& print : run.trail) {
    const std::vector<std::size_t>& operands = operandLines_[print.step];
    if (operands.empty()) taken.insert(lineOf_[print.step]);
    if (print.operand < operands.size()) taken.insert(operands[print.operand]);
  }
  for (const std::size_t line : taken) ++*lines_[line].runs;
}

std::vector<std::size_t> RunEnds::linesAtStop(const Run& run, const Stop& stop) const {
  if (stop.reason == Reason::Done) return {lineOf_[steps_.assertion]};
  if (stop.reason == Reason::Check || stop.reason == Reason::Expression || stop.reason == Reason::Ambiguous) {
    for (const Step& step : steps_.steps) {
      if (&step.quote == stop.cause) return {lineOf_[step.id]};
    }
    for (const Listener& listener : steps_.listeners) {
      if (&listener.quote == stop.cause) return {lineOf_[listener.step]};
    }
  }
  std::vector<std::size_t> lines;
  for (const Step* step : run.state->enabled) lines.push_back(lineOf_[step->id]);
  return lines;
}

void RunEnds::add(const Run& run, const Stop& stop, std::optional<Outcome> outcome) {
  if (outcome) countTaken(run);
  RunStops kind{outcome, stop.reason};
  if (stop.cause != nullptr) kind.cause = *stop.cause;
  for (const Role role : rolesIn(outcome ? 0 : run.match->assignment.free))
    kind.freeRoles.push_back(subject_.scenario.roles[role]);
  for (const std::size_t line : linesAtStop(run, stop)) {
    std::vector<RunStops>& all = lines_[line].stops;
    const auto known = std::ranges::find_if(all, [&](const RunStops& stops) { return areAlike(stops, kind); });
    RunStops& stops = known != all.end() ? *known : all.emplace_back(kind);
    ++stops.count;
    if (stop.reason != Reason::Done) offerExample(run, stop, stops);
  }
}

void RunEnds::offerExample(const Run& run, const Stop& stop, RunStops& stops) {
  const World& world = tester_.world();
  const auto offer = [&](double gap, absl::FunctionRef<std::string()> why) {
    if (stops.example && stops.example->gap <= gap) return;
    stops.example = {stop.time,
                     fmt::format("the run from t={} with {}", formatSeconds(run.start),
                                 describeBound(run.match->assignment, subject_.scenario, world.nodes)),
                     why(), gap};
  };
  if (stop.falseCheck != nullptr) {
    tester_.holds(stop.falseCheck->formulas.front(), run.scope(), offer);
    return;
  }
  offer(kUnmeasuredGap, [&] {
    if (stop.error != nullptr) return *stop.error;
    return stop.event != nullptr ? describeStepEvent(*stop.event, world.symbols) : "";
  });
}

}  // namespace termos
