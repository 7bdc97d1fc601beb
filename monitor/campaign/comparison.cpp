#include "campaign/comparison.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.h"
#include "io/text.h"

namespace termos::campaign {
namespace {

/// The runs that share all their other values.
struct Siblings {
  Values others;
  std::vector<const RunRow*> runs;
};

bool showsItKept(Mark mark) { return mark == Mark::Pass || mark == Mark::Unseen; }

std::string nameOfOthers(const Plan& plan, const Values& others) {
  Words parts;
  for (const std::string& name : plan.parameters) {
    if (others.contains(name)) parts.push_back(name + "=" + others.at(name));
  }
  return fmt::to_string(fmt::join(parts, ","));
}

/// A run without verdicts, such as one that is still to be made, differs from none.
bool resultsDiffer(const std::vector<const RunRow*>& runs, const PlannedScenario& scenario) {
  std::set<std::string> cells;
  for (const RunRow* row : runs) {
    if (row != nullptr && row->mark(scenario) != Mark::None) cells.insert(row->cell(scenario));
  }
  return cells.size() > 1;
}

void countChanges(const std::vector<const RunRow*>& runs, std::size_t scenario, std::vector<ValueGroup>& groups) {
  for (std::size_t value = 1; value < runs.size() && runs.front() != nullptr; ++value) {
    if (runs[value] == nullptr) continue;
    ValueTotal& own = groups[value].scenarios[scenario];
    const Mark before = runs.front()->mark(own.total.scenario);
    const Mark after = runs[value]->mark(own.total.scenario);
    if (before == Mark::Fail && showsItKept(after)) {
      ++(runs[value]->counts(own.total.scenario).pending > 0 ? own.leftPending : own.mended);
    }
    own.newlyViolated += showsItKept(before) && after == Mark::Fail ? 1 : 0;
  }
}

ValueGroup groupOf(const Plan& plan, const std::string& value, const std::vector<const RunRow*>& runs) {
  ValueGroup group{value, runs.size()};
  for (const RunRow* row : runs) ++group.states[static_cast<std::size_t>(row->result.state)];
  for (const PlannedScenario& scenario : plan.scenarios) {
    ValueTotal own{{scenario}};
    for (const RunRow* row : runs) own.total.add(*row);
    group.scenarios.push_back(std::move(own));
  }
  return group;
}

}  // namespace

std::string ValueTotal::change() const {
  Words parts;
  if (mended > 0) parts.push_back(withCommas(mended) + " mended");
  if (leftPending > 0) parts.push_back(withCommas(leftPending) + " left pending");
  if (newlyViolated > 0) parts.push_back(withCommas(newlyViolated) + " newly violated");
  return fmt::to_string(fmt::join(parts, ", "));
}

Words comparableParameters(const Plan& plan) {
  Words names;
  for (const std::string& name : plan.parameters) {
    const auto differs = [&](const PlannedRun& run) { return run.values.at(name) != plan.runs[0].values.at(name); };
    if (name != kSeed && std::ranges::any_of(plan.runs, differs)) names.push_back(name);
  }
  return names;
}

void checkComparable(const Plan& plan, const std::string& parameter) {
  if (std::ranges::count(plan.parameters, parameter) > 0) return;
  throw Error(fmt::format("--by {}: the campaign has no such parameter; it has {}", parameter,
                          fmt::join(plan.parameters, ", ")));
}

Comparison compare(const Results& results, const std::string& parameter) {
  const Plan& plan = results.campaign.plan;
  std::map<std::string, std::size_t> placeOfValue;
  std::vector<std::vector<const RunRow*>> byValue;
  for (const RunRow& row : results.runs) {
    const auto [entry, isNew] = placeOfValue.emplace(row.run.values.at(parameter), byValue.size());
    if (isNew) byValue.emplace_back();
    byValue[entry->second].push_back(&row);
  }
  std::map<Values, std::size_t> placeOfOthers;
  std::vector<Siblings> families;
  for (const RunRow& row : results.runs) {
    Values others = row.run.values;
    others.erase(parameter);
    const auto [entry, isNew] = placeOfOthers.emplace(others, families.size());
    if (isNew) families.push_back({std::move(others), std::vector<const RunRow*>(byValue.size())});
    families[entry->second].runs[placeOfValue.at(row.run.values.at(parameter))] = &row;
  }

  Comparison comparison{parameter};
  for (const auto& runs : byValue) comparison.groups.push_back(groupOf(plan, runs[0]->run.values.at(parameter), runs));
  for (std::size_t scenario = 0; scenario < plan.scenarios.size(); ++scenario) {
    for (const Siblings& family : families) {
      if (!resultsDiffer(family.runs, plan.scenarios[scenario])) continue;
      countChanges(family.runs, scenario, comparison.groups);
      comparison.differences.push_back({scenario, family.others, nameOfOthers(plan, family.others), family.runs});
    }
  }
  return comparison;
}

}  // namespace termos::campaign
