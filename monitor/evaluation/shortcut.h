#pragma once

// Most conditions only compare a few numbers of their roles, as `leader.pos - follower.pos >= 5` does. A shortcut is
// such a condition compiled to a flat program on doubles, which runs several times faster than the Evaluator walks a
// tree.
//
// It never has the last word on anything hard. At a missing attribute, a value that is no number, a result that a
// double may not hold exactly, or a construct that it does not know, it gives no answer, and the caller asks the
// Evaluator. So every error and its wording stay in one place.

#include <optional>
#include <vector>

#include "evaluation/evaluator.h"

namespace termos {

class Automaton;

class Shortcut {
 public:
  /// Of a condition in a configuration.
  explicit Shortcut(const Formula& condition);
  /// Of all the steps of a run: true if it passes without waiting for anything. It never answers false. The scenario's
  /// first `sharedVariables` are those of its configurations.
  Shortcut(Automaton& automaton, std::size_t sharedVariables);

  /// Every role is bound that the formulas name.
  std::optional<bool> answer(const Assignment& assignment, const Nodes& nodes) {
    return entry_ == kNoAnswer ? std::nullopt : run(assignment, nodes);
  }

 private:
  class Compiler;
  using Place = std::uint32_t;
  using Register = std::uint32_t;

  /// The first places of every program, where it ends.
  enum : Place { kNoAnswer, kTrue, kFalse };

  /// A value that is stored somewhere, and so may be of any kind.
  struct Stored {
    enum class Kind : std::uint8_t { Constant, Attribute, Variable, RoleId };

    Kind kind = Kind::Constant;
    std::uint32_t index = 0;  ///< The role or the variable.
    NameId name = NameId::None;
    Value constant;
  };
  /// Programs are built from their end, so they run from high places to low ones.
  struct Instruction {
    enum class Code : std::uint8_t {
      End,
      Jump,
      // These write `target`, and go on at the place below.
      Attribute,  ///< `left` is the role, and `right` the name.
      Variable,   ///< `left` is the variable.
      Distance,   ///< `left` and `right` are roles.
      Copy,
      Abs,
      Negate,
      Add,
      Subtract,
      Multiply,
      Divide,
      Min,
      Max,
      // These go on at `ifTrue` or `ifFalse`.
      Less,
      Equal,
      Same,  ///< Here and in the next two, `left` and `right` are places in `stored_`.
      Has,
      IsTrue,
    };

    Code code = Code::End;
    Register target = 0;
    Register left = 0;
    Register right = 0;
    Place ifTrue = kNoAnswer;
    Place ifFalse = kNoAnswer;
  };

  std::optional<bool> run(const Assignment& assignment, const Nodes& nodes);
  static Value read(const Stored& stored, const Assignment& assignment, const Nodes& nodes);

  std::vector<Instruction> program_{3};
  std::vector<Stored> stored_;
  std::vector<double> registers_;  ///< The constants lie in theirs from the start.
  Place entry_ = kNoAnswer;
};

/// Below this a double holds every integer, so integers and reals can share its arithmetic.
inline constexpr double kExactInDouble = 0x1p53;

}  // namespace termos
