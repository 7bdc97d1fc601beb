#include "draw/run_chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "draw/svg.h"
#include "io/text.h"

namespace termos {
namespace {

using Row = SequenceChart::Row;

constexpr std::size_t kLongestId = 24;
constexpr std::size_t kShownAtEachEnd = 40;

/// An operand of a fragment.
struct Frame {
  const Step* entry = nullptr;
  std::size_t operand = 0;
};
/// From the outermost inwards.
using Frames = std::vector<Frame>;

Frames framesAround(const Step& step, const Steps& steps) {
  Frames frames;
  for (const Step& entry : steps.steps) {
    for (std::size_t operand = 0; operand < entry.operands.size(); ++operand) {
      const StepRange& range = entry.operands[operand];
      if (range.first <= step.id && step.id < range.last) frames.push_back({&entry, operand});
    }
  }
  return frames;
}

/// Those around all that the run could do next. Its end concerns every operand of a `par` or `either`, so it lies
/// outside them.
Frames framesAroundEnd(const AutomatonState& state, const Steps& steps) {
  Frames common;
  for (const Step* step : state.enabled) {
    const Frames frames = framesAround(*step, steps);
    if (step == state.enabled.front()) common = frames;
    common.erase(std::ranges::mismatch(common, frames, {}, &Frame::entry, &Frame::entry).in1, common.end());
  }
  while (!common.empty() && common.back().entry->operands.size() > 1) common.pop_back();
  return common;
}

bool hasRow(const Step& step) { return step.kind <= Step::Kind::SetTimer || step.kind == Step::Kind::Choose; }

class RunChartBuilder {
 public:
  RunChartBuilder(const Verdict& verdict, const Symbols& symbols, const AutomatonGraph& graph)
      : verdict_(verdict), witness_(verdict.witness.value()), symbols_(symbols), graph_(graph) {
    chart_.title = "this run of " + scenario_.name;
    while (!tellsRolesApart()) idColumns_ += kLongestId / 4;
    for (Role role = 0; role < verdict.roles.size(); ++role) {
      chart_.lifelines.push_back(fmt::format("{} = {}", scenario_.roles[role], nameOf(verdict.roles[role])));
    }
  }

  SequenceChart build(const AutomatonGraph::Path& path) && {
    const Witness::Window& window = witness_.windows.front();
    if (!window.configuration.empty()) add({Row::Kind::Change, window.configuration + " holds"}, window.from);
    std::size_t hidden = 0;
    for (std::size_t i = 0; i < path.hops.size(); ++i) {
      const AutomatonGraph::Edge& edge = graph_.edges()[path.hops[i].edge];
      if (!hasRow(*edge.step)) continue;
      if (i >= kShownAtEachEnd && i + kShownAtEachEnd < path.hops.size()) {
        ++hidden;
        continue;
      }
      addHidden(std::exchange(hidden, 0));
      addHop(edge, path.hops[i]);
    }
    addHidden(hidden);
    addEnd(*graph_.nodes()[path.end].state);
    moveInto({});
    return std::move(chart_);
  }

 private:
  std::string nameOf(NodeId node, std::size_t columns) const {
    return node == NodeId::None ? "?" : shortenedInMiddle(printable(formatNodeId(symbols_.node(node))), columns);
  }
  std::string nameOf(NodeId node) const { return nameOf(node, idColumns_); }

  bool tellsRolesApart() const {
    std::set<std::string> whole;
    std::set<std::string> shown;
    for (const NodeId node : verdict_.roles) {
      whole.insert(nameOf(node, SIZE_MAX));
      shown.insert(nameOf(node));
    }
    return shown.size() == whole.size();
  }

  void add(Row row, Time time) {
    row.margin = formatSeconds(time);
    chart_.rows.push_back(std::move(row));
  }

  void addHidden(std::size_t steps) {
    if (steps == 0) return;
    chart_.rows.push_back({.text = counted(steps, "more step"), .roles = everyone_});
    sends_.clear();
  }

  void beginOperand(Frame frame, Row::Kind kind) {
    const Statement& fragment = *frame.entry->statement;
    Row row = rowOf(scenario_, fragment, frame.operand);
    row.kind = kind;
    row.roles = everyone_;
    if (kind == Row::Kind::Divide && fragment.kind == Statement::Kind::Par) row.text = "and";
    if (kind == Row::Kind::Divide && fragment.kind == Statement::Kind::Either) row.text = "or";
    chart_.rows.push_back(std::move(row));
  }

