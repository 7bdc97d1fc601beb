#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "explain/explanation.h"
#include "io/text.h"
#include "report/shares.h"
#include "report/timing.h"
#include "report/waivers.h"

namespace termos {
namespace {

constexpr std::string_view kDeadEnd = "  <-- nothing gets past this";

std::string describeRefusal(const Hurdle& hurdle, bool hasConfiguration) {
  const std::string& text = hurdle.quote.text;
  switch (hurdle.kind) {
    case Hurdle::Kind::Start:
      return hasConfiguration ? fmt::format("came when no match had that node as {}", text)
                              : "came when there were too few nodes for the roles";
    case Hurdle::Kind::Waiting:
      return "came when no run was waiting here at that node";
    case Hurdle::Kind::Peer:
      return text.empty() ? "had a peer, which a broadcast has not" : fmt::format("had another peer than {}", text);
    case Hurdle::Kind::Id:
      return "had another id than the send";
    default:
      return fmt::format("refused by `{}`", text);
  }
}

std::string describeStop(const RunStops& stops, bool hasConfiguration) {
  const std::string cause = stops.cause ? shortened(stops.cause->text, 60) : "";
  switch (stops.reason) {
    case Reason::Done:
      return "";
    case Reason::Check:
      return ", because the condition was false";
    case Reason::Deadline:
      return fmt::format(", when `{}` ran out", cause);
    case Reason::Forbidden:
      return fmt::format(", at an event that `{}` forbids", cause);
    case Reason::Change:
      // The cause is the whole `config NAME { … }`.
      return hasConfiguration ? fmt::format(", when {} stopped holding",
                                            cause.substr(0, cause.find_last_not_of(' ', cause.find('{') - 1) + 1))
                              : ", when a node left";
    case Reason::End:
      return ", when the input ended";
    case Reason::Expression:
      return ", because it could not be evaluated";
    case Reason::Ambiguous:
      break;
  }
  return ", because another step accepted the same event";
}

class FunnelPage {
 public:
  explicit FunnelPage(const ScenarioExplanation& explanation)
      : scenario_(explanation.scenario), hasConfiguration_(!scenario_.configurations.front().name.empty()) {
    addHeading(explanation.tally);
    if (explanation.funnel != nullptr) addFunnel(*explanation.funnel);
    if (const std::optional<Timing>& timing = explanation.tally.timing) {
      for (const std::string& line : timingLines(scenario_, *timing)) addRemark(line);
    }
    if (scenario_.tolerance) addRemark(ShareReport(scenario_, explanation.tally).headline);
    for (const std::string& line : waiverLines(scenario_, explanation.tally)) addRemark(line);
    for (const std::string& remark : explanation.remarks) addRemark("warning: " + remark);
    if (explanation.funnel != nullptr) addCost(explanation.funnel->cost);
  }

  std::string text;

 private:
  /// A line that is too long goes on after a blank, under `margin`.
  void addLine(const std::string& opening, std::string_view words, const std::string& margin) {
    constexpr std::size_t kWidth = 120;
    constexpr std::size_t kLongestText = 1000;
    const std::string shown = shortened(printable(words), kLongestText);
    std::string line = opening;
    bool isEmpty = true;
    for (const auto piece : std::views::split(shown, ' ')) {
      const std::string_view word(piece.begin(), piece.end());
      if (!isEmpty && displayWidth(line) + 1 + displayWidth(word) > kWidth) {
        text += std::exchange(line, margin) + '\n';
        isEmpty = true;
      }
      line.append(std::exchange(isEmpty, false) ? "" : " ").append(word);
    }
    text += line + '\n';
  }
  void addRemark(std::string_view words) { addLine("  ", words, "    "); }
  static std::string marginAt(std::size_t indent, int line = 0) {
    return fmt::format("{:>5} | {:{}}", line > 0 ? std::to_string(line) : "", "", indent);
  }
  void addSource(const Quote& quote, std::size_t depth) {
    addLine(marginAt(2 * depth, quote.line), quote.text, marginAt(2 * depth + 2));
  }
  void addNote(std::size_t depth, std::string_view note) {
    addLine(marginAt(2 * depth + 4), note, marginAt(2 * depth + 8));
  }
  void addExample(std::size_t depth, const std::optional<NearMiss>& miss) {
    if (!miss) return;
    const std::string when =
        fmt::format("{} at t={}", miss->gap < kUnmeasuredGap ? "nearest" : "first", formatSeconds(miss->time));
    std::vector<std::string> parts = {miss->why, miss->what};
    std::erase(parts, "");
    addNote(depth + 1, fmt::format("{}{}{}", when, parts.empty() ? "" : ": ", fmt::join(parts, "; ")));
  }

