#include "automata/awaits.h"

#include <algorithm>

namespace termos {
namespace {

/// The members for which `reading operation level` is true.
template <typename Members>
auto passedBy(Members& members, Operation operation, Value reading) {
  const auto [equal, above] = members.equal_range(reading);
  switch (operation) {
    case Operation::Greater:
      return std::pair(members.begin(), equal);
    case Operation::GreaterOrEqual:
      return std::pair(members.begin(), above);
    case Operation::Less:
      return std::pair(above, members.end());
    case Operation::LessOrEqual:
      return std::pair(equal, members.end());
    default:
      return std::pair(equal, above);
  }
}

/// Whether `reading operation level` is false, and no error.
bool fallsShort(Value reading, Operation operation, Value level) {
  return !reading.isMissing() && !level.isMissing() &&
         Calculator().apply(operation, reading, level) == Value::boolean(false);
}

}  // namespace

Awaits::Site& Awaits::siteOf(Subject& subject, const Step& step, const Gate* gate) {
  for (const std::unique_ptr<Site>& site : sites_) {
    if (&site->step == &step && site->gate == gate) return *site;
  }
  ChangeWatch watch(gate != nullptr ? gate->reads : step.reads, subject.evaluator.world());
  return *sites_.emplace_back(std::make_unique<Site>(Site{subject, step, gate, std::move(watch)}));
}

Awaits::Inputs Awaits::inputsOf(const Run& run, const Site& site) {
  Inputs inputs;
  const auto addNumber = [&](std::size_t number) {
    inputs.emplace_back(Value::integer(static_cast<std::int64_t>(number)));
  };
  for (const Role role : rolesIn(site.reads().roles)) addNumber(indexOf(run.match->assignment.nodes[role]));
  if (site.gate != nullptr) return inputs;
  for (const Formula& input : site.step.inputs) {
    // 7 and 7.0 are equal but overflow at different sizes, so the kinds are part of the key.
    const Value value = *inputs.emplace_back(site.subject.evaluator.evaluate(input, run.scope()));
    addNumber(indexOf(value.kind()));
    if (value.kind() != Value::Kind::Set) continue;
    for (const Value& member : value.asSet()) addNumber(indexOf(member.kind()));
  }
  return inputs;
}

void Awaits::add(Run& run, const Step& step) {
  if (!step.reads.state()) return;  // Nothing that it reads can change, so it stays false.
  Evaluator& evaluator = run.subject->evaluator;
  const Gate* gate = nullptr;
  OwnedValue level;
  if (step.gate) {
    OwnedValue own(evaluator.evaluate(step.gate->level, run.scope()));
    if (fallsShort(evaluator.evaluate(step.gate->state, run.scope()), step.gate->operation, *own)) {
      gate = &*step.gate;
      level = std::move(own);
    }
  }

  Site& site = siteOf(*run.subject, step, gate);
  Inputs inputs = inputsOf(run, site);
  std::unique_ptr<Group>& group = site.groups[inputs];
  const bool isNew = !group;
  if (isNew) group = std::make_unique<Group>(Group{&site, ++groupsMade_, std::move(inputs)});
  places_[&run].emplace_back(group.get(), group->members.emplace_hint(group->members.end(), std::move(level), &run));
  run.awaits = true;
  if (!isNew) return;
  groups_[group->number] = group.get();
  lookAt(*group);
}

void Awaits::remove(Run& run) {
  run.awaits = false;
  const auto places = places_.extract(&run);
  for (const auto& [group, place] : places.mapped()) {
    group->members.erase(place);
    if (!group->members.empty()) continue;
    groups_.erase(group->number);
    group->site->groups.erase(group->site->groups.find(group->inputs));
  }
}

Value Awaits::lookAt(Group& group) {
  Site& site = *group.site;
  const Run& example = *group.members.begin()->second;
  const Value value = site.subject.evaluator.evaluate(site.formula(), example.scope());
  const auto isLive = [&](std::uint64_t number) { return groups_.contains(number); };
  for (const Role role : rolesIn(site.reads().stateOf | site.reads().linksOf)) {
    site.watch.note(cell::ofNode(example.match->assignment.nodes[role]), group.number, isLive);
  }
  site.watch.note(site.subject.evaluator.cellsRead(), group.number, isLive);
  return value;
}

void Awaits::collect(Group& group, std::vector<Run*>& runs) {
  const Value value = lookAt(group);
  const Gate* gate = group.site->gate;
  if (gate == nullptr && value == Value::boolean(false)) return;
  auto due = std::pair(group.members.begin(), group.members.end());
  // A reading that cannot be compared is an error, which each run must meet for itself.
  if (gate != nullptr && !value.isMissing() &&
      !Calculator().apply(gate->operation, value, *due.first->first).isMissing()) {
    due = passedBy(group.members, gate->operation, value);
  }
  for (auto member = due.first; member != due.second; ++member) runs.push_back(member->second);
}

void Awaits::findDue(std::vector<Run*>& runs) {
  runs.clear();
  for (const std::unique_ptr<Site>& site : sites_) {
    site->watch.refresh();
    for (const std::uint64_t number : site->watch.readers()) {
      site->subject.attend();
      if (const auto group = groups_.find(number); group != groups_.end()) collect(*group->second, runs);
    }
  }
  std::ranges::sort(runs, {}, &Run::serial);
  runs.erase(std::unique(runs.begin(), runs.end()), runs.end());
}

}  // namespace termos
