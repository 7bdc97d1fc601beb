#include <fmt/format.h>

#include <map>
#include <tuple>

#include "language/checks.h"
#include "language/constants.h"
#include "language/picture.h"
#include "language/walk.h"

namespace termos {
namespace {

using StatementKind = Statement::Kind;
using ExpressionKind = Expression::Kind;

/// A step that takes an event.
struct Taker {
  EventForm::Kind kind = EventForm::Kind::Action;  ///< Never Message.
  Role role = 0;
  std::string_view name;
  std::optional<Role> peer;
  const EventForm* filters = nullptr;
  const EventForm* send = nullptr;  ///< Whose id a receive must have.
  Span span;
};

bool patternsDiffer(const EventForm& first, const EventForm& second) {
  return std::ranges::any_of(first.patterns, [&](const Pattern& pattern) {
    const auto other = std::ranges::find(second.patterns, pattern.name, &Pattern::name);
    return other != second.patterns.end() && keyOf(pattern.value) != keyOf(other->value);
  });
}

/// For steps of one kind, role and name. What cannot be seen, such as two `where`s that overlap, is left to the run.
bool seenToOverlap(const Taker& first, const Taker& second) {
  if (first.peer && second.peer && first.peer != second.peer) return false;
  if (first.send != nullptr && second.send != nullptr) return first.send == second.send;
  if (first.filters == nullptr || second.filters == nullptr) return true;
  const std::optional<Pattern>& key = first.filters->key;
  const std::optional<Pattern>& otherKey = second.filters->key;
  if (key.has_value() != otherKey.has_value() || (key && keyOf(key->value) != keyOf(otherKey->value))) return false;
  const auto unfiltered = [](const EventForm& form) { return form.patterns.empty() && !form.where; };
  if (unfiltered(*first.filters) || unfiltered(*second.filters)) return true;
  return !first.filters->where && !second.filters->where && !patternsDiffer(*first.filters, *second.filters);
}

/// Steps on one role are enabled together only in different operands of a `par`, or at the head of an `either`'s.
class AmbiguityWarning {
 public:
  AmbiguityWarning(const Scenario& scenario, Reporter& reporter) : scenario_(scenario), reporter_(reporter) {}

  void run() {
    forEachStatement(scenario_.body, [&](const Statement& statement) {
      if (statement.kind == StatementKind::Event && statement.events[0].label)
        sends_[*statement.events[0].label] = statement.events.data();
    });
    forEachStatement(scenario_.body, [&](const Statement& statement) {
      if (statement.kind == StatementKind::Par || statement.kind == StatementKind::Either) compareOperands(statement);
    });
  }

 private:
  void addTakers(const Statement& statement, std::vector<Taker>& takers) const {
    const auto addReceive = [&](Role role, const EventForm& send) {
      takers.push_back({EventForm::Kind::Receive, role, send.name, send.role, nullptr, &send, statement.span});
    };
    if (statement.kind == StatementKind::Receives) addReceive(statement.role, *sends_.at(statement.index));
    if (statement.kind != StatementKind::Event) return;
    const EventForm& event = statement.events[0];
    const std::optional<Role> peer = event.receivers.size() == 1 ? std::optional(event.receivers[0]) : std::nullopt;
    takers.push_back({event.receivers.empty() ? event.kind : EventForm::Kind::Send, event.role, event.name, peer,
                      &event, nullptr, statement.span});
    for (const Role receiver : event.receivers) addReceive(receiver, event);
  }

  void compareOperands(const Statement& fragment) {
    std::map<std::tuple<EventForm::Kind, Role, std::string_view>, std::vector<Taker>> earlier;
    for (const Block& operand : fragment.blocks) {
      std::vector<Taker> takers;
      if (fragment.kind == StatementKind::Par) {
        forEachStatement(operand, [&](const Statement& statement) { addTakers(statement, takers); });
      } else {
        addTakers(operand.front(), takers);
        takers.resize(std::min<std::size_t>(takers.size(), 1));
      }
      for (const Taker& taker : takers) compare(taker, earlier[{taker.kind, taker.role, taker.name}]);
      for (const Taker& taker : takers) earlier[{taker.kind, taker.role, taker.name}].push_back(taker);
    }
  }

  void compare(const Taker& taker, const std::vector<Taker>& rivals) {
    for (const Taker& rival : rivals) {
      if (effort_ > kMaxEffort) return;
      effort_ += 1 + rival.span.end - rival.span.begin + taker.span.end - taker.span.begin;
      if (!seenToOverlap(taker, rival)) continue;
      if (!reported_.insert(taker.span.begin).second) return;
      reporter_.warn(
          Lint::AmbiguousSteps, taker.span,
          fmt::format("this step and that of line {} can accept the same event, which ends the run in an error",
                      rival.span.line),
          "tell them apart by a pattern or a 'where', or write them one after the other");
      return;
    }
  }

  /// Comparing all pairs in a very wide fragment would hold up the start, so it stops after this many bytes of text.
  static constexpr std::size_t kMaxEffort = 2'000'000;

