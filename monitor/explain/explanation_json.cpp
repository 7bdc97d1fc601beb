#include <fmt/format.h>

#include <array>

#include "explain/explanation.h"
#include "io/json_object.h"

namespace termos {
namespace {

JsonObject quoteObject(const Quote& quote) {
  JsonObject json;
  json.place("line", quote.line > 0 ? std::optional<std::uint64_t>(quote.line) : std::nullopt).text("text", quote.text);
  return json;
}

std::string nearMissJson(const NearMiss& miss) {
  return JsonObject().json("t", formatSeconds(miss.time)).text("what", miss.what).text("why", miss.why).done();
}

std::string hurdleJson(const Hurdle& hurdle) {
  constexpr std::array<std::string_view, 8> kKinds = {"presence", "constraint", "start",   "waiting",
                                                      "peer",     "id",         "pattern", "where"};
  JsonObject json = quoteObject(hurdle.quote);
  json.text("test", kKinds[indexOf(hurdle.kind)]).number("tried", hurdle.tried).number("refused", hurdle.refused);
  if (hurdle.nearMiss) json.json("near_miss", nearMissJson(*hurdle.nearMiss));
  return json.done();
}

std::string configurationJson(const ConfigurationFunnel& configuration) {
  return JsonObject()
      .text("name", configuration.name)
      .number("line", configuration.line)
      .list("tests", configuration.hurdles, hurdleJson)
      .number("held", configuration.held)
      .done();
}

std::string eventFunnelJson(const EventFunnel& events) {
  return quoteObject(events.form)
      .flag("forbidden", events.forbidden)
      .number("seen", events.seen)
      .number("unexamined", events.unexamined)
      .list("tests", events.hurdles, hurdleJson)
      .number("fitted", events.fitted)
      .number("held_back", events.heldBack)
      .done();
}

std::string stopsJson(const RunStops& stops) {
  JsonObject json;
  json.json("verdict", stops.outcome ? jsonString(spelling(*stops.outcome)) : "null")
      .text("reason", spelling(stops.reason))
      .number("runs", stops.count);
  if (stops.cause) json.json("cause", quoteObject(*stops.cause).done());
  if (!stops.outcome) json.list("unbound", stops.freeRoles, jsonString);
  if (stops.example) json.json("example", nearMissJson(*stops.example));
  return json.done();
}

std::string stepJson(const StepFunnel& step) {
  return quoteObject(step.quote)
      .number("depth", step.depth)
      .list("events", step.events, eventFunnelJson)
      .place("runs", step.runs)
      .list("ends", step.stops, stopsJson)
      .done();
}

}  // namespace

std::string explanationJson(const ScenarioExplanation& explanation) {
  JsonObject json;
  json.text("scenario", explanation.scenario.name)
      .json("summary", summaryRowJson(explanation.scenario, explanation.tally))
      .list("remarks", explanation.remarks, jsonString);
  if (explanation.funnel == nullptr) return json.done();
  const Funnel& funnel = *explanation.funnel;
  return json
      .json("network", JsonObject()
                           .number("changes", funnel.sample.changes)
                           .number("looked_at", funnel.sample.lookedAt)
                           .flag("sampled", !funnel.sample.isWhole())
                           .number("most_nodes", funnel.sample.mostNodes)
                           .done())
      .list("configs", funnel.configurations, configurationJson)
      .list("steps", funnel.steps, stepJson)
      .json("cost", JsonObject()
                        .json("seconds", fmt::format("{:.6f}", funnel.cost.seconds))
                        .number("bytes", funnel.cost.bytes)
                        .done())
      .done();
}

}  // namespace termos
