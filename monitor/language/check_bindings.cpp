// A data-flow analysis over the partial order of steps. Each role carries what is sure to have happened before its
// next step. A receive learns what its send knew, and a meeting point pools what its roles know. After a fragment its
// roles know what all paths through it give (`alt`, `either`), or what any operand gives (`par`).

#include <fmt/format.h>

#include <bitset>
#include <map>

#include "language/checks.h"
#include "language/constants.h"
#include "language/scope.h"
#include "language/walk.h"
#include "language/wording.h"

namespace termos {
namespace {

using StatementKind = Statement::Kind;
using Bindings = std::bitset<kMaxBindings>;

/// What comes before a step.
struct Past {
  Bindings labels;
  Bindings variables;
  Bindings lets;  ///< Variables whose `let` comes before, on the paths that have it.
  bool event = false;

  void add(const Past& other) {
    labels |= other.labels;
    variables |= other.variables;
    lets |= other.lets;
    event = event || other.event;
  }
  void keepCommon(const Past& other) {
    labels &= other.labels;
    variables &= other.variables;
    lets |= other.lets;
    event = event && other.event;
  }
};

/// What the text so far can have done, on some path and in some order.
struct Possible {
  Bindings variables;
  Bindings lets;
  Bindings labels;  ///< Without those of a `par`'s other operands.
};

class BindingCheck {
 public:
  BindingCheck(const syntax::Scenario& written, const Scenario& scenario, Reporter& reporter)
      : written_(written), scenario_(scenario), reporter_(reporter), pasts_(scenario.roles.size()) {}

  void run() {
    findBinders();
    checkConfigurations();
    if (written_.oncePer && !scenario_.startedByEvents) {
      reporter_.error(written_.oncePer->span, "'once per' needs a scenario that is started by events",
                      "begin the statements with an event, or remove it: this scenario has one run per match");
    }
    enterStage(0);
    checkBlock(scenario_.body);
  }

 private:
  std::string nameOf(Variable variable) const { return "$" + scenario_.variables[variable]; }

  void findBinders() {
    const auto note = [&](const Pattern* pattern) {
      if (pattern->value.kind == Expression::Kind::Variable) everBound_.set(pattern->value.index);
    };
    for (const Configuration& configuration : scenario_.configurations) {
      for (const Constraint& constraint : configuration.constraints) {
        std::ranges::for_each(patternsOf(constraint), note);
        if (constraint.labelVariable) everBound_.set(*constraint.labelVariable);
      }
    }
    forEachStatement(scenario_.body, [&](const Statement& statement) {
      if (statement.kind == StatementKind::Let) everBound_.set(statement.index);
      for (const EventForm& event : statement.events) std::ranges::for_each(patternsOf(event), note);
    });
  }

  void checkConfigurations() {
    Past past;
    std::vector<bool> checked(scenario_.configurations.size());
    const auto bind = [&](Variable variable, std::size_t stage) {
      past.variables.set(variable);
      stageOf_.emplace(variable, stage);
    };
    for (std::size_t stage = 0; stage < scenario_.sequence.size(); ++stage) {
      const std::size_t number = scenario_.sequence[stage].configuration;
      if (checked[number]) continue;
      checked[number] = true;
      for (const Constraint& constraint : scenario_.configurations[number].constraints) {
        if (constraint.labelVariable) bind(*constraint.labelVariable, stage);
        if (constraint.kind == Constraint::Kind::Row && stage > 0) checkLaterKey(constraint.key.value, past);
        for (const Pattern* pattern : patternsOf(constraint)) {
          if (pattern->value.kind == Expression::Kind::Variable) bind(pattern->value.index, stage);
          checkReads(pattern->value, past);
        }
        checkReads(constraint.condition, past);
      }
    }
    inSteps_ = true;
  }