  void addHeading(const Tally& tally) {
    std::vector<std::string> counts;
    for (std::size_t outcome = 0; outcome < kOutcomeCount; ++outcome) {
      const bool isBound = !tally.exact && outcome == indexOf(Outcome::Inconclusive);
      if (tally.outcomes[outcome] == 0) continue;
      counts.push_back(fmt::format("{}{} {}", isBound ? "at least " : "", withCommas(tally.outcomes[outcome]),
                                   spelling(static_cast<Outcome>(outcome))));
    }
    if (counts.empty()) counts.emplace_back("no verdict");
    const std::string matches = tally.exact && hasConfiguration_ ? counted(tally.matches, "match") + ", " : "";
    addLine("",
            fmt::format("{} ({}, {}:{}): {}{}", scenario_.name, spelling(scenario_.kind),
                        std::filesystem::path(scenario_.file->path).filename().string(), scenario_.span.line, matches,
                        fmt::join(counts, ", ")),
            "  ");
  }

  void addFunnel(const Funnel& funnel) {
    if (funnel.sample.mostNodes < scenario_.roles.size()) {
      addRemark(fmt::format("it has {}, and the input never had more than {} at once",
                            counted(scenario_.roles.size(), "role"), counted(funnel.sample.mostNodes, "node")));
    }
    for (std::size_t stage = 0; stage < funnel.configurations.size(); ++stage) addConfiguration(funnel, stage);
    for (const StepFunnel& step : funnel.steps) addStep(step);
  }

  std::string describeCandidates(const Funnel& funnel, std::size_t stage) const {
    const NetworkSample& sample = funnel.sample;
    if (stage > 0) {
      return fmt::format("tried {} time that {} stopped holding{}", sample.isWhole() ? "each" : "on that sample, each",
                         funnel.configurations[stage - 1].name,
                         scenario_.sequence[stage].gap ? ", and during the gap" : "");
    }
    if (sample.isWhole())
      return fmt::format("tried at each change of the network, {} in all", withCommas(sample.changes));
    return fmt::format("a sample: tried at {} of {} of the network{}; --exhaustive tries all",
                       withCommas(sample.lookedAt), counted(sample.changes, "change"),
                       sample.cutShort ? ", on some of the nodes" : "");
  }

  void addConfiguration(const Funnel& funnel, std::size_t stage) {
    const ConfigurationFunnel& configuration = funnel.configurations[stage];
    addSource({configuration.line, "config " + configuration.name}, 0);
    addNote(0, describeCandidates(funnel, stage));
    for (const Hurdle& hurdle : configuration.hurdles) {
      if (hurdle.kind == Hurdle::Kind::Presence && hurdle.refused == 0) continue;
      addSource(hurdle.kind == Hurdle::Kind::Presence ? Quote{0, '(' + hurdle.quote.text + ')'} : hurdle.quote, 1);
      if (hurdle.tried == 0) {
        addNote(1, "never tried");
        continue;
      }
      const std::string_view deadEnd =
          funnel.sample.isWhole() ? kDeadEnd : "  <-- nothing in the sample gets past this";
      addNote(1, fmt::format("{} tried, {} refused, {} passed{}", withCommas(hurdle.tried), withCommas(hurdle.refused),
                             withCommas(hurdle.tried - hurdle.refused), hurdle.refused == hurdle.tried ? deadEnd : ""));
      addExample(1, hurdle.nearMiss);
    }
  }

