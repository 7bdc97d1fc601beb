#include "report/blind_spots.h"

#include <fmt/core.h>

#include "io/json_object.h"
#include "report/unseen_names.h"
#include "report/wording.h"

namespace termos {
namespace {

constexpr const char* kLinks = "links";
constexpr const char* kPositions = "positions";

std::string nameOfLabel(const std::string& label) { return "label " + label; }

std::string nameOfTable(const std::string& table) { return "table " + table; }

/// Another file may write the same name from other events.
std::string nameOfWritten(const StateName& written, const std::string& scenario) {
  return fmt::format("written {} {} for {}", written.noun(), written.name, scenario);
}

std::string nameOf(const DatumName& datum) {
  if (!datum.owner) return "attribute " + datum.name;
  return fmt::format("field {}.{} of {}", *datum.owner, datum.name, spelling(datum.kind));
}

std::optional<std::string> blindSpotName(const ScenarioRemark& about) {
  const Finding& finding = about.finding;
  if (const auto* failed = std::get_if<remark::Unevaluated>(&finding))
    return "expression " + failed->error.expression.text;
  if (!blinds(finding)) return std::nullopt;
  if (const auto* unseen = std::get_if<remark::UnseenDatum>(&finding)) return nameOf(unseen->datum);
  if (const auto* unseen = std::get_if<remark::UnseenLabel>(&finding)) return nameOfLabel(unseen->label);
  if (const auto* unseen = std::get_if<remark::UnseenTable>(&finding)) return nameOfTable(unseen->name);
  if (const auto* never = std::get_if<remark::NeverWritten>(&finding))
    return nameOfWritten(never->written, about.scenario);
  return std::holds_alternative<remark::NoLinks>(finding) ? kLinks : kPositions;
}

}  // namespace

std::vector<BlindSpot> blindSpotsIn(const Remarks& remarks) {
  std::vector<BlindSpot> spots;
  for (const auto* list : {&remarks.doubts, &remarks.warnings}) {
    for (const Remark& remark : *list) {
      const auto* own = std::get_if<ScenarioRemark>(&remark);
      if (own == nullptr) continue;
      if (const auto name = blindSpotName(*own)) spots.push_back({own->scenario, *name, worded(own->finding).text});
    }
  }
  return spots;
}

std::string blindSpotJson(const BlindSpot& spot) {
  return JsonObject().text("scenario", spot.scenario).text("name", spot.name).text("text", spot.text).done();
}

std::set<std::string> namesInSight(std::span<const Scenario> scenarios, const ShownNames& shown) {
  std::set<std::string> names;
  for (const Scenario& scenario : scenarios) {
    const NeededNames needs(scenario);
    for (const DatumName& datum : needs.data) {
      const ShownNames::Data* data = shown.beside(datum);
      if (data != nullptr && data->contains(datum.name)) names.insert(nameOf(datum));
    }
    for (const std::string& table : needs.tables) {
      if (shown.tables.contains(table)) names.insert(nameOfTable(table));
    }
    for (const StateName& written : writtenNamesIn(needs)) {
      if (shown.feeds(needs.rules, written)) names.insert(nameOfWritten(written, scenario.name));
    }
    for (const std::string& label : needs.linkLabels) {
      if (scenario.ranges.empty() && shown.linkLabels.contains(label)) names.insert(nameOfLabel(label));
    }
    if (needs.links && !shown.linkLabels.empty()) names.insert(kLinks);
    if (needs.positions && shown.positions) names.insert(kPositions);
  }
  return names;
}

}  // namespace termos
