#include "draw/run_chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/text.h"

namespace termos {
namespace {

using Row = SequenceChart::Row;

constexpr std::size_t kLongestId = 24;
constexpr std::size_t kShownAtEachEnd = 40;

class RunChartBuilder {
 public:
  RunChartBuilder(const Verdict& verdict, const Symbols& symbols, const AutomatonGraph& graph)
      : verdict_(verdict), witness_(verdict.witness.value()), symbols_(symbols), graph_(graph) {
    chart_.title = "this run of " + scenario_.name;
    for (Role role = 0; role < verdict.roles.size(); ++role) {
      chart_.lifelines.push_back(fmt::format("{} = {}", scenario_.roles[role], nameOf(verdict.roles[role])));
    }
  }

  SequenceChart build(const AutomatonGraph::Path& path) && {
    const Witness::Window& window = witness_.windows.front();
    if (!window.configuration.empty()) add({Row::Kind::Change, window.configuration + " holds"}, window.from);
    if (std::ranges::count(graph_.opening(), "assert") > 0) enterAssert();
    for (std::size_t i = 0; i < path.hops.size(); ++i) {
      const bool shown = i < kShownAtEachEnd || i + kShownAtEachEnd >= path.hops.size();
      if (!shown && i == kShownAtEachEnd) {
        chart_.rows.push_back(
            {.text = counted(path.hops.size() - 2 * kShownAtEachEnd, "more step"), .roles = everyone_});
        sends_.clear();
      }
      const AutomatonGraph::Edge& edge = graph_.edges()[path.hops[i].edge];
      if (shown) addHop(edge, path.hops[i]);
      if (graph_.nodes()[edge.to].state->kind != AutomatonState::Kind::Trivial) enterAssert();
    }
    addEnd(*graph_.nodes()[path.end].state);
    if (asserting_) chart_.rows.push_back({.kind = Row::Kind::Close, .roles = everyone_});
    return std::move(chart_);
  }

 private:
  std::string nameOf(NodeId node) const {
    return node == NodeId::None ? "?" : shortened(printable(formatNodeId(symbols_.node(node))), kLongestId);
  }

  void add(Row row, Time time) {
    row.margin = formatSeconds(time);
    chart_.rows.push_back(std::move(row));
  }

  void enterAssert() {
    if (!asserting_) chart_.rows.push_back({.kind = Row::Kind::Open, .roles = everyone_, .tag = "assert"});
    asserting_ = true;
  }

  const Listener& listenerOf(const Step& step) const { return graph_.steps().listeners[step.listeners.front()]; }

  std::optional<std::size_t> sendOf(const Listener& listener) const {
    const auto send = listener.sameIdAs ? sends_.find(*listener.sameIdAs) : sends_.end();
    return send == sends_.end() ? std::nullopt : std::optional(send->second);
  }

  Row rowOfEvent(const Event& event) const {
    const auto role = static_cast<Role>(std::ranges::find(verdict_.roles, event.node) - verdict_.roles.begin());
    Row row{Row::Kind::Action, std::string(symbols_.name(event.name)), role};
    if (!isStepEvent(event.kind)) row.text.insert(0, "updates ");
    if (event.kind == EventKind::RowUpdate)
      row.text += '[' + shortened(printable(formatValue(event.id)), kLongestId) + ']';
    if (event.kind == EventKind::Send || event.kind == EventKind::Receive)
      row.kind = event.kind == EventKind::Send ? Row::Kind::Send : Row::Kind::Receive;
    if (event.peer != NodeId::None)
      row.text += (event.kind == EventKind::Receive ? " from " : " to ") + nameOf(event.peer);
    return row;
  }

  void addHop(const AutomatonGraph::Edge& edge, const AutomatonGraph::Hop& hop) {
    const Step& step = *edge.step;
    Row row{.text = edge.label, .roles = step.statement->roles};
    if (step.kind == Step::Kind::Event) {
      const Listener& listener = listenerOf(step);
      row = rowOfEvent(*witness_.taken[hop.taken.value()].event);
      if ((row.sentIn = sendOf(listener))) row.text = "received";
      if (listener.label) sends_[*listener.label] = chart_.rows.size();
    } else if (step.kind == Step::Kind::Change) {
      row.kind = Row::Kind::Change;
    } else if (step.kind > Step::Kind::SetTimer && step.kind != Step::Kind::Choose) {
      return;
    }
    row.taken = hop.taken;
    add(std::move(row), hop.time);
  }

  void addMissing(const Step& step) {
    Row row{.text = step.quote.text, .roles = step.statement->roles};
    if (step.kind == Step::Kind::Change) row.kind = Row::Kind::Change;
    if (step.kind == Step::Kind::Event && listenerOf(step).sameIdAs) {
      row = {.kind = Row::Kind::Receive, .role = listenerOf(step).role, .sentIn = sendOf(listenerOf(step))};
      row.text = row.sentIn ? "not received" : step.quote.text;
    } else if (step.kind == Step::Kind::Event) {
      row = rowOf(scenario_, step.statement->events.front());
    }
    row.mark = Row::Mark::Missing;
    row.margin = "missing";
    chart_.rows.push_back(std::move(row));
  }

  std::string endInWords() const {
    const std::string cause = witness_.cause ? witness_.cause->text : "";
    switch (verdict_.reason) {
      case Reason::Check:
        return "false: " + cause;
      case Reason::Deadline:
        return cause + " runs out";
      case Reason::Change:
        return (cause.empty() ? "the configuration" : cause) + " stops holding";
      case Reason::Forbidden:
        return "forbidden by " + cause;
      case Reason::Expression:
        return "cannot evaluate " + cause;
      case Reason::Ambiguous:
        return "two steps accept this event";
      default:
        return "the input ends";
    }
  }

  void addEnd(const AutomatonState& state) {
    const Reason reason = verdict_.reason;
    if (reason == Reason::Done) return;
    if (reason == Reason::Deadline || reason == Reason::Change || reason == Reason::End) {
      for (const Step* step : state.enabled) addMissing(*step);
    }
    if (witness_.event) {
      chart_.rows.push_back(rowOfEvent(*witness_.event));
      chart_.rows.back().mark = Row::Mark::Culprit;
      chart_.rows.back().margin = reason == Reason::Forbidden ? "forbidden" : "error";
    }
    add({.kind = reason == Reason::Change && !asserting_ ? Row::Kind::Change : Row::Kind::Condition,
         .text = endInWords(),
         .roles = everyone_,
         .mark = Row::Mark::Culprit},
        verdict_.time);
  }

  const Verdict& verdict_;
  const Witness& witness_;
  const Symbols& symbols_;
  const AutomatonGraph& graph_;
  const Scenario& scenario_ = graph_.scenario();
  RoleSet everyone_ = (RoleSet{1} << scenario_.roles.size()) - 1;
  SequenceChart chart_;
  std::map<Label, std::size_t> sends_;  ///< By label: the row of its send.
  bool asserting_ = false;
};

}  // namespace

SequenceChart chartOf(const Verdict& verdict, const Symbols& symbols, const AutomatonGraph& graph,
                      const AutomatonGraph::Path& path) {
  return RunChartBuilder(verdict, symbols, graph).build(path);
}

}  // namespace termos
