#include "checker/checker.h"

#include <algorithm>
#include <list>
#include <set>
#include <stdexcept>

#include "checker/run.h"

namespace termos::reference {
namespace {

/// From the opening of a window to the end of the match, with only the events at the match's nodes.
std::vector<Snapshot> cutSubTrace(const std::vector<Snapshot>& snapshots, const Match& match, std::size_t window) {
  std::vector<Snapshot> cut;
  for (const Snapshot& snapshot : snapshots) {
    if (snapshot.time < match.times.at(window) || (match.end && snapshot.time > *match.end)) continue;
    std::erase_if(cut.emplace_back(snapshot).events, [&](const Event* event) {
      return std::ranges::count(match.cast, event->node, &Cast::value_type::second) == 0;
    });
  }
  return cut;
}

std::string outcomeOf(const Run& run, const syntax::Scenario& scenario) {
  if (run.reason() == "expression" || run.reason() == "ambiguous") return "error";
  if (run.assertion() == nullptr) return "inconclusive";
  if (run.reason() == "done") return "pass";
  if (run.reason() == "end") return "pending";
  const bool excused = run.assertion()->unlessChange || scenario.configurations.empty();
  return run.reason() == "change" && excused ? "inconclusive" : "fail";
}

/// All the runs of one match.
class Player {
 public:
  Player(const syntax::Scenario& scenario, const Declarations& declared, const Steps& steps, const Match& match)
      : scenario_(scenario), declared_(declared), steps_(steps), match_(match) {}

  std::list<Run> play(const std::vector<Snapshot>& snapshots) {
    for (const Snapshot& snapshot : cutSubTrace(snapshots, match_, steps_.leadingChanges)) {
      for (Run& run : open_) arrive(run, snapshot);
      if (!steps_.startedByEvents && snapshot.time == match_.times[steps_.leadingChanges]) {
        open_.push_back(freshRun(snapshot));
      }
      for (const Event* event : snapshot.events) {
        for (Run& run : open_) {
          if (run.offer(*event) == Run::Reaction::Taken) run.settle();
        }
        if (steps_.startedByEvents && isInStartingWindow(snapshot.time)) tryToStart(snapshot, *event);
      }
      for (Run& run : open_) run.fireTimersUpTo(snapshot.time);
      setEndedAside();
    }
    for (Run& run : open_) run.stop("end");
    setEndedAside();
    return ended_;
  }

 private:
  void arrive(Run& run, const Snapshot& snapshot) const {
    run.fireTimersUpTo(snapshot.time - 1);
    run.moveTo(snapshot.time, *snapshot.topology);
    if (snapshot.time == match_.end) run.stop("change");
    if (std::ranges::count(match_.times, snapshot.time) > 0) run.changeConfiguration();
    run.settle();
  }

  bool isInStartingWindow(Nanoseconds time) const {
    const std::size_t next = steps_.leadingChanges + 1;
    return next < match_.times.size() ? time < match_.times[next] : time != match_.end;
  }

  Run freshRun(const Snapshot& snapshot) const {
    Run run(steps_.steps, {&declared_, &match_.cast, snapshot.topology.get(), match_.values}, snapshot.time);
    run.settle();
    return run;
  }

  void tryToStart(const Snapshot& snapshot, const Event& event) {
    Run run = freshRun(snapshot);
    const Run::Reaction reaction = run.offer(event);
    if (reaction == Run::Reaction::None || (reaction == Run::Reaction::Taken && !passesOncePer(run))) return;
    run.settle();
    open_.push_back(run);
  }

  bool passesOncePer(const Run& run) {
    if (!scenario_.oncePer) return true;
    std::string key;
    for (const syntax::Name& name : scenario_.oncePer->variables) key += canonical(run.variables().at(name.text)) + ",";
    if (lastStarts_.contains(key)) {
      const std::optional<syntax::Expression>& period = scenario_.oncePer->period;
      if (!period || run.start() - lastStarts_.at(key) <= asDuration(evaluate(*period, {&declared_}))) return false;
    }
    lastStarts_[key] = run.start();
    return true;
  }

  void setEndedAside() {
    const auto hasEnded = [](const Run& run) { return !run.reason().empty(); };
    std::ranges::copy_if(open_, std::back_inserter(ended_), hasEnded);
    open_.remove_if(hasEnded);
  }

  const syntax::Scenario& scenario_;
  const Declarations& declared_;
  const Steps& steps_;
  const Match& match_;
  std::list<Run> open_;
  std::list<Run> ended_;
  std::map<std::string, Nanoseconds> lastStarts_;  ///< By the values of `once per`.
};

}  // namespace

std::vector<Checked> check(const syntax::File& file, const Trace& trace) {
  const Declarations declared = declarationsOf(file);
  const auto [snapshots, skippedWrites] = takeSnapshots(trace, declared);
  std::vector<Checked> results;
  for (const syntax::Scenario& scenario : file.scenarios) {
    Checked checked{&scenario, sequenceOf(scenario, declared), findMatches(scenario, declared, snapshots)};
    if (scenario.tolerance) checked.tolerated = evaluate(scenario.tolerance->share, {&declared});
    if (results.empty()) checked.skippedWrites = skippedWrites;
    const Steps steps = orderSteps(scenario, declared);
    std::set<std::pair<const syntax::Statement*, const Event*>> taken;
    for (std::size_t match = 0; match < checked.matches.size(); ++match) {
      for (const Run& run : Player(scenario, declared, steps, checked.matches[match]).play(snapshots)) {
        for (const auto& take : run.takenEvents()) checked.eventsTaken[take.first] += taken.insert(take).second ? 1 : 0;
        checked.verdicts.push_back({match, outcomeOf(run, scenario), run.reason(), run.start(), run.now(),
                                    run.assertion() != nullptr, run.variables(), run.assertStart(), run.slack()});
      }
    }
    results.push_back(std::move(checked));
  }
  return results;
}

void applyWaivers(const syntax::File& file, Checked& checked) {
  const Declarations declared = declarationsOf(file);
  for (const syntax::Waiver& waiver : file.waivers) {
    if (waiver.scenario.text != checked.scenario->name.text) continue;
    for (Verdict& verdict : checked.verdicts) {
      try {
        const Environment environment{&declared, &checked.matches[verdict.match].cast, nullptr, verdict.variables};
        if (!waiver.condition || asBoolean(evaluate(*waiver.condition, environment))) {
          verdict.waivers.push_back(waiver.reason);
        }
      } catch (const EvaluationError&) {
        // It waives nothing.
      }
    }
  }
}

}  // namespace termos::reference
