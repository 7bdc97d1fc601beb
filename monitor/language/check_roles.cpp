#include <fmt/format.h>

#include <bit>

#include "language/checks.h"
#include "language/picture.h"
#include "language/scope.h"
#include "language/walk.h"

namespace termos {
namespace {

/// Follows the text. Every `change` is a meeting point of all roles, so each step falls in the last one's window.
class RoleCheck {
 public:
  RoleCheck(const Scenario& scenario, Reporter& reporter)
      : scenario_(scenario), reporter_(reporter), pictures_(picturesOf(scenario)), entered_(pictures_.size()) {}

  void run() {
    enter(0);
    checkBlock(scenario_.body, ~RoleSet{0});
  }

 private:
  const Picture& picture() const { return pictures_[current_]; }
  const std::string& configurationName() const { return scenario_.configurations[current_].name; }

  void enter(std::size_t stage) {
    current_ = scenario_.sequence[stage].configuration;
    everPresent_ |= ~picture().absent;
    if (entered_[current_]) return;
    entered_[current_] = true;
    for (const Constraint& constraint : scenario_.configurations[current_].constraints) {
      for (const Pattern* pattern : patternsOf(constraint)) checkExpression(pattern->value);
      checkExpression(constraint.condition);
    }
  }

  void checkBlock(const Block& block, RoleSet covered) {
    for (const Statement& statement : block) {
      checkCovered(statement.roles | actingRoles(statement), covered, statement.span);
      if (statement.kind == Statement::Kind::Change) enter(statement.index);
      if (statement.kind == Statement::Kind::Receives) checkActs(statement.role, statement.span);
      for (const EventForm& event : statement.events) checkEvent(event);
      for (const Expression& expression : statement.expressions) checkExpression(expression);
      for (const Block& operand : statement.blocks) checkBlock(operand, statement.roles);
    }
  }

  static RoleSet actingRoles(const Statement& statement) {
    if (statement.kind == Statement::Kind::Receives) return onlyIfResolved(statement.role);
    if (statement.kind != Statement::Kind::Event) return 0;
    RoleSet roles = onlyIfResolved(statement.events[0].role);
    for (const Role receiver : statement.events[0].receivers) roles |= onlyIfResolved(receiver);
    return roles;
  }

  void checkCovered(RoleSet used, RoleSet covered, Span span) {
    if ((used & ~covered) == 0) return;
    const std::string& role = scenario_.roles[static_cast<std::size_t>(std::countr_zero(used & ~covered))];
    reporter_.error(span, fmt::format("a step on '{}', which is outside its fragment's 'over'", role),
                    fmt::format("add '{}' to the 'over', or move this out of the fragment", role));
  }

  void checkEvent(const EventForm& event) {
    checkActs(event.role, event.span);
    for (const Role receiver : event.receivers) {
      checkActs(receiver, event.span);
      const LinkDemand* link = picture().between(event.role, receiver);
      if (link == nullptr || link->linked) continue;
      const std::string& from = scenario_.roles[event.role];
      const std::string& to = scenario_.roles[receiver];
      reporter_.error(
          event.span,
          fmt::format("'{}' sends to '{}', but '{}' has no link between them", from, to, configurationName()),
          fmt::format("send it where they are linked; for a message that is relayed or heard later, write "
                      "'sent = {} -> any : {}' and then 'any -> {} : {}' or '{} receives sent'",
                      from, event.name, to, event.name, to));
    }
    for (const Pattern* pattern : patternsOf(event)) checkExpression(pattern->value);
    if (event.where) checkExpression(*event.where);
  }

  void checkActs(Role role, Span span) {
    if (!picture().isAbsent(role)) return;
    reporter_.error(
        span, fmt::format("an event at '{}', which is absent in '{}'", scenario_.roles[role], configurationName()),
        "move it to a configuration in which the role is present; a message to it that is lost goes to 'any'");
  }

  /// `call` is that of the define in whose body it stands.
  void checkExpression(const Expression& expression, std::optional<Span> call = std::nullopt) {
    using Kind = Expression::Kind;
    if (!call) call = expression.call;
    if (expression.kind == Kind::RoleId && (everPresent_ & only(expression.index)) == 0) {
      reporter_.error(expression.span,
                      fmt::format("'{}' is named before it has ever been present", scenario_.roles[expression.index]),
                      "its node is not known yet: bind a variable here, and compare it after the 'change'");
    }
    const bool readsNodes = expression.kind == Kind::Attribute || expression.kind == Kind::HasAttribute ||
                            expression.kind == Kind::Distance || expression.kind == Kind::Bearing ||
                            expression.kind == Kind::Inside;
    for (const Expression& operand : expression.operands) {
      if (!readsNodes || operand.kind != Kind::RoleId || !picture().isAbsent(operand.index)) {
        checkExpression(operand, call);
        continue;
      }
      reporter_.error(call.value_or(expression.span),
                      fmt::format("'{}' is absent in '{}', so it has no attributes or position",
                                  scenario_.roles[operand.index], configurationName()),
                      "keep the value in a variable while the role is present");
    }
  }

  const Scenario& scenario_;
  Reporter& reporter_;
  std::vector<Picture> pictures_;
  std::vector<bool> entered_;
  std::size_t current_ = 0;
  RoleSet everPresent_ = 0;
};

}  // namespace

void checkRoles(const Scenario& scenario, Reporter& reporter) { RoleCheck(scenario, reporter).run(); }

}  // namespace termos