  void checkLaterKey(const Expression& key, const Past& past) {
    if (key.kind != Expression::Kind::Variable || past.variables[key.index]) return;
    reporter_.error(key.span,
                    fmt::format("the first use of {} is a key, outside the first configuration", nameOf(key.index)),
                    "each key makes a match of its own, and matches begin in the first: bind it there, or write "
                    "'where exists k in keys(a.table) : ...'");
  }

  void enterStage(std::size_t stage) {
    stage_ = stage;
    // The configurations' variables are numbered in the order of the sequence.
    for (auto next = stageOf_.lower_bound(entered_); next != stageOf_.end() && next->second <= stage; ++next) {
      for (Past& past : pasts_) past.variables.set(next->first);
      possible_.variables.set(next->first);
      entered_ = next->first + 1;
    }
  }

  void assign(RoleSet roles, const Past& past) {
    for (Role role = 0; role < pasts_.size(); ++role) {
      if ((roles & only(role)) != 0) pasts_[role] = past;
    }
  }

  /// Pools what the roles know, and gives it.
  Past meet(RoleSet roles) {
    Past pooled;
    for (Role role = 0; role < pasts_.size(); ++role) {
      if ((roles & only(role)) != 0) pooled.add(pasts_[role]);
    }
    assign(roles, pooled);
    return pooled;
  }

  /// An unknown role might be any, and nothing more is reported because of it.
  static RoleSet placeOf(Role role, const Statement& statement) {
    return role != kUnresolved ? only(role) : statement.roles;
  }

  void checkBlock(std::span<const Statement> block) {
    for (const Statement& statement : block) {
      if (statement.kind == StatementKind::Event) {
        checkEvent(statement);
      } else if (statement.kind == StatementKind::Receives) {
        checkReceives(statement);
      } else {
        checkMeetingPoint(statement);
        if (!statement.blocks.empty()) checkOperands(statement);
      }
    }
  }

  void checkEvent(const Statement& statement) {
    const EventForm& event = statement.events[0];
    Past past = meet(placeOf(event.role, statement));
    for (const Pattern* pattern : patternsOf(event)) {
      if (pattern->value.kind == Expression::Kind::Variable) noteBinding(pattern->value, past);
    }
    checkFilters(event, past);
    if (!past.event && scenario_.startedByEvents) checkOncePer(event, past);
    past.event = true;
    assign(placeOf(event.role, statement), past);
    if (event.label) {
      possible_.labels.set(*event.label);
      labelled_.emplace(*event.label, Labelled{&event, past});
    }
    for (const Role receiver : event.receivers) learn(placeOf(receiver, statement), past);
  }

  void learn(RoleSet roles, const Past& news) {
    Past past = meet(roles);
    past.add(news);
    assign(roles, past);
  }

  /// Adds what they bind to `past`.
  void checkFilters(const EventForm& event, Past& past) {
    if (event.label) past.labels.set(*event.label);
    for (const Pattern* pattern : patternsOf(event)) {
      if (pattern->value.kind == Expression::Kind::Variable) past.variables.set(pattern->value.index);
      checkReads(pattern->value, past);
    }
    if (event.where) checkReads(*event.where, past);
  }

  void noteBinding(const Expression& variable, const Past& past) {
    possible_.variables.set(variable.index);
    if (!possible_.lets[variable.index] || past.lets[variable.index]) return;
    const Span let = letOf_.at(variable.index);
    reporter_.error(
        let, fmt::format("{} may be bound already", nameOf(variable.index)),
        fmt::format("the event of line {} binds it too, and may come first: use another variable", variable.span.line));
    possible_.lets.reset(variable.index);
  }

  void checkOncePer(const EventForm& starter, const Past& past) {
    if (!scenario_.oncePer || !written_.oncePer) return;
    for (std::size_t i = 0; i < scenario_.oncePer->variables.size(); ++i) {
      const Variable variable = scenario_.oncePer->variables[i];
      if (past.variables[variable]) continue;
      reporter_.error(written_.oncePer->variables[i].span,
                      fmt::format("the event of line {} can start a run, but leaves {} unbound", starter.span.line,
                                  nameOf(variable)),
                      fmt::format("bind it in every starting event: {}(field = {})", starter.name, nameOf(variable)));
    }
  }