  const Scenario& scenario_;
  Reporter& reporter_;
  std::map<Label, const EventForm*> sends_;
  std::set<std::uint32_t> reported_;
  std::size_t effort_ = 0;
};

/// Calls `visit` on both orders of the sides of each equality that must hold for the condition to.
template <typename Visitor>
void forEachEquality(const Expression& condition, const Visitor& visit) {
  // The text of a define serves other calls too.
  if (condition.call) return;
  if (condition.kind == ExpressionKind::And) {
    for (const Expression& operand : condition.operands) forEachEquality(operand, visit);
  } else if (condition.kind == ExpressionKind::Apply && condition.operation == Operation::Equal) {
    if (!condition.operands[0].call) visit(condition, condition.operands[0], condition.operands[1]);
    if (!condition.operands[1].call) visit(condition, condition.operands[1], condition.operands[0]);
  }
}

void suggestPattern(const Expression& equality, std::string_view owner, const Expression& read, const Expression& value,
                    Reporter& reporter) {
  reporter.warn(Lint::SlowEquality, equality.span, "this equality could be a pattern",
                fmt::format("write {}({} = {}): patterns are faster, and a missing value just does not match", owner,
                            read.name, reporter.brief(writtenAt(value))));
}

void warnOfEqualities(const EventForm& event, Reporter& reporter) {
  if (!event.where) return;
  const auto readsEvent = [&](const Expression& part) {
    return part.kind >= ExpressionKind::Field && part.kind <= ExpressionKind::PeerOf && part.index == event.label;
  };
  forEachEquality(*event.where, [&](const Expression& equality, const Expression& read, const Expression& value) {
    if (read.kind == ExpressionKind::Field && readsEvent(read) && !anyPart(value, readsEvent)) {
      const std::string key = event.key ? "[" + reporter.brief(writtenAt(event.key->value)) + "]" : "";
      suggestPattern(equality, event.name + key, read, value, reporter);
    }
  });
}

/// A total reads as 0 while its row is missing, and a pattern needs the row.
bool holdsTotals(const Scenario& scenario, const std::string& table) {
  return scenario.rules && std::ranges::any_of(*scenario.rules, [&](const StateRule& rule) {
           return rule.write == StateRule::Write::Add && rule.key && rule.key->name == table;
         });
}

void warnOfEqualities(const Scenario& scenario, const Constraint& constraint, Reporter& reporter) {
  const auto isPlain = [](const Expression& value) {
    return value.kind == ExpressionKind::Constant || value.kind == ExpressionKind::Variable;
  };
  forEachEquality(constraint.condition,
                  [&](const Expression& equality, const Expression& read, const Expression& value) {
                    if (read.kind == ExpressionKind::Attribute && isPlain(value)) {
                      suggestPattern(equality, scenario.roles[read.operands[0].index], read, value, reporter);
                    } else if (read.kind == ExpressionKind::RowField && !holdsTotals(scenario, read.table) &&
                               (isPlain(value) || value.kind == ExpressionKind::RoleId)) {
                      const std::string row = fmt::format("{}.{}[{}]", scenario.roles[read.operands[0].index],
                                                          read.table, reporter.brief(writtenAt(read.operands[1])));
                      suggestPattern(equality, row, read, value, reporter);
                    }
                  });
}

/// With `a(speed = $v)` in the configuration, a new match begins whenever a.speed changes, and checks it again.
bool readsBoundAttribute(const Scenario& scenario, const Expression& condition) {
  bool found = false;
  forEachPart(condition, [&](const Expression& read) {
    const bool ofRow = read.kind == ExpressionKind::RowField;
    if ((!ofRow && read.kind != ExpressionKind::Attribute) || read.operands[0].kind != ExpressionKind::RoleId) return;
    for (const Constraint& constraint : scenario.configurations[0].constraints) {
      if (constraint.role != read.operands[0].index || constraint.key.name != read.table) continue;
      found = found || std::ranges::any_of(patternsOf(constraint), [&](const Pattern* pattern) {
                return pattern != &constraint.key && pattern->name == read.name &&
                       pattern->value.kind == ExpressionKind::Variable;
              });
    }
  });
  return found;
}

void warnOfStateCheck(const Scenario& scenario, Reporter& reporter) {
  const Statement* check = nullptr;
  bool waits = false;
  forEachStatement(scenario.body, [&](const Statement& statement) {
    if (statement.kind == StatementKind::Check && !isConstant(statement.expressions[0])) check = &statement;
    waits = waits || statement.kind == StatementKind::Event || statement.kind == StatementKind::Change ||
            statement.kind == StatementKind::Wait || statement.kind == StatementKind::Await;
  });
  if (check == nullptr || waits || readsBoundAttribute(scenario, check->expressions[0])) return;
  reporter.warn(Lint::CheckedOnce, check->span, "with no events, this is checked only once, when a match begins",
                "for an invariant, describe the bad state in a 'config' ('where not (...)'), and 'assert false'");
}

}  // namespace

void warnOfSteps(const Scenario& scenario, Reporter& reporter) {
  AmbiguityWarning(scenario, reporter).run();
  for (const Configuration& configuration : scenario.configurations) {
    for (const Constraint& constraint : configuration.constraints) warnOfEqualities(scenario, constraint, reporter);
  }
  forEachStatement(scenario.body, [&](const Statement& statement) {
    for (const EventForm& event : statement.events) warnOfEqualities(event, reporter);
  });
  warnOfStateCheck(scenario, reporter);
}

}  // namespace termos
