#include "checker/steps.h"

#include <algorithm>

#include "checker/evaluate.h"

namespace termos::reference {
namespace {

using StatementKind = syntax::Statement::Kind;
using Roles = std::set<std::string>;

Roles rolesNamed(const std::vector<syntax::Name>& names) {
  Roles roles;
  for (const syntax::Name& name : names) roles.insert(name.text);
  return roles;
}

bool leadsWithEvents(const syntax::Statement& statement) {
  const std::set<StatementKind> fragments = {StatementKind::Par,      StatementKind::Either,  StatementKind::Within,
                                             StatementKind::Consider, StatementKind::Without, StatementKind::Repeat};
  if (!fragments.contains(statement.kind)) return statement.kind == StatementKind::Event;
  return std::ranges::all_of(statement.blocks,
                             [](const syntax::Block& block) { return !block.empty() && leadsWithEvents(block[0]); });
}

class Builder {
 public:
  Builder(std::vector<Step>& steps, const Declarations& declared) : steps_(steps), declared_(declared) {}

  void add(const syntax::Statement& statement, const Roles& enclosing) {
    const Roles roles = statement.over.empty() ? enclosing : rolesNamed(statement.over);
    if (statement.kind == StatementKind::Event) {
      addEvent(statement);
    } else if (statement.kind == StatementKind::Receives) {
      addReceive(statement, statement.role.text, labels_.at(statement.name.text));
    } else if (statement.kind == StatementKind::Repeat) {
      const std::int64_t count = std::stoll(canonical(evaluate(statement.expressions.at(0), {&declared_})));
      for (std::int64_t copy = 0; copy < count; ++copy) addFragment(statement, roles);
    } else if (!statement.blocks.empty() || statement.kind == StatementKind::Assert) {
      addFragment(statement, roles);
    } else {
      addStep(Step::Kind::Single, statement, roles);
    }
  }

 private:
  /// The step comes after the last one of each of its roles.
  std::size_t addStep(Step::Kind kind, const syntax::Statement& statement, const Roles& roles) {
    Step step{kind, &statement, roles, {}, labels_};
    for (const std::string& role : roles) {
      if (last_.contains(role)) step.after.insert(last_.at(role));
      last_[role] = steps_.size();
    }
    steps_.push_back(step);
    return steps_.size() - 1;
  }

  void addEvent(const syntax::Statement& statement) {
    const syntax::Event& event = statement.events.at(0);
    const std::size_t first = addStep(Step::Kind::Event, statement, {event.role.text});
    if (event.label) labels_[event.label->text] = first;
    for (const syntax::Name& receiver : event.receivers) addReceive(statement, receiver.text, first);
  }

  void addReceive(const syntax::Statement& statement, const std::string& role, std::size_t send) {
    Step& receive = steps_[addStep(Step::Kind::Receive, statement, {role})];
    receive.after.insert(send);
    receive.partner = send;
  }

  void addFragment(const syntax::Statement& statement, const Roles& roles) {
    const std::set<StatementKind> withLocalLabels = {StatementKind::Alt, StatementKind::Opt, StatementKind::Either,
                                                     StatementKind::Repeat};
    const std::size_t entry = addStep(Step::Kind::Entry, statement, roles);
    for (const syntax::Block& block : statement.blocks) {
      const std::size_t first = steps_.size();
      for (const std::string& role : roles) last_[role] = entry;
      for (const syntax::Statement& inner : block) add(inner, roles);
      steps_[entry].operands.push_back({first, steps_.size()});
      if (statement.kind == StatementKind::Either) {
        for (std::size_t rest = first + 1; rest < steps_.size(); ++rest) steps_[rest].after.insert(first);
      }
      if (withLocalLabels.contains(statement.kind)) labels_ = steps_[entry].labels;
    }
    const std::size_t exit = addStep(Step::Kind::Exit, statement, roles);
    for (std::size_t inside = entry; inside < exit; ++inside) steps_[exit].after.insert(inside);
    steps_[entry].partner = exit;
  }

  std::vector<Step>& steps_;
  const Declarations& declared_;
  std::map<std::string, std::size_t> last_;  ///< By role.
  std::map<std::string, std::size_t> labels_;
};

}  // namespace

Steps orderSteps(const syntax::Scenario& scenario, const Declarations& declared) {
  Steps result;
  while (scenario.body.at(result.leadingChanges).kind == StatementKind::Change) ++result.leadingChanges;
  result.startedByEvents = leadsWithEvents(scenario.body[result.leadingChanges]);
  Builder builder(result.steps, declared);
  for (std::size_t place = result.leadingChanges; place < scenario.body.size(); ++place) {
    builder.add(scenario.body[place], rolesNamed(scenario.roles));
  }
  return result;
}

}  // namespace termos::reference