  void checkReceives(const Statement& statement) {
    const auto send = labelled_.find(statement.index);
    if (send == labelled_.end()) return;
    const std::string& label = scenario_.labels[statement.index];
    const EventForm::Kind kind = send->second.event->kind;
    if (kind != EventForm::Kind::Message && kind != EventForm::Kind::Send) {
      const char* what = kind == EventForm::Kind::Update ? "an update" : "a receive";
      reporter_.error(
          statement.span,
          fmt::format("'{}' labels {}, not a send", label, kind == EventForm::Kind::Action ? "an action" : what),
          fmt::format("only a send can be received: {} = a -> any : {}", label, send->second.event->name));
    } else if (!possible_.labels[statement.index]) {
      reporter_.error(statement.span, fmt::format("label '{}' is bound in another operand of the 'par'", label),
                      "the operands are independent: move this into that one, or after the 'par'");
    }
    learn(placeOf(statement.role, statement), send->second.past);
  }

  void checkMeetingPoint(const Statement& statement) {
    Past past = meet(statement.roles);
    for (const Expression& expression : statement.expressions) checkReads(expression, past);
    for (const EventForm& forbidden : statement.events) {
      Past local = past;
      checkFilters(forbidden, local);
    }
    const bool evaluates = !statement.expressions.empty() &&
                           (statement.kind != StatementKind::Within || !isConstant(statement.expressions[0]));
    if (evaluates && !past.event && scenario_.startedByEvents) reportBeforeAnyEvent(statement);
    if (statement.kind == StatementKind::Let) checkLet(statement, past);
    if (statement.kind == StatementKind::Assert && scenario_.tolerance) checkGroups(past);
    assign(statement.roles, past);
    if (statement.kind == StatementKind::Change) enterStage(statement.index);
  }

  void checkGroups(const Past& past) {
    for (const Expression& group : scenario_.tolerance->per) {
      if (group.kind != Expression::Kind::Variable || past.variables[group.index]) continue;
      reporter_.error(group.span, fmt::format("{} may be unbound when the 'assert' is entered", nameOf(group.index)),
                      "it decides which group a run counts in: bind it on every path before the 'assert'");
    }
  }

  void reportBeforeAnyEvent(const Statement& statement) {
    std::string what = fmt::format("this '{}'", keywordOf(statement.kind));
    if (statement.kind == StatementKind::Alt) what = "this guard";
    if (statement.kind == StatementKind::Within) what = "this 'within', which is not constant,";
    reporter_.error(statement.span, what + " is enabled before any event has started the run",
                    "put it after an event of one of its roles");
  }

  void checkLet(const Statement& let, Past& past) {
    const Variable variable = let.index;
    if (!checkStage(variable, let.span)) return;
    if (possible_.variables[variable]) {
      reporter_.error(let.span, fmt::format("{} may be bound already", nameOf(variable)),
                      "a variable keeps its first value: use another one");
    } else if (repeats_ > 0) {
      reporter_.error(let.span, fmt::format("{} is bound already in the second copy of the 'repeat'", nameOf(variable)),
                      "move the 'let' out of the 'repeat', or use a label: each copy has its own");
    }
    past.variables.set(variable);
    past.lets.set(variable);
    possible_.variables.set(variable);
    possible_.lets.set(variable);
    letOf_[variable] = let.span;
  }

