#include "report/shares.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "io/json_object.h"
#include "io/text.h"

namespace termos {
namespace {

std::uint64_t judgedRuns(const Share& group) { return group.pass + group.fail; }

/// By share, then by the number of fails, then in the tally's order.
bool isWorse(const Share* one, const Share* other) {
  const __uint128_t own = static_cast<__uint128_t>(one->fail) * judgedRuns(*other);
  const __uint128_t others = static_cast<__uint128_t>(other->fail) * judgedRuns(*one);
  if (own != others) return own > others;
  return one->fail != other->fail ? one->fail > other->fail : one < other;
}

std::string toleratedPercent(const Scenario& scenario) {
  return fmt::format("{:.15g}%", 100 * scenario.tolerance->share);
}

/// With three digits, or with more if those would pass it off as the tolerated share or as all.
std::string failedPercent(const Share& group, const std::string& tolerated) {
  constexpr int kMostDigits = 12;
  const double percent = 100 * static_cast<double>(group.fail) / static_cast<double>(judgedRuns(group));
  std::string text;
  for (int digits = 3; digits <= kMostDigits; ++digits) {
    text = fmt::format("{:.{}g}%", percent, digits);
    if (text != tolerated && text != "100%") break;
  }
  return text;
}

std::string failedCounts(const Share& group) {
  return fmt::format("{} of {} failed", withCommas(group.fail), withCommas(judgedRuns(group)));
}

bool isRole(const Expression& per) { return per.kind == Expression::Kind::RoleId; }

std::string describeGroup(const Scenario& scenario, const Share& group) {
  constexpr std::size_t kLongestGroupValue = 40;
  std::vector<std::string> parts = groupingOf(scenario);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Value value = *group.group[i];
    const std::string text = isRole(scenario.tolerance->per[i]) ? formatNodeId(value) : formatValue(value);
    parts[i] += " = " + shortened(printable(text), kLongestGroupValue);
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace

ToleratedShare::ToleratedShare(double share) {
  // The shortest digits, in a form such as 2.5e-01.
  std::array<char, 32> text{};
  const char* end = std::to_chars(text.begin(), text.end(), share, std::chars_format::scientific).ptr;
  const char* exponent = std::find(text.cbegin(), end, 'e');
  for (const char* digit = text.data(); digit != exponent; ++digit) {
    if (*digit < '0' || *digit > '9') continue;
    digits_ = 10 * digits_ + static_cast<std::uint64_t>(*digit - '0');
    ++decimals_;
  }
  decimals_ -= 1 + std::stoi(std::string(exponent + 1, end));
}

bool ToleratedShare::isExceededBy(const Share& group) const {
  // A whole number of fails is above the allowance exactly when it is above the allowance rounded down.
  __uint128_t allowed = static_cast<__uint128_t>(digits_) * judgedRuns(group);
  for (int i = 0; i < decimals_ && allowed > 0; ++i) allowed /= 10;
  return group.fail > allowed;
}

std::uint64_t toleratedFails(const Scenario& scenario, const Tally& tally) {
  if (!scenario.tolerance) return 0;
  const ToleratedShare tolerated(scenario.tolerance->share);
  std::uint64_t fails = 0;
  for (const Share& group : tally.shares) {
    if (group.fail > 0 && !tolerated.isExceededBy(group)) fails += group.fail;
  }
  return fails;
}

std::uint64_t violationsOf(const Scenario& scenario, const Tally& tally) {
  return tally.outcomes[indexOf(Outcome::Fail)] - tally.waived - toleratedFails(scenario, tally);
}

std::vector<std::string> groupingOf(const Scenario& scenario) {
  std::vector<std::string> names;
  for (const Expression& per : scenario.tolerance->per) {
    names.push_back(isRole(per) ? scenario.roles[per.index] : '$' + scenario.variables[per.index]);
  }
  return names;
}

ShareReport::ShareReport(const Scenario& scenario, const Tally& tally) {
  constexpr std::size_t kListedGroups = 10;
  const ToleratedShare tolerated(scenario.tolerance->share);
  const std::string limit = toleratedPercent(scenario);
  const auto exceeds = [&](const Share& group) { return tolerated.isExceededBy(group); };
  if (tally.shares.empty()) {
    headline = "no run passed or failed, so there is no share";
    return;
  }
  if (scenario.tolerance->per.empty()) {
    const Share& all = tally.shares.front();
    headline = fmt::format("{} ({}), {} the tolerated {}", failedCounts(all), failedPercent(all, limit),
                           exceeds(all) ? "more than" : "within", limit);
    return;
  }

  const auto violated = static_cast<std::size_t>(std::ranges::count_if(tally.shares, exceeds));
  const std::string groups = counted(tally.shares.size(), "group");
  headline = violated > 0
                 ? fmt::format("more than the tolerated {} failed in {} of {}", limit, withCommas(violated), groups)
                 : fmt::format("{} stayed within the tolerated {}", groups, limit);
  std::vector<const Share*> order;
  order.reserve(tally.shares.size());
  for (const Share& group : tally.shares) order.push_back(&group);
  const std::size_t listed = std::min(order.size(), kListedGroups);
  std::ranges::partial_sort(order, order.begin() + static_cast<std::ptrdiff_t>(listed), isWorse);
  leftOut = order.size() - listed;
  order.resize(listed);
  for (const Share* group : order) {
    worst.push_back(
        {describeGroup(scenario, *group), failedCounts(*group), failedPercent(*group, limit), exceeds(*group)});
  }
}

std::vector<std::string> ShareReport::lines() const {
  if (worst.empty()) return {};
  std::vector<std::vector<std::string>> cells;
  cells.reserve(worst.size());
  for (const Row& row : worst) cells.push_back({row.group, row.counts, row.share});
  std::vector<std::string> lines = aligned(cells, 1);
  for (std::size_t i = 0; i < worst.size(); ++i) lines[i] += worst[i].violated ? "  too many" : "";
  if (leftOut > 0) lines.push_back(fmt::format("and {}, no worse; --summary has all", counted(leftOut, "more group")));
  return lines;
}

std::string sharesJson(const Scenario& scenario, const Tally& tally) {
  const ToleratedShare tolerated(scenario.tolerance->share);
  const std::vector<std::string> names = groupingOf(scenario);
  std::string json;
  appendJsonList(json, "[]", tally.shares, [&](const Share& group) {
    JsonObject values;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Value value = *group.group[i];
      std::string text;
      if (isRole(scenario.tolerance->per[i])) {
        appendJsonString(text, formatNodeId(value));
      } else {
        appendJsonValue(text, value);
      }
      values.json(names[i], text);
    }
    json += JsonObject()
                .json("group", values.done())
                .number("pass", group.pass)
                .number("fail", group.fail)
                .flag("violated", tolerated.isExceededBy(group))
                .done();
  });
  return json;
}

}  // namespace termos
