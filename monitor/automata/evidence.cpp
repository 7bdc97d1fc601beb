#include "automata/evidence.h"

#include <algorithm>

namespace termos {
namespace {

constexpr std::size_t kMostParts = 24;

/// Whether it names the member of a quantifier or builder that stands around it.
bool needsMember(const Formula& formula, std::uint32_t inside = UINT32_MAX) {
  if (formula.kind == Expression::Kind::Member) return formula.index < inside;
  if (formula.hasBody()) inside = std::min(inside, formula.index);
  return std::ranges::any_of(formula.operands, [&](const Formula& operand) { return needsMember(operand, inside); });
}

bool hasPart(const Formula& formula, const auto& test) {
  return test(formula) ||
         std::ranges::any_of(formula.operands, [&](const Formula& operand) { return hasPart(operand, test); });
}

/// A quantifier or builder inside another cannot be evaluated on its own.
bool standsAlone(const Formula& formula) {
  const auto isNested = [&](const Formula& part) { return part.hasBody() && part.index > 0; };
  const auto isOutermost = [&](const Formula& part) { return part.hasBody() && part.index == 0; };
  return !needsMember(formula) && (hasPart(formula, isOutermost) || !hasPart(formula, isNested));
}

bool readsState(const Formula& formula) {
  Reads reads;
  reads.add(formula);
  return reads.state();
}

}  // namespace

void Evidence::add(const Formula& formula, std::vector<NamedValue>& parts) {
  const bool obvious = formula.kind == Expression::Kind::Constant || formula.kind == Expression::Kind::RoleId;
  if (obvious || parts.size() >= kMostParts || !standsAlone(formula)) return;
  std::string text = quote(scenario_, formula.call.value_or(formula.span));
  if (text.empty() || std::ranges::count(parts, text, &NamedValue::name) > 0) return;
  // A part that `and` or `or` never reached may have no value.
  const Value value = evaluator_.evaluate(formula, scope_);
  if (!value.isMissing()) parts.push_back({std::move(text), OwnedValue(value)});
}

void Evidence::addOperands(const Formula& formula, std::vector<NamedValue>& parts) {
  // The text of a define's body speaks of its parameters, which mean nothing here.
  if (formula.call || formula.kind == Expression::Kind::Attribute || formula.kind == Expression::Kind::HasAttribute)
    return;
  for (const Formula& operand : formula.operands) {
    add(operand, parts);
    addOperands(operand, parts);
  }
}

void Evidence::ofCheck(const Formula& check) {
  addOperands(check, witness_.parts);
  addPaths(check);
}

void Evidence::addReads(const Formula& formula) {
  using Kind = Expression::Kind;
  const bool joinsParts = formula.kind == Kind::Apply || (formula.kind >= Kind::If && formula.kind <= Kind::Implies);
  if (joinsParts && !formula.call) {
    for (const Formula& operand : formula.operands) addReads(operand);
    return;
  }
  const bool isYesOrNo = formula.kind == Kind::HasAttribute || formula.kind == Kind::HasRow ||
                         formula.kind == Kind::HasRowField || formula.kind == Kind::Inside;
  if (!isYesOrNo && readsState(formula)) add(formula, witness_.state);
}

void Evidence::addPlace(Role role) {
  const Nodes& nodes = evaluator_.world().nodes;
  const Node node = scope_.assignment.nodes[role];
  if (!nodes.hasPosition(node)) return;
  for (const auto& [axis, metres] :
       {std::pair(".x", nodes.position(node).x), std::pair(".y", nodes.position(node).y)}) {
    const std::string text = scenario_.roles[role] + axis;
    if (std::ranges::count(witness_.state, text, &NamedValue::name) == 0) {
      witness_.state.push_back({text, OwnedValue(Value::real(metres))});
    }
  }
}

void Evidence::addPaths(const Formula& formula) {
  constexpr std::size_t kMostPaths = 4;
  if (!hasPart(formula, [](const Formula& part) { return part.kind == Expression::Kind::Closure; })) return;
  std::vector<Evaluator::Trace> traces = evaluator_.trace(formula, scope_);
  // A quantifier may follow hundreds of paths, and the loops among them say the most.
  std::ranges::stable_partition(traces, [](const Evaluator::Trace& trace) {
    return trace.nodes.size() > 1 && trace.nodes.front() == trace.nodes.back();
  });
  for (Evaluator::Trace& trace : traces) {
    const bool known = std::ranges::count(witness_.paths, trace.nodes, &Witness::Path::nodes) > 0;
    if (known || trace.nodes.empty() || witness_.paths.size() >= kMostPaths) continue;
    witness_.paths.push_back({quote(scenario_, trace.closure), std::move(trace.nodes)});
  }
}

void Evidence::ofConfiguration(const SequencePlan& sequence, std::size_t stage) {
  const Nodes& nodes = evaluator_.world().nodes;
  for (const Atom* atom : sequence.stages[stage].atoms) {
    if (atom->formula.kind == Expression::Kind::Constant) continue;
    // The attribute in a pattern has no text of its own.
    const Formula* first = atom->formula.operands.empty() ? nullptr : &atom->formula.operands.front();
    if (first != nullptr && first->kind == Expression::Kind::Attribute && first->span.end == 0) {
      const Role role = first->operands.front().index;
      const Value value = nodes.attribute(scope_.assignment.nodes[role], first->name);
      const std::string name(Names::plain(evaluator_.world().symbols.name(first->name)));
      if (!value.isMissing() && !overflows(value))
        witness_.state.push_back({scenario_.roles[role] + '.' + name, OwnedValue(value)});
    }
    addReads(atom->formula);
    addPaths(atom->formula);
  }
  for (Role role = 0; role < sequence.roleCount; ++role) addPlace(role);
}

}  // namespace termos
