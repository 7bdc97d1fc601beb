// Turns statements into a partial order of steps, in one pass over the text.
//
// The compiler keeps each role's latest step. A new step comes after the latest steps of its roles: an event has one
// role, and any other statement is a meeting point of several. A receive also comes after its send. A fragment is an
// entry, its operands and an exit. Each operand starts again from the entry, which keeps operands independent of each
// other, and the exit comes after them all.
//
// Steps are numbered in the order of the text, so an operand is a range of numbers, which the automaton can mark as
// done to skip it, or as not done to repeat it.

#include "plan/steps.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "language/conditions.h"
#include "language/walk.h"
#include "plan/roles.h"

namespace termos {
namespace {

class StepCompiler {
 public:
  StepCompiler(const Scenario& scenario, Symbols& symbols)
      : scenario_(scenario), names_(scenario, symbols), latest_(scenario.roles.size()) {
    out_.labelCount = scenario.labels.size();
  }

  Steps compile() && {
    addBlock(scenario_.body);
    for (Step& step : std::span(out_.steps).subspan(out_.assertion)) {
      step.meetsDeadline = step.kind == Step::Kind::Exit && step.statement->kind == Statement::Kind::Within;
    }
    for (const Waiver& waiver : scenario_.waivers) out_.waivers.push_back(compileFormula(waiver.condition, names_));
    return std::move(out_);
  }

 private:
  /// The entry of an `either` whose operand has yet to get its first step.
  using Picker = std::optional<StepId>;

  struct Send {
    StepId step = 0;
    Role role = 0;
    std::string name;
  };

  Quote quoteAt(Span span) const { return {span.line, quote(scenario_, span)}; }

  /// Adds a step below the latest one of each of `roles`.
  StepId add(Step::Kind kind, const Statement& statement, RoleSet roles) {
    const StepId id = out_.order.addStep();
    out_.steps.push_back({.id = id, .kind = kind, .statement = &statement, .quote = quoteAt(statement.span)});
    for (const Role role : rolesIn(roles)) {
      if (latest_[role]) out_.order.addPrecedence(*latest_[role], id);
      latest_[role] = id;
    }
    return id;
  }

  /// Adds the step that evaluates the statement's expressions.
  StepId addMeeting(Step::Kind kind, const Statement& statement) {
    Step& step = out_.steps[add(kind, statement, statement.roles)];
    for (const Expression& expression : statement.expressions) {
      step.formulas.push_back(compileFormula(expression, names_));
      step.reads.add(step.formulas.back());
    }
    return step.id;
  }

  void moveRolesTo(StepId step, RoleSet roles) {
    for (const Role role : rolesIn(roles)) latest_[role] = step;
  }

  void beginOperand(StepId step, Picker picker) {
    if (!picker) return;
    out_.steps[step].picksIn = picker;
    moveRolesTo(step, out_.steps[*picker].statement->roles);
  }

  void attach(Listener listener, StepId step) {
    listener.number = static_cast<std::uint32_t>(out_.listeners.size());
    listener.step = step;
    listener.forbids = out_.steps[step].kind != Step::Kind::Event;
    out_.steps[step].listeners.push_back(listener.number);
    out_.listeners.push_back(std::move(listener));
  }

  void addEvent(const Statement& statement, Picker picker) {
    const EventForm& form = statement.events.front();
    const StepId step = add(Step::Kind::Event, statement, only(form.role));
    beginOperand(step, picker);
    Listener listener = compileListener(form, scenario_, names_);
    const Label label = form.label.value_or(static_cast<Label>(out_.labelCount));
    if (!form.label && !form.receivers.empty()) {
      listener.label = label;
      ++out_.labelCount;
    }
    if (listener.label) sends_[label] = {step, form.role, form.name};
    attach(std::move(listener), step);
    for (const Role receiver : form.receivers) addReceive(statement, receiver, label);
  }

  StepId addReceive(const Statement& statement, Role receiver, Label label) {
    const Send& send = sends_.at(label);
    const StepId step = add(Step::Kind::Event, statement, only(receiver));
    out_.order.addPrecedence(send.step, step);
    Quote& quote = out_.steps[step].quote;
    quote.text =
        fmt::format("{} receives {} from {}", scenario_.roles[receiver], send.name, scenario_.roles[send.role]);
    attach({.kind = EventKind::Receive,
            .name = names_.word(send.name),
            .role = receiver,
            .peer = Listener::Peer::MissingOrRole,
            .peerRole = send.role,
            .sameIdAs = label,
            .quote = quote},
           step);
    return step;
  }

