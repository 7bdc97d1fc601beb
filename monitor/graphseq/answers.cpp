#include "graphseq/answers.h"

#include <algorithm>

namespace termos {

Answers::Answers(const Atom& atom, const World& world)
    : atom_(atom), variables_(atom.reads.variables), watch_(atom.reads, world) {
  std::ranges::sort(variables_);
  variables_.erase(std::unique(variables_.begin(), variables_.end()), variables_.end());
}

void Answers::drop(Answer& answer) {
  index_.erase(&answer);
  outdated_.push_back({std::move(answer.question), answer.holds == true});
  answer.question.clear();
  ++generations_[answer.number];
  pool_.giveBack(answer);
}

void Answers::refresh() {
  outdated_.clear();
  watch_.refresh();
  // A question may never come again, and yet read nothing that changes. So all are dropped whenever their number has
  // doubled, and the searches bring back those that matter.
  constexpr std::size_t kWorthAPurge = 16'384;
  if (!countAfterPurge_) countAfterPurge_ = index_.size();
  if (index_.size() > 2 * *countAfterPurge_ + kWorthAPurge) {
    for (Answer& answer : pool_.all()) {
      if (generations_[answer.number] % 2 == 1) drop(answer);
    }
    countAfterPurge_.reset();
  }
  for (const ChangeWatch::Reader reader : watch_.readers()) {
    if (isLive(reader)) drop(pool_.all()[reader >> 32]);
  }
}

void Answers::assign(const Question& question, Assignment& assignment) const {
  const OwnedValue* part = question.data();
  for (const Role role : rolesIn(atom_.reads.roles)) assignment.nodes[role] = static_cast<Node>((*part++)->asInteger());
  for (const Variable variable : variables_) assignment.values[variable] = *part++;
}

std::optional<bool> Answers::test(const Assignment& assignment, Evaluator& evaluator) {
  asked_.clear();
  for (const Role role : rolesIn(atom_.reads.roles)) {
    asked_.push_back(Value::integer(static_cast<std::int64_t>(indexOf(assignment.nodes[role]))));
  }
  for (const Variable variable : variables_) asked_.push_back(*assignment.values[variable]);
  std::uint64_t hash = 0;
  for (const Value& part : asked_) hash = mixHash(hash, part.hash());
  if (const auto known = index_.find(Asked{asked_, hash}); known != index_.end()) return (*known)->holds;

  Answer& answer = pool_.take();
  if (pool_.inUse() > generations_.size()) {
    answer.number = static_cast<std::uint32_t>(generations_.size());
    generations_.push_back(0);
  }
  ++generations_[answer.number];
  for (const Value& part : asked_) answer.question.emplace_back(part);
  answer.hash = hash;
  index_.insert(&answer);
  answer.holds = evaluator.test(atom_.formula, {assignment});
  if (!answer.holds && evaluator.roleLacksAttribute()) answer.holds = false;

  const auto live = [this](ChangeWatch::Reader reader) { return isLive(reader); };
  for (const Role role : rolesIn(atom_.reads.stateOf | atom_.reads.linksOf)) {
    watch_.note(cell::ofNode(assignment.nodes[role]), readerOf(answer.number), live);
  }
  watch_.note(evaluator.cellsRead(), readerOf(answer.number), live);
  return answer.holds;
}

}  // namespace termos
