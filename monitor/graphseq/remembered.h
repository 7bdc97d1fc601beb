#pragma once

// What the keepers of a condition's answers, Answers and Loops, have in common.

#include <absl/container/inlined_vector.h>

#include <optional>
#include <vector>

#include "evaluation/evaluator.h"
#include "plan/atoms.h"

namespace termos {

/// The number of the node in each role that an atom names, and then the value of each variable.
using Question = absl::InlinedVector<OwnedValue, 2>;

/// An answer that the instant dropped.
struct Outdated {
  Question question;
  bool held = false;
};

/// Moves nodes and values between an assignment and one atom's questions.
class QuestionForm {
 public:
  explicit QuestionForm(const Atom& atom);

  void write(const Assignment& assignment, Question& question) const;
  void read(const Question& question, Assignment& assignment) const;
  std::size_t placeOf(Role role) const { return std::popcount(roles_ & firstRoles(role)); }

 private:
  RoleSet roles_;
  std::vector<Variable> variables_;
};

/// A question may never come again, and yet read nothing that changes. So all are dropped whenever their number has
/// doubled, and the searches bring back those that matter.
class Purges {
 public:
  /// Once in each instant, with how much is kept.
  bool isDue(std::size_t kept);

 private:
  std::optional<std::size_t> keptAfterLast_;
};

}  // namespace termos
