#include "shrink/outcome.h"

#include <fmt/core.h>

#include <array>

#include "io/json_object.h"
#include "io/process.h"
#include "io/text.h"

namespace termos::shrink {
namespace {

std::string versionJson(const Candidate& candidate, const Series& series, const std::string& scenario) {
  const Size size = candidate.size();
  JsonObject json;
  if (candidate.original->timed) {
    json.number("nodes", size.nodes).number("events", size.events).number("changes", size.changes);
    json.json("length", formatSeconds(size.length));
  } else {
    json.number("lines", size.events);
  }
  return json.number("trials", series.trials.size()).number("fails", series.fails(scenario)).done();
}

}  // namespace

std::string Outcome::doubt() const {
  if (end == SearchEnd::Interrupted) return "interrupted; the output is the smallest input that had failed by then";
  if (resultTrials.fails(scenario) > 0) return "";
  return "the result failed during the search, but in none of the final trials; ask more of each candidate with "
         "--trials and --min-fails";
}

std::string failRate(const Series& series, const std::string& scenario) {
  return fmt::format("{} of {}", series.fails(scenario), counted(series.trials.size(), "trial"));
}

std::string outcomeText(const Outcome& outcome) {
  constexpr std::array kEnds = {"no edit is left that keeps it failing", "the budget is spent", "it was interrupted"};
  const std::string scenario = printable(outcome.scenario);
  const auto version = [&](const Candidate& candidate, const Series& series) {
    if (series.trials.empty()) return describe(candidate);
    return fmt::format("{}; {} fails in {}", describe(candidate), scenario, failRate(series, outcome.scenario));
  };
  return fmt::format("input:   {}\nresult:  {}\nsearch:  {}{} in {:.0f} s; {}\nrun it:  {}\n",
                     version(outcome.input, outcome.inputTrials), version(outcome.result, outcome.resultTrials),
                     counted(outcome.trials, "trial"),
                     outcome.trialsInDoubt > 0 ? fmt::format(" ({} in doubt)", outcome.trialsInDoubt) : "",
                     outcome.seconds, kEnds.at(indexOf(outcome.end)), shellCommand(outcome.command));
}

std::string outcomeJson(const Outcome& outcome) {
  constexpr std::array kEnds = {"complete", "budget", "interrupted"};
  return JsonObject()
             .text("scenario", outcome.scenario)
             .json("input", versionJson(outcome.input, outcome.inputTrials, outcome.scenario))
             .json("result", versionJson(outcome.result, outcome.resultTrials, outcome.scenario))
             .text("end", kEnds.at(indexOf(outcome.end)))
             .number("trials", outcome.trials)
             .number("trials_in_doubt", outcome.trialsInDoubt)
             .json("seconds", fmt::format("{:.1f}", outcome.seconds))
             .list("command", outcome.command, jsonString)
             .number("exit", static_cast<int>(outcome.status()))
             .done() +
         "\n";
}

}  // namespace termos::shrink
