#include "graphseq/remembered.h"

#include <algorithm>

namespace termos {

QuestionForm::QuestionForm(const Atom& atom) : roles_(atom.reads.roles), variables_(atom.reads.variables) {
  std::ranges::sort(variables_);
  variables_.erase(std::unique(variables_.begin(), variables_.end()), variables_.end());
}

void QuestionForm::write(const Assignment& assignment, Question& question) const {
  question.resize(std::popcount(roles_) + variables_.size());
  OwnedValue* part = question.data();
  for (const Role role : rolesIn(roles_)) {
    (part++)->assign(Value::integer(static_cast<std::int64_t>(indexOf(assignment.nodes[role]))));
  }
  for (const Variable variable : variables_) *part++ = assignment.values[variable];
}

void QuestionForm::read(const Question& question, Assignment& assignment) const {
  const OwnedValue* part = question.data();
  for (const Role role : rolesIn(roles_)) assignment.nodes[role] = static_cast<Node>((*part++)->asInteger());
  for (const Variable variable : variables_) assignment.values[variable] = *part++;
}

bool Purges::isDue(std::size_t kept) {
  constexpr std::size_t kWorthAPurge = 16'384;
  const std::size_t before = keptAfterLast_.value_or(kept);
  const bool due = kept > 2 * before + kWorthAPurge;
  keptAfterLast_ = due ? std::nullopt : std::optional(before);
  return due;
}

}  // namespace termos