  void addWait(const Statement& statement, Picker picker) {
    const StepId start = addMeeting(Step::Kind::SetTimer, statement);
    const StepId end = add(Step::Kind::Expire, statement, statement.roles);
    out_.steps[start].slot = out_.steps[end].slot = static_cast<std::uint32_t>(out_.slotCount++);
    beginOperand(end, picker);
  }

  void addAwait(const Statement& statement) {
    Step& step = out_.steps[addMeeting(Step::Kind::Await, statement)];
    forEachPart(statement.expressions[0], [&](const Expression& part) {
      if (part.operands.empty() && readsRun(part)) step.inputs.push_back(compileFormula(part, names_));
    });
    if (const std::optional<Threshold> threshold = thresholdIn(statement.expressions[0])) {
      Gate gate{compileFormula(*threshold->state, names_), threshold->operation,
                compileFormula(*threshold->level, names_)};
      gate.reads.add(gate.state);
      step.gate = std::move(gate);
    }
  }

  void addProhibitions(const Statement& statement, StepId entry) {
    for (const EventForm& form : statement.events) attach(compileListener(form, scenario_, names_), entry);
    for (const std::string& name : statement.names) {
      for (const Role role : rolesIn(statement.roles)) {
        for (const EventKind kind : {EventKind::Send, EventKind::Receive, EventKind::Action}) {
          attach({.kind = kind, .name = names_.word(name), .role = role, .quote = out_.steps[entry].quote}, entry);
        }
      }
    }
  }

  StepId addFragment(const Statement& statement, Step::Kind entryKind, Step::Kind exitKind = Step::Kind::Exit) {
    const StepId entry = addMeeting(entryKind, statement);
    addProhibitions(statement, entry);
    std::vector<StepId> ends = {entry};
    for (const Block& block : statement.blocks) {
      const auto first = static_cast<StepId>(out_.steps.size());
      addBlock(block, statement.kind == Statement::Kind::Either ? Picker(entry) : std::nullopt);
      out_.steps[entry].operands.push_back({first, static_cast<StepId>(out_.steps.size())});
      for (const Role role : rolesIn(statement.roles)) ends.push_back(latest_[role].value_or(entry));
      moveRolesTo(entry, statement.roles);
    }
    const StepId exit = add(exitKind, statement, statement.roles);
    for (const StepId end : ends) out_.order.addPrecedence(end, exit);
    out_.steps[entry].partner = exit;
    out_.steps[exit].partner = entry;
    if (entryKind == Step::Kind::EnterWithin || entryKind == Step::Kind::EnterRepeat) {
      out_.steps[entry].slot = out_.steps[exit].slot = static_cast<std::uint32_t>(out_.slotCount++);
    }
    return entry;
  }

  void addBlock(const Block& block, Picker picker = std::nullopt) {
    for (const Statement& statement : block) addStatement(statement, std::exchange(picker, std::nullopt));
  }

  void addStatement(const Statement& statement, Picker picker) {
    using Is = Statement::Kind;
    switch (statement.kind) {
      case Is::Event:
        addEvent(statement, picker);
        break;
      case Is::Receives:
        beginOperand(addReceive(statement, statement.role, statement.index), picker);
        break;
      case Is::Wait:
        addWait(statement, picker);
        break;
      case Is::Change:
        addMeeting(Step::Kind::Change, statement);
        break;
      case Is::Check:
        addMeeting(Step::Kind::Check, statement);
        break;
      case Is::Await:
        addAwait(statement);
        break;
      case Is::Let:
        addMeeting(Step::Kind::Let, statement);
        break;
      case Is::Alt:
        addFragment(statement, Step::Kind::Choose);
        break;
      case Is::Within:
        addFragment(statement, Step::Kind::EnterWithin);
        break;
      case Is::Repeat:
        addFragment(statement, Step::Kind::EnterRepeat, Step::Kind::EndCopy);
        break;
      case Is::Assert:
        out_.assertion = addFragment(statement, Step::Kind::EnterAssert, Step::Kind::Accept);
        break;
      case Is::Par:
      case Is::Either:
      case Is::Consider:
      case Is::Without:
        addFragment(statement, Step::Kind::Enter);
        break;
    }
  }

  const Scenario& scenario_;
  Names names_;
  Steps out_;
  std::vector<std::optional<StepId>> latest_;  ///< By role.
  std::map<Label, Send> sends_;
};

}  // namespace

Steps compileSteps(const Scenario& scenario, Symbols& symbols) { return StepCompiler(scenario, symbols).compile(); }

}  // namespace termos
