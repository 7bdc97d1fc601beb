#include "report/blind_spots.h"

#include <fmt/core.h>

#include <array>

#include "io/json_object.h"
#include "report/unseen_names.h"
#include "report/wording.h"

namespace termos {
namespace {

constexpr const char* kLinks = "links";
constexpr const char* kPositions = "positions";

std::string nameOfLabel(const std::string& label) { return "label " + label; }

std::string nameOf(const DatumName& datum) {
  constexpr std::array<std::string_view, 3> kEvents = {"send", "receive", "action"};
  if (!datum.message) return "attribute " + datum.name;
  return fmt::format("field {}.{} of {}", *datum.message, datum.name,
                     kEvents[indexOf(datum.kind) - indexOf(EventKind::Send)]);
}

std::optional<std::string> blindSpotName(const Finding& finding) {
  if (const auto* failed = std::get_if<remark::Unevaluated>(&finding))
    return "expression " + failed->error.expression.text;
  if (!blinds(finding)) return std::nullopt;
  if (const auto* unseen = std::get_if<remark::UnseenDatum>(&finding)) return nameOf(unseen->datum);
  if (const auto* unseen = std::get_if<remark::UnseenLabel>(&finding)) return nameOfLabel(unseen->label);
  return std::holds_alternative<remark::NoLinks>(finding) ? kLinks : kPositions;
}

}  // namespace

std::vector<BlindSpot> blindSpotsIn(const Remarks& remarks) {
  std::vector<BlindSpot> spots;
  for (const auto* list : {&remarks.doubts, &remarks.warnings}) {
    for (const Remark& remark : *list) {
      const auto* own = std::get_if<ScenarioRemark>(&remark);
      if (own == nullptr) continue;
      if (const auto name = blindSpotName(own->finding))
        spots.push_back({own->scenario, *name, worded(own->finding).text});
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
    for (const std::string& label : needs.linkLabels) {
      if (shown.linkLabels.contains(label)) names.insert(nameOfLabel(label));
    }
    if (needs.links && !shown.linkLabels.empty()) names.insert(kLinks);
    if (needs.positions && shown.positions) names.insert(kPositions);
  }
  return names;
}

}  // namespace termos
