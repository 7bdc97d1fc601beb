#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/operations.h"
#include "evaluation/world.h"
#include "plan/roles.h"
#include "plan/steps.h"

namespace termos {

/// Nodes for the roles, and values for the configurations' variables.
struct Assignment {
  Assignment() = default;
  /// With every role free.
  Assignment(std::size_t roleCount, std::size_t valueCount)
      : free(firstRoles(roleCount)), roleCount(roleCount), values(valueCount) {
    nodes.fill(Node::None);
  }

  std::span<const Node> roles() const { return {nodes.data(), roleCount}; }

  RoleSet free = 0;
  std::size_t roleCount = 0;
  std::array<Node, kMaxRoles> nodes{};  ///< None for a free role.
  std::vector<OwnedValue> values;       ///< Missing until bound.
};

/// What a formula's names stand for. Every role that it names is bound.
struct Scope {
  const Assignment& assignment;
  const OwnedValue* variables = nullptr;  ///< The run's own variables, which are numbered after the configurations'.
  const Event* const* labels = nullptr;
  /// The event under test, whose patterns give values to the variables that they would bind.
  const Listener* listener = nullptr;
  const Event* event = nullptr;

  /// Missing if it is not bound.
  Value variable(Variable variable) const {
    const std::size_t shared = assignment.values.size();
    if (variable < shared) return *assignment.values[variable];
    const Value value = *variables[variable - shared];
    if (!value.isMissing() || listener == nullptr) return value;
    for (const Listener::Filter& filter : listener->filters) {
      if (filter.value.kind == Expression::Kind::Variable && filter.value.index == variable)
        return event->field(filter.field);
    }
    return value;
  }
};

/// Evaluates formulas on the state as it is now.
class Evaluator {
 public:
  explicit Evaluator(const World& world) : world_(world) {}

  /// Missing after an evaluation error, which error() explains. Valid until the next call, as are the answers below.
  Value evaluate(const Formula& formula, const Scope& scope) {
    othersRead_.clear();
    roleLacksAttribute_ = false;
    if (formula.kind == Expression::Kind::Constant) return formula.constant;
    calculator_.arena().reset();
    return compute(formula, scope);
  }
  /// Empty after an evaluation error, which a value that is no boolean is too.
  std::optional<bool> test(const Formula& formula, const Scope& scope) { return truth(evaluate(formula, scope)); }
  /// When a timer of the formula's length, set at `now`, is due. Empty after an evaluation error.
  std::optional<Time> dueTime(const Formula& formula, const Scope& scope, Time now);

  const std::string& error() const { return calculator_.error(); }
  /// Whether the error was only that a role's node lacks an attribute or a position, as a station lacks `speed`.
  bool roleLacksAttribute() const { return roleLacksAttribute_; }
  /// The nodes whose state was read other than through a role. None stands for an id that no node has had.
  std::span<const Node> othersRead() const { return othersRead_; }
  const World& world() const { return world_; }

 private:
  std::optional<bool> truth(Value value) {
    if (value.kind() == Value::Kind::Boolean) return value.asBoolean();
    if (!value.isMissing()) wrongKind("true or false", value);
    return std::nullopt;
  }
  Value wrongKind(std::string_view wanted, Value found);
  Value valueOf(const Formula& formula, const Scope& scope) {
    return formula.hoisted ? recall(formula, *formula.hoisted, scope) : compute(formula, scope);
  }
  Value recall(const Formula& formula, Formula::Hoisted hoisted, const Scope& scope);
  Value compute(const Formula& formula, const Scope& scope);
  Value readEvent(const Formula& formula, const Event& event);
  Value connect(const Formula& formula, const Scope& scope);
  Value quantify(const Formula& formula, const Scope& scope);
  std::optional<Value> includedIn(Value set, const Formula& quantifier, const Scope& scope);
  Value list(const Formula& formula, const Scope& scope);
  Value apply(const Formula& formula, const Scope& scope);
  Value askOfCombination(const Formula& formula, const Scope& scope);

  /// A node as a formula names it: `node` is None if no node ever had that id, and `id` is missing after an error.
  struct NamedNode {
    Value id;
    Node node = Node::None;
  };
  NamedNode nodeOf(const Formula& formula, const Scope& scope);
  Value attribute(const Formula& formula, const Scope& scope);
  Value distance(const Formula& formula, const Scope& scope);
  Value neighbours(const Formula& formula, const Scope& scope);
  Value askOfNeighbours(const Formula& formula, const Scope& scope);

  struct Remembered {
    std::uint64_t stamp = 0;
    Value value;
  };

  World world_;
  Calculator calculator_;
  std::vector<Value> members_;  ///< Of the enclosing quantifiers, outermost first.
  /// By depth, a number that is new whenever the members of that many quantifiers may have changed.
  std::vector<std::uint64_t> stamps_;
  std::uint64_t lastStamp_ = 0;
  std::vector<Remembered> hoisted_;
  std::vector<Node> othersRead_;
  bool roleLacksAttribute_ = false;
};

}  // namespace termos
