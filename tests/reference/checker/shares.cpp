#include "checker/shares.h"

#include <algorithm>

#include "checker/arithmetic.h"

namespace termos::reference {

std::string groupName(const std::vector<Value>& values) {
  std::string name;
  for (const Value& value : values) name += (name.empty() ? "" : ",") + canonical(value);
  return name;
}

std::map<std::string, Share> sharesOf(const Checked& checked, bool pendingFails) {
  std::map<std::string, Share> shares;
  for (const Verdict& verdict : checked.verdicts) {
    const bool fails = verdict.outcome == "fail" || (pendingFails && verdict.outcome == "pending");
    if (!checked.tolerated || (!fails && verdict.outcome != "pass") || (fails && !verdict.waivers.empty())) continue;
    std::vector<Value> group;
    for (const syntax::Expression& each : checked.scenario->tolerance->per) {
      group.push_back(evaluate(each, {nullptr, &checked.matches[verdict.match].cast, nullptr, verdict.variables}));
    }
    Share& share = shares[groupName(group)];
    ++(fails ? share.fail : share.pass);
  }
  return shares;
}

bool isViolated(const Checked& checked) {
  const auto violates = [](const Verdict& verdict) { return verdict.outcome == "fail" && verdict.waivers.empty(); };
  if (!checked.tolerated) return std::ranges::any_of(checked.verdicts, violates);
  return std::ranges::any_of(sharesOf(checked), [&](const auto& group) {
    return exceedsShare(group.second.fail, group.second.pass + group.second.fail, *checked.tolerated);
  });
}

}  // namespace termos::reference
