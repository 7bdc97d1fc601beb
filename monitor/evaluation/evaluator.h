#pragma once

#include <array>
#include <deque>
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

struct ValuesHash {
  std::size_t operator()(std::span<const OwnedValue> values) const {
    std::uint64_t hash = 0;
    for (const OwnedValue& value : values) hash = mixHash(hash, value->hash());
    return hash;
  }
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

/// A closure takes one value as it takes the set of that value. Points into `value`.
inline std::span<const Value> membersOf(const Value& value) {
  return value.kind() == Value::Kind::Set ? value.asSet() : std::span(&value, 1);
}

/// Evaluates formulas on the state as it is now.
class Evaluator {
 public:
  explicit Evaluator(const World& world) : world_(world) {}

  /// Missing after an evaluation error, which error() explains. Valid until the next call, as are the answers below.
  Value evaluate(const Formula& formula, const Scope& scope) {
    begin();
    return formula.kind == Expression::Kind::Constant ? formula.constant : compute(formula, scope);
  }
  /// One step of a closure that stands in no quantifier: what its body gives for a node that is present.
  Value onwardFrom(Node node, const Formula& closure, const Scope& scope);
  /// Empty after an evaluation error, which a value that is no boolean is too.
  std::optional<bool> test(const Formula& formula, const Scope& scope) { return truth(evaluate(formula, scope)); }
  /// When a timer of the formula's length, set at `now`, is due. Empty after an evaluation error.
  std::optional<Time> dueTime(const Formula& formula, const Scope& scope, Time now);

  /// Whether the scope's event passes its listener's patterns and `where`. Empty after an evaluation error.
  std::optional<bool> passesFilters(const Scope& scope);

  /// The way that a closure went: back to its start if it got there, and otherwise to the last value that it found.
  struct Trace {
    Span closure;
    std::vector<OwnedValue> nodes;
  };
  /// Evaluates the formula, for a trace of each closure on the way.
  std::vector<Trace> trace(const Formula& formula, const Scope& scope);

  const std::string& error() const { return calculator_.error(); }
  /// Whether the error was only that a role's node lacks an attribute or a position, as a station lacks `speed`.
  bool roleLacksAttribute() const { return roleLacksAttribute_; }
  /// What of the state was read, but for the attributes, position and links of a role's node.
  std::span<const Cell> cellsRead() const { return cellsRead_; }
  const World& world() const { return world_; }

 private:
  void begin() {
    cellsRead_.clear();
    lastFound_ = {};
    lastRow_ = nullptr;
    roleLacksAttribute_ = false;
    calculator_.arena().reset();
  }
  std::optional<bool> truth(Value value) {
    if (value.kind() == Value::Kind::Boolean) return value.asBoolean();
    if (!value.isMissing()) wrongKind("true or false", value);
    return std::nullopt;
  }
  Value wrongKind(std::string_view wanted, Value found);
  Value valueOf(const Formula& formula, const Scope& scope) {
    if (formula.kind == Expression::Kind::Constant) return formula.constant;
    return formula.hoisted ? recall(formula, *formula.hoisted, scope) : compute(formula, scope);
  }
  Value recall(const Formula& formula, Formula::Hoisted hoisted, const Scope& scope);
  Value compute(const Formula& formula, const Scope& scope);
  Value variable(const Formula& formula, const Scope& scope);
  Value choose(const Formula& formula, const Scope& scope);
  Value readEvent(const Formula& formula, const Event& event);
  Value connect(const Formula& formula, const Scope& scope);
  Value checkedTotal(Value total) { return overflows(total) ? calculator_.fail("the total overflows") : total; }

  // In builders.cpp.
  void enterBody(const Formula& formula);
  Value bodyFor(Value member, const Formula& formula, const Scope& scope);
  Value withBody(const Formula& formula, const Scope& scope);
  Value select(std::span<const Value> set, const Formula& formula, const Scope& scope);
  Value sum(std::span<const Value> set, const Formula& formula, const Scope& scope);
  Value closure(Value from, const Formula& formula, const Scope& scope);
  Value stepFrom(Value id, Node node, const Formula& closure, const Scope& scope);
  std::optional<Value> includedIn(Value set, const Formula& quantifier, const Scope& scope);

  Value list(const Formula& formula, const Scope& scope);
  Value operandValue(const Formula& formula, const Scope& scope);
  Value apply(const Formula& formula, const Scope& scope);
  Value askOfCombination(const Formula& formula, const Scope& scope);

  /// A node as a formula names it: `node` is None if no node ever had that id, and `id` is missing after an error.
  struct NamedNode {
    Value id;
    Node node = Node::None;
  };
  NamedNode nodeOf(const Formula& formula, const Scope& scope);
  Value attribute(const Formula& formula, const Scope& scope);
  Value attributeOfRole(const Formula& formula, const Scope& scope) const {
    return world_.nodes.attribute(scope.assignment.nodes[formula.operands[0].index], formula.name);
  }
  Value anyAttribute(const Formula& formula, const Scope& scope);
  Value neighbours(const Formula& formula, const Scope& scope);
  Value askOfNeighbours(const Formula& formula, const Scope& scope);

  Node findNode(Value id) const {
    return id.kind() == lastFound_.id.kind() && id == lastFound_.id ? lastFound_.node : world_.nodes.find(id);
  }

  // In network_reads.cpp.
  /// Like nodeOf, for a node of which only rows or paths are read.
  NamedNode ownerOf(const Formula& formula, const Scope& scope);
  Value row(const Formula& formula, const Scope& scope);
  Value keys(const Formula& formula, const Scope& scope);
  Value presentNodes();
  Value path(const Formula& formula, const Scope& scope);
  /// Null after an error.
  const Position* positionOf(const Formula& formula, const Scope& scope);
  Value place(const Formula& formula, const Scope& scope);

  /// A closure's breadth-first search.
  struct Walk {
    static constexpr std::size_t kStart = SIZE_MAX;
    struct Stop {
      Value id;
      Node node = Node::None;
      std::size_t before = kStart;  ///< The place in `stops` of the node that led here.
    };

    std::vector<Stop> stops;           ///< The nodes for which the body is evaluated, each once.
    std::vector<Stop> reached;         ///< All that it gave.
    std::vector<std::uint64_t> marks;  ///< By node: the search in which it last was a stop.

    std::vector<OwnedValue> path() const;
  };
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
  std::deque<Walk> walks_;        ///< By depth.
  NamedNode lastFound_;           ///< Saves a closure's body from looking up its member.
  const Row* lastRow_ = nullptr;  ///< `has(a.t[k])` is mostly followed by `a.t[k].f`.
  NameId lastTable_ = NameId::None;
  std::vector<Trace>* traced_ = nullptr;
  std::vector<Cell> cellsRead_;
  bool roleLacksAttribute_ = false;
};

}  // namespace termos
