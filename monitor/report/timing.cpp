#include "report/timing.h"

#include <fmt/format.h>

#include "io/json_object.h"
#include "io/text.h"

namespace termos {
namespace {

std::string slackJson(const Scenario& scenario, const Slack& slack) {
  JsonObject roles;
  for (std::size_t role = 0; role < slack.roles.size(); ++role) {
    roles.text(scenario.roles[role], formatNodeId(*slack.roles[role]));
  }
  const auto binJson = [](const Slack::Bin& bin) {
    return JsonObject()
        .json("from", formatSeconds(bin.from))
        .json("to", formatSeconds(bin.to))
        .number("count", bin.count)
        .done();
  };
  return JsonObject()
      .json("least", formatSeconds(slack.least))
      .json("start", formatSeconds(slack.start))
      .json("t", formatSeconds(slack.time))
      .json("roles", roles.done())
      .list("histogram", slack.histogram, binJson)
      .done();
}

}  // namespace

std::string timingJson(const Scenario& scenario, const Timing& timing) {
  JsonObject json;
  json.number("passes", timing.passes)
      .json("median", formatSeconds(timing.median))
      .json("p99", formatSeconds(timing.p99))
      .json("max", formatSeconds(timing.max));
  if (timing.slack) json.json("slack", slackJson(scenario, *timing.slack));
  return json.done();
}

std::vector<std::string> timingLines(const Scenario& scenario, const Timing& timing) {
  std::vector<std::string> lines = {fmt::format("time in the assert of {}: median {}, p99 {}, maximum {}",
                                                counted(timing.passes, "passing run"), formatDuration(timing.median),
                                                formatDuration(timing.p99), formatDuration(timing.max))};
  if (!timing.slack) return lines;
  const Slack& slack = *timing.slack;
  std::vector<std::string> roles;
  for (std::size_t role = 0; role < slack.roles.size(); ++role) {
    roles.push_back(scenario.roles[role] + " = " + formatNodeId(*slack.roles[role]));
  }
  lines.push_back(printable(fmt::format("least slack to a deadline: {}, in the run from t={} to t={} with {}",
                                        formatDuration(slack.least), formatSeconds(slack.start),
                                        formatSeconds(slack.time), fmt::join(roles, ", "))));
  return lines;
}

}  // namespace termos
