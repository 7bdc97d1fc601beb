#include "evaluation/shortcut.h"

#include <algorithm>
#include <cmath>

namespace termos {
namespace {

double numberIn(Value value) { return value.isNumber() ? value.asReal() : HUGE_VAL; }

}  // namespace

inline Value Shortcut::read(const Stored& stored, const Assignment& assignment, const Nodes& nodes) {
  switch (stored.kind) {
    case Stored::Kind::Attribute:
      return nodes.attribute(assignment.nodes[stored.index], stored.name);
    case Stored::Kind::Variable:
      return *assignment.values[stored.index];
    case Stored::Kind::RoleId:
      return nodes.idValue(assignment.nodes[stored.index]);
    case Stored::Kind::Constant:
      break;
  }
  return stored.constant;
}

std::optional<bool> Shortcut::run(const Assignment& assignment, const Nodes& nodes) {
  using Code = Instruction::Code;
  double* const registers = registers_.data();
  const Instruction* const first = program_.data();
  const auto stored = [&](std::uint32_t place) { return read(stored_[place], assignment, nodes); };
  const auto position = [&](Role role) -> const Position& { return nodes.position(assignment.nodes[role]); };
  for (const Instruction* at = first + entry_;;) {
    const auto branch = [&](bool holds) { at = first + (holds ? at->ifTrue : at->ifFalse); };
    double result = 0;
    switch (at->code) {
      case Code::End:
        return at == first + kNoAnswer ? std::nullopt : std::optional(at == first + kTrue);
      case Code::Jump:
        branch(true);
        continue;
      case Code::Less:
        branch(registers[at->left] < registers[at->right]);
        continue;
      case Code::Equal:
        branch(registers[at->left] == registers[at->right]);
        continue;
      case Code::Same: {
        const Value left = stored(at->left);
        const Value right = stored(at->right);
        if (left.isMissing() || right.isMissing()) return std::nullopt;
        branch(left == right);
        continue;
      }
      case Code::Has:
        branch(!stored(at->left).isMissing());
        continue;
      case Code::IsTrue: {
        const Value value = stored(at->left);
        if (value.kind() != Value::Kind::Boolean) return std::nullopt;
        branch(value.asBoolean());
        continue;
      }
      case Code::Attribute:
        result = numberIn(nodes.attribute(assignment.nodes[at->left], static_cast<NameId>(at->right)));
        break;
      case Code::Variable:
        result = numberIn(*assignment.values[at->left]);
        break;
      case Code::Distance:
        result = std::sqrt(squaredDistance(position(at->left), position(at->right)));
        break;
      case Code::Copy:
        result = registers[at->left];
        break;
      case Code::Abs:
        result = std::abs(registers[at->left]);
        break;
      case Code::Negate:
        result = -registers[at->left];
        break;
      case Code::Add:
        result = registers[at->left] + registers[at->right];
        break;
      case Code::Subtract:
        result = registers[at->left] - registers[at->right];
        break;
      case Code::Multiply:
        result = registers[at->left] * registers[at->right];
        break;
      case Code::Divide:
        result = registers[at->left] / registers[at->right];
        break;
      case Code::Min:
        result = std::min(registers[at->left], registers[at->right]);
        break;
      case Code::Max:
        result = std::max(registers[at->left], registers[at->right]);
        break;
    }
    // A division by zero and a node with no position end here too, since they give an infinity or a NaN.
    if (!(std::abs(result) < kExactInDouble)) return std::nullopt;
    registers[at->target] = result;
    --at;
  }
}

}  // namespace termos
