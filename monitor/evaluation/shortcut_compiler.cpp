// Each function is given the places at which the program goes on, adds the instructions that lead there, and gives the
// place at which they begin. What it cannot compile begins at kNoAnswer.

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cmath>

#include "evaluation/shortcut.h"
#include "plan/automaton.h"

namespace termos {

class Shortcut::Compiler {
 public:
  Compiler(Shortcut& shortcut, std::size_t sharedVariables) : shortcut_(shortcut), sharedVariables_(sharedVariables) {}

  Place test(const Formula& formula, Place ifTrue, Place ifFalse) {
    const std::vector<Formula>& parts = formula.operands;
    switch (formula.kind) {
      case Kind::And:
        return test(parts[0], test(parts[1], ifTrue, ifFalse), ifFalse);
      case Kind::Or:
        return test(parts[0], ifTrue, test(parts[1], ifTrue, ifFalse));
      case Kind::Implies:
        return test(parts[0], test(parts[1], ifTrue, ifFalse), ifTrue);
      case Kind::If: {
        const Place otherwise = test(parts[2], ifTrue, ifFalse);
        return test(parts[0], test(parts[1], ifTrue, ifFalse), otherwise);
      }
      case Kind::Apply:
        return testOperation(formula, ifTrue, ifFalse);
      case Kind::HasAttribute:
        return isOfRole(formula) ? branch(Code::Has, store(formula), 0, ifTrue, ifFalse) : kNoAnswer;
      default:
        if (formula.kind == Kind::Constant && formula.constant == Value::boolean(true)) return ifTrue;
        return isStored(formula) ? branch(Code::IsTrue, store(formula), 0, ifTrue, ifFalse) : kNoAnswer;
    }
  }

  /// The steps that a run takes from this state on, in the Stepper's order.
  Place steps(Automaton& automaton, const AutomatonState& state) {
    constexpr std::size_t kMostStates = 256;
    if (const auto known = places_.find(&state); known != places_.end()) return known->second;
    if (state.immediate.empty() || ++statesBegun_ > kMostStates) return kNoAnswer;
    const Place place = stepsFrom(automaton, state, *state.immediate.front());
    return places_[&state] = place;
  }

 private:
  using Kind = Expression::Kind;
  using Code = Instruction::Code;

  Place stepsFrom(Automaton& automaton, const AutomatonState& state, const Step& step) {
    const auto after = [&](std::size_t operand) {
      return steps(automaton, automaton.next(state, step, static_cast<std::uint32_t>(operand)));
    };
    switch (step.kind) {
      case Step::Kind::Check:
        return test(step.formulas.front(), after(0), kNoAnswer);
      case Step::Kind::Let:
        return compute(step.formulas.front(), registerOfOwn(step.statement->index), after(0));
      case Step::Kind::Choose: {
        Place place = after(step.formulas.size());
        for (std::size_t i = step.formulas.size(); i-- > 0;) place = test(step.formulas[i], after(i), place);
        return place;
      }
      case Step::Kind::Enter:
      case Step::Kind::EnterAssert:
      case Step::Kind::Exit:
        return after(0);
      case Step::Kind::Accept:
        return kTrue;
      default:
        return kNoAnswer;
    }
  }

  Place testOperation(const Formula& formula, Place ifTrue, Place ifFalse) {
    const Formula& left = formula.operands.front();
    const Formula& right = formula.operands.back();
    switch (formula.operation) {
      case Operation::Not:
        return test(left, ifFalse, ifTrue);  // NOLINT(readability-suspicious-call-argument)
      case Operation::NotEqual:
        std::swap(ifTrue, ifFalse);
        [[fallthrough]];
      case Operation::Equal:
        if (isStored(left) && isStored(right)) return branch(Code::Same, store(left), store(right), ifTrue, ifFalse);
        return withNumbers({.code = Code::Equal, .ifTrue = ifTrue, .ifFalse = ifFalse}, {&left, &right});
      case Operation::Less:
        return withNumbers({.code = Code::Less, .ifTrue = ifTrue, .ifFalse = ifFalse}, {&left, &right});
      case Operation::Greater:
        return withNumbers({.code = Code::Less, .ifTrue = ifTrue, .ifFalse = ifFalse}, {&right, &left});
      case Operation::LessOrEqual:
        return withNumbers({.code = Code::Less, .ifTrue = ifFalse, .ifFalse = ifTrue}, {&right, &left});
      case Operation::GreaterOrEqual:
        return withNumbers({.code = Code::Less, .ifTrue = ifFalse, .ifFalse = ifTrue}, {&left, &right});
      default:
        return kNoAnswer;
    }
  }

