#include "differential/timing.h"

#include <fmt/format.h>

#include <algorithm>

namespace termos::reference {
namespace {

void compareSlack(const std::vector<const Verdict*>& withDeadline, const Slack& slack, Lines& wrong) {
  const auto isNamed = [&](const Verdict* run) {
    return run->slack == slack.least && run->start == slack.start && run->time == slack.time;
  };
  const auto isTighter = [&](const Verdict* run) { return run->slack < slack.least; };
  if (std::ranges::none_of(withDeadline, isNamed) || std::ranges::any_of(withDeadline, isTighter)) {
    wrong.push_back(fmt::format("the least slack is not {} in the run from {}", slack.least, slack.start));
  }
  std::size_t binned = 0;
  for (const Slack::Bin& bin : slack.histogram) {
    const auto isInside = [&](const Verdict* run) { return run->slack >= bin.from && run->slack < bin.to; };
    if (std::cmp_not_equal(std::ranges::count_if(withDeadline, isInside), bin.count)) {
      wrong.push_back(fmt::format("the bin from {} does not hold {}", bin.from, bin.count));
    }
    binned += bin.count;
  }
  if (binned != withDeadline.size())
    wrong.push_back(fmt::format("{} slacks are in no bin", withDeadline.size() - binned));
}

}  // namespace

Lines compareTiming(const Checked& checked, const std::optional<Timing>& timing) {
  std::vector<Nanoseconds> times;
  std::vector<const Verdict*> withDeadline;
  for (const Verdict& verdict : checked.verdicts) {
    if (verdict.outcome != "pass") continue;
    times.push_back(verdict.time - verdict.assertStart);
    if (verdict.slack) withDeadline.push_back(&verdict);
  }
  if (times.empty() != !timing) return {"only one side has passes"};
  if (!timing) return {};
  if (withDeadline.empty() != !timing->slack) return {"only one side has deadlines"};

  Lines wrong;
  std::ranges::sort(times);
  for (const auto& [percent, given] : {std::pair(50U, timing->median), {99U, timing->p99}, {100U, timing->max}}) {
    const Nanoseconds exact = times[(times.size() * percent + 99) / 100 - 1];
    if (given >= exact && given <= exact + exact / 100 && std::ranges::binary_search(times, given)) continue;
    wrong.push_back(fmt::format("the time at {}% is {}, not {}", percent, given, exact));
  }
  if (timing->slack) compareSlack(withDeadline, *timing->slack, wrong);
  return wrong;
}

}  // namespace termos::reference