  void checkOperands(const Statement& fragment) {
    const bool choice = fragment.kind == StatementKind::Alt || fragment.kind == StatementKind::Either;
    const Past entry = meet(fragment.roles);
    const Possible before = possible_;
    Possible after = before;
    std::optional<Past> exit;
    if (fragment.kind == StatementKind::Alt && fragment.expressions.size() == fragment.blocks.size()) exit = entry;
    if (fragment.count > 1) ++repeats_;
    for (const std::span<const Statement> operand : fragment.blocks) {
      assign(fragment.roles, entry);
      possible_ = choice ? before : after;
      possible_.labels = before.labels;
      // All the rest of an operand of `either` comes after its first step.
      const std::size_t lead = fragment.kind == StatementKind::Either && !operand.empty() ? 1 : 0;
      checkBlock(operand.first(lead));
      meet(fragment.roles);
      checkBlock(operand.subspan(lead));
      const Past reached = meet(fragment.roles);
      if (!exit) exit = reached;
      choice ? exit->keepCommon(reached) : exit->add(reached);
      after = {after.variables | possible_.variables, after.lets | possible_.lets, after.labels | possible_.labels};
    }
    if (fragment.count > 1) --repeats_;
    possible_ = after;
    assign(fragment.roles, exit.value_or(entry));
  }

  void checkReads(const Expression& expression, const Past& past) {
    using Part = Expression::Kind;
    forEachPart(expression, [&](const Expression& part) {
      if (part.kind == Part::Variable && checkStage(part.index, part.span) && !past.variables[part.index]) {
        reportUnbound(part);
      } else if (part.kind >= Part::Field && part.kind <= Part::PeerOf && !past.labels[part.index]) {
        reporter_.error(part.span,
                        fmt::format("label '{}' may not be bound yet at this step", scenario_.labels[part.index]),
                        "steps on different roles, or in different operands of a 'par', are unordered: "
                        "read it in a 'check' after both, or put 'check true' between them");
      }
    });
  }

  /// False, and reported, if the variable belongs to a configuration that is still to come.
  bool checkStage(Variable variable, Span span) {
    const auto stage = stageOf_.find(variable);
    if (!inSteps_ || stage == stageOf_.end() || stage->second <= stage_) return true;
    const std::string& name = scenario_.configurations[scenario_.sequence[stage->second].configuration].name;
    reporter_.error(span,
                    fmt::format("{} belongs to configuration '{}', which is still to come", nameOf(variable), name),
                    fmt::format("use another variable here, and compare the two after 'change {}'", name));
    return false;
  }

  void reportUnbound(const Expression& variable) {
    const std::string name = nameOf(variable.index);
    if (!everBound_[variable.index]) {
      std::vector<std::string> bound;
      for (Variable other = 0; other < scenario_.variables.size(); ++other) {
        if (everBound_[other] && name.size() > 2) bound.push_back(nameOf(other));
      }
      reporter_.error(
          variable.span, fmt::format("{} is never bound", name),
          didYouMean(name, bound, fmt::format("bind it first, with a pattern (field = {0}) or 'let {0} = ...'", name)));
    } else if (!inSteps_) {
      reporter_.error(variable.span, fmt::format("{} is not bound before this constraint", name),
                      fmt::format("bind it in an earlier constraint, such as a(attribute = {})", name));
    } else {
      reporter_.error(variable.span, fmt::format("{} is not bound on every path before this step", name),
                      "bind it earlier, in every operand of an 'alt' or 'either', and at this role or before a meeting "
                      "point; an 'opt' can be skipped, and 'without' binds nothing");
    }
  }

  struct Labelled {
    const EventForm* event;
    Past past;  ///< What is known just after the event.
  };

  const syntax::Scenario& written_;
  const Scenario& scenario_;
  Reporter& reporter_;
  std::vector<Past> pasts_;  ///< By role.
  Possible possible_;
  Bindings everBound_;
  std::map<Label, Labelled> labelled_;
  std::map<Variable, Span> letOf_;
  std::map<Variable, std::size_t> stageOf_;  ///< Where a configuration's variable is first bound.
  Variable entered_ = 0;                     ///< The configurations' variables below this are bound.
  std::size_t stage_ = 0;
  int repeats_ = 0;
  bool inSteps_ = false;
};

}  // namespace

void checkBindings(const syntax::Scenario& written, const Scenario& scenario, Reporter& reporter) {
  BindingCheck(written, scenario, reporter).run();
}

}  // namespace termos