  void addEvents(const EventFunnel& events, std::size_t depth) {
    if (events.seen == 0) return addNote(depth, fmt::format("no such event came{}", events.forbidden ? "" : kDeadEnd));
    const bool startsRuns = events.hurdles.front().kind == Hurdle::Kind::Start;
    addNote(depth, counted(events.seen, "event") + (startsRuns ? " seen, where a run may start" : " seen"));
    if (events.unexamined > 0) {
      addNote(depth, fmt::format("a sample: {} of them examined; --exhaustive examines all",
                                 withCommas(events.seen - events.unexamined)));
    }
    for (const Hurdle& hurdle : events.hurdles) {
      if (hurdle.refused == 0) continue;
      // If no run ever waited here, the cause lies further up.
      const bool isDeadEnd = hurdle.refused == hurdle.tried && events.unexamined == 0 && !events.forbidden &&
                             hurdle.kind != Hurdle::Kind::Waiting;
      addNote(depth, fmt::format("{} {}{}", withCommas(hurdle.refused), describeRefusal(hurdle, hasConfiguration_),
                                 isDeadEnd ? kDeadEnd : ""));
      addExample(depth, hurdle.nearMiss);
    }
    if (events.fitted == 0) return;
    const std::string heldBack = events.heldBack == 0 ? ""
                                                      : fmt::format("; `once per` kept {} of them from starting a run",
                                                                    withCommas(events.heldBack));
    addNote(depth, fmt::format("{} fitted{}", withCommas(events.fitted), heldBack));
  }

  void addStops(const RunStops& stops, std::size_t depth) {
    const std::string runs = counted(stops.count, "run");
    const std::string how = describeStop(stops, hasConfiguration_);
    if (stops.outcome) {
      addNote(depth, fmt::format("{} ended here as {}{}", runs, spelling(*stops.outcome), how));
    } else if (stops.freeRoles.empty()) {
      addNote(depth, fmt::format("{} ended here{}, with no verdict: the last configuration never came", runs, how));
    } else {
      addNote(depth, fmt::format("{} ended here{}, with no verdict: no node was yet {}", runs, how,
                                 fmt::join(stops.freeRoles, " or ")));
    }
    addExample(depth, stops.example);
  }

  void addStep(const StepFunnel& step) {
    addSource(step.quote, step.depth);
    const bool hasSeveralForms = step.events.size() > 1;
    for (const EventFunnel& events : step.events) {
      if (hasSeveralForms) addSource(events.form, step.depth + 1);
      addEvents(events, step.depth + (hasSeveralForms ? 1 : 0));
    }
    if (step.isAssert && step.runs == 0) addNote(step.depth, "no run reached it");
    if (step.runs > 0) addNote(step.depth, counted(*step.runs, "run") + (step.isAssert ? " reached it" : " took it"));
    for (const RunStops& stops : step.stops) addStops(stops, step.depth);
  }

  void addCost(const CheckingCost& cost) {
    const double megabytes = static_cast<double>(cost.bytes) / 1e6;
    addRemark(fmt::format(
        "cost when checked alone: {} of processor time, {} of memory",
        cost.seconds < 1 ? fmt::format("{:.1f} ms", 1000 * cost.seconds) : fmt::format("{:.2f} s", cost.seconds),
        megabytes < 0.1 ? "under 0.1 MB" : fmt::format("{:.1f} MB", megabytes)));
  }

  const Scenario& scenario_;
  bool hasConfiguration_;
};

}  // namespace

std::string explanationText(const ScenarioExplanation& explanation) { return FunnelPage(explanation).text; }

}  // namespace termos