  /// Leaves the formula's number in `target`.
  Place compute(const Formula& formula, Register target, Place next) {
    const std::vector<Formula>& parts = formula.operands;
    if (next == kNoAnswer) return kNoAnswer;
    if (formula.kind == Kind::If) {
      const Place otherwise = compute(parts[2], target, next);
      return test(parts[0], compute(parts[1], target, next), otherwise);
    }
    if (next + 1 != shortcut_.program_.size()) add({.code = Code::Jump, .ifTrue = next});
    if (isPlainConstant(formula) || isOwnVariable(formula)) return withNumbers({Code::Copy, target}, {&formula});
    if (formula.kind == Kind::Variable) return add({Code::Variable, target, formula.index});
    if (formula.kind == Kind::Attribute && isOfRole(formula)) {
      return add({Code::Attribute, target, parts[0].index, static_cast<Register>(formula.name)});
    }
    if (formula.kind == Kind::Distance && parts[0].kind == Kind::RoleId && parts[1].kind == Kind::RoleId) {
      return add({Code::Distance, target, parts[0].index, parts[1].index});
    }
    const std::optional<Code> code = formula.kind == Kind::Apply ? arithmeticOf(formula.operation) : std::nullopt;
    if (!code) return kNoAnswer;
    return withNumbers({*code, target}, {&parts.front(), parts.size() > 1 ? &parts.back() : nullptr});
  }

  static std::optional<Code> arithmeticOf(Operation operation) {
    constexpr std::array<std::pair<Operation, Code>, 8> kCodes{{{Operation::Abs, Code::Abs},
                                                                {Operation::Negate, Code::Negate},
                                                                {Operation::Add, Code::Add},
                                                                {Operation::Subtract, Code::Subtract},
                                                                {Operation::Multiply, Code::Multiply},
                                                                {Operation::Divide, Code::Divide},
                                                                {Operation::Min, Code::Min},
                                                                {Operation::Max, Code::Max}}};
    for (const auto& [known, code] : kCodes) {
      if (known == operation) return code;
    }
    return std::nullopt;
  }

  /// The instruction, after those that compute its one or two operands.
  Place withNumbers(Instruction instruction, std::array<const Formula*, 2> operands) {
    const std::array registers{registerFor(*operands[0]), operands[1] != nullptr ? registerFor(*operands[1]) : 0};
    instruction.left = registers[0];
    instruction.right = registers[1];
    Place place = add(instruction);
    for (std::size_t i = operands.size(); i-- > 0;) {
      const bool isAtHand = operands[i] == nullptr || isPlainConstant(*operands[i]) || isOwnVariable(*operands[i]);
      if (!isAtHand) place = compute(*operands[i], registers[i], place);
    }
    return place;
  }

  Register registerFor(const Formula& formula) {
    if (isOwnVariable(formula)) return registerOfOwn(formula.index);
    return addRegister(isPlainConstant(formula) ? formula.constant.asReal() : 0);
  }
  /// The language's checks see to it that a `let` has written it on every way to where it is read.
  Register registerOfOwn(Variable variable) {
    const auto [entry, isNew] = ownRegisters_.try_emplace(variable);
    if (isNew) entry->second = addRegister(0);
    return entry->second;
  }
  Register addRegister(double number) {
    shortcut_.registers_.push_back(number);
    return static_cast<Register>(shortcut_.registers_.size() - 1);
  }

  static bool isPlainConstant(const Formula& formula) {
    const Value value = formula.constant;
    return formula.kind == Kind::Constant && value.isNumber() && std::abs(value.asReal()) < kExactInDouble;
  }
  /// A total is left out, since reading one may be an error.
  static bool isOfRole(const Formula& attribute) {
    return attribute.operands[0].kind == Kind::RoleId && !attribute.total;
  }
  bool isOwnVariable(const Formula& formula) const {
    return formula.kind == Kind::Variable && formula.index >= sharedVariables_;
  }
  bool isStored(const Formula& formula) const {
    if (formula.kind == Kind::Attribute) return isOfRole(formula);
    if (formula.kind == Kind::Variable) return !isOwnVariable(formula);
    return formula.kind == Kind::Constant || formula.kind == Kind::RoleId;
  }
  std::uint32_t store(const Formula& formula) {
    Stored& stored = shortcut_.stored_.emplace_back(Stored{.index = formula.index, .constant = formula.constant});
    if (formula.kind == Kind::Variable) {
      stored.kind = Stored::Kind::Variable;
    } else if (formula.kind == Kind::RoleId) {
      stored.kind = Stored::Kind::RoleId;
    } else if (formula.kind != Kind::Constant) {
      stored = {Stored::Kind::Attribute, formula.operands[0].index, formula.name};
    }
    return static_cast<std::uint32_t>(shortcut_.stored_.size() - 1);
  }

  Place branch(Code code, std::uint32_t left, std::uint32_t right, Place ifTrue, Place ifFalse) {
    return add({.code = code, .left = left, .right = right, .ifTrue = ifTrue, .ifFalse = ifFalse});
  }
  Place add(const Instruction& instruction) {
    shortcut_.program_.push_back(instruction);
    return static_cast<Place>(shortcut_.program_.size() - 1);
  }

  Shortcut& shortcut_;
  std::size_t sharedVariables_;
  absl::flat_hash_map<Variable, Register> ownRegisters_;
  absl::flat_hash_map<const AutomatonState*, Place> places_;
  std::size_t statesBegun_ = 0;
};

Shortcut::Shortcut(const Formula& condition) : entry_(Compiler(*this, SIZE_MAX).test(condition, kTrue, kFalse)) {}

Shortcut::Shortcut(Automaton& automaton, std::size_t sharedVariables)
    : entry_(Compiler(*this, sharedVariables).steps(automaton, automaton.start())) {}

}  // namespace termos