  /// Closes, divides and opens frames so that the next row lies in just these. Rows keep the order of time, so an
  /// operand of a `par` may come more than once.
  void moveInto(const Frames& frames) {
    std::size_t kept = 0;
    bool divides = false;
    while (!divides && kept < std::min(open_.size(), frames.size()) && open_[kept].entry == frames[kept].entry) {
      divides = open_[kept].operand != frames[kept].operand;
      ++kept;
    }
    for (; open_.size() > kept; open_.pop_back()) chart_.rows.push_back({.kind = Row::Kind::Close, .roles = everyone_});
    if (divides) beginOperand(frames[kept - 1], Row::Kind::Divide);
    for (const Frame frame : std::span(frames).subspan(kept)) beginOperand(frame, Row::Kind::Open);
    open_ = frames;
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
      row.text += '[' + shortenedInMiddle(printable(formatValue(event.id)), kLongestId) + ']';
    if (event.kind == EventKind::Send || event.kind == EventKind::Receive)
      row.kind = event.kind == EventKind::Send ? Row::Kind::Send : Row::Kind::Receive;
    if (event.peer != NodeId::None)
      row.text += (event.kind == EventKind::Receive ? " from " : " to ") + nameOf(event.peer);
    return row;
  }

  void addHop(const AutomatonGraph::Edge& edge, const AutomatonGraph::Hop& hop) {
    const Step& step = *edge.step;
    moveInto(framesAround(step, graph_.steps()));
    Row row{.text = edge.label, .roles = step.statement->roles};
    if (step.kind == Step::Kind::Event) {
      const Listener& listener = listenerOf(step);
      row = rowOfEvent(*witness_.taken[hop.taken.value()].event);
      if ((row.sentIn = sendOf(listener))) row.text = "received";
      if (listener.label) sends_[*listener.label] = chart_.rows.size();
    } else if (step.kind == Step::Kind::Change) {
      row.kind = Row::Kind::Change;
    }
    row.taken = hop.taken;
    add(std::move(row), hop.time);
  }

  void addAwaited(const Step& step) {
    moveInto(framesAround(step, graph_.steps()));
    const bool missing = verdict_.outcome != Outcome::Pending && step.kind != Step::Kind::Expire;
    Row row{.text = step.quote.text, .roles = step.statement->roles};
    if (step.kind == Step::Kind::Change) row.kind = Row::Kind::Change;
    if (step.kind == Step::Kind::Event && listenerOf(step).sameIdAs) {
      row = {.kind = Row::Kind::Receive, .role = listenerOf(step).role, .sentIn = sendOf(listenerOf(step))};
      row.text = !row.sentIn ? step.quote.text : missing ? "not received" : "not yet received";
    } else if (step.kind == Step::Kind::Event) {
      row = rowOf(scenario_, step.statement->events.front());
    }
    row.mark = missing ? Row::Mark::Missing : Row::Mark::Awaited;
    row.margin = missing ? "missing" : step.kind == Step::Kind::Expire ? "running" : "awaited";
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
        if (witness_.windows.back().configuration.empty()) return "a node of the run leaves";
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
      for (const Step* step : state.enabled) addAwaited(*step);
    }
    moveInto(framesAroundEnd(state, graph_.steps()));
    if (witness_.event) {
      chart_.rows.push_back(rowOfEvent(*witness_.event));
      chart_.rows.back().mark = Row::Mark::Culprit;
      chart_.rows.back().margin = reason == Reason::Forbidden ? "forbidden" : "error";
    }
    add({.kind = reason == Reason::Change && open_.empty() ? Row::Kind::Change : Row::Kind::Condition,
         .text = endInWords(),
         .roles = everyone_,
         .mark = verdict_.outcome == Outcome::Pending ? Row::Mark::None : Row::Mark::Culprit},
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
  Frames open_;
  std::size_t idColumns_ = kLongestId;
};

}  // namespace

SequenceChart chartOf(const Verdict& verdict, const Symbols& symbols, const AutomatonGraph& graph,
                      const AutomatonGraph::Path& path) {
  return RunChartBuilder(verdict, symbols, graph).build(path);
}

}  // namespace termos
