#include "graphseq/answers.h"

namespace termos {

Answers::Answers(const Atom& atom, const World& world)
    : atom_(atom), form_(atom), shared_(atom, world), watch_(atom.reads, world) {
  if (Loops::areAskedBy(atom)) loops_.emplace(atom, form_, world);
}

void Answers::drop(Answer& answer) {
  index_.erase(&answer);
  outdated_.push_back({std::move(answer.question), answer.holds == true});
  answer.question.clear();
  ++generations_[answer.number];
  pool_.giveBack(answer);
}

void Answers::refresh(Evaluator& evaluator) {
  outdated_.clear();
  if (loops_) {
    loops_->refresh(evaluator, outdated_);
    if (loops_->gaveUp()) loops_.reset();
  }
  watch_.refresh();
  const bool partChanged = shared_.refresh(evaluator);
  if (purges_.isDue(index_.size()) || partChanged) {
    for (Answer& answer : pool_.all()) {
      if (generations_[answer.number] % 2 == 1) drop(answer);
    }
  }
  for (const ChangeWatch::Reader reader : watch_.readers()) {
    if (isLive(reader)) drop(pool_.all()[reader >> 32]);
  }
}

std::optional<bool> Answers::test(const Assignment& assignment, Evaluator& evaluator) {
  if (const std::optional<bool> holds = loops_ ? loops_->test(assignment, evaluator) : std::nullopt) return holds;
  form_.write(assignment, asked_);
  const std::uint64_t hash = ValuesHash()(asked_);
  if (const auto known = index_.find(Asked{asked_, hash}); known != index_.end()) return (*known)->holds;

  Answer& answer = pool_.take();
  if (pool_.inUse() > generations_.size()) {
    answer.number = static_cast<std::uint32_t>(generations_.size());
    generations_.push_back(0);
  }
  ++generations_[answer.number];
  answer.question = asked_;
  answer.hash = hash;
  index_.insert(&answer);
  answer.holds = evaluator.test(shared_.formula(evaluator), {assignment});
  if (!answer.holds && evaluator.roleLacksAttribute()) answer.holds = false;

  const auto live = [this](ChangeWatch::Reader reader) { return isLive(reader); };
  for (const Role role : rolesIn(atom_.reads.stateOf | atom_.reads.linksOf)) {
    watch_.note(cell::ofNode(assignment.nodes[role]), readerOf(answer.number), live);
  }
  watch_.note(evaluator.cellsRead(), readerOf(answer.number), live);
  return answer.holds;
}

}  // namespace termos
