#include "report/unseen_names.h"

#include <algorithm>
#include <array>

#include "language/suggest.h"

namespace termos {
namespace {

using NameList = std::vector<std::string>;

template <typename Map>
auto keysIn(const Map& map) {
  std::vector<typename Map::key_type> keys;
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

class MisfitFinder {
 public:
  /// `unclaimed` are the input's messages that no scenario names.
  MisfitFinder(const Scenario& scenario, const NeededNames& needs, const ShownNames& shown, const NameList& unclaimed)
      : scenario_(scenario), needs_(needs), shown_(shown) {
    for (const auto& [name, message] : needs.messages) compareMessage(name, message, unclaimed);
    for (const DatumName& datum : needs.data) compareDatum(datum);
    compareLinks();
    comparePositions();
    for (const Equation& equation : needs.equations) compareKinds(equation);
  }

  std::vector<Finding> misfits;

 private:
  void compareMessage(const std::string& name, const NeededNames::Message& needed, const NameList& unclaimed) {
    const auto found = shown_.messages.find(name);
    if (found == shown_.messages.end()) {
      if (!needed.kinds.empty()) {
        misfits.emplace_back(
            remark::UnseenMessage{name, needed.kinds == std::set{EventKind::Action}, keysIn(shown_.messages)});
      } else if (const std::optional<std::string> twin = differsByASlip(name, unclaimed)) {
        // What is forbidden is not meant to come, so only a name that looks like a slip of the keys is worth a word.
        misfits.emplace_back(remark::MisspeltForbidden{name, *twin});
      }
      return;
    }
    const auto came = [&](EventKind kind) { return found->second.contains(kind); };
    std::vector<EventKind> lacking;
    std::ranges::remove_copy_if(needed.kinds, std::back_inserter(lacking), came);
    // A forbidden action that comes as a message, or the reverse, is written in the wrong form.
    const bool cameAsMessage = came(EventKind::Send) || came(EventKind::Receive);
    for (const EventKind kind : needed.forbiddenKinds) {
      const bool rightForm = kind == EventKind::Action ? came(kind) : cameAsMessage;
      if (!rightForm && !needed.kinds.contains(kind)) lacking.push_back(kind);
    }
    if (!lacking.empty()) misfits.emplace_back(remark::UnseenEventKind{name, lacking, keysIn(found->second)});
  }

  /// None if it was never shown.
  Kinds kindsShown(const DatumName& datum) const {
    const ShownNames::Data* data = shown_.beside(datum);
    return data != nullptr && data->contains(datum.name) ? data->at(datum.name) : 0;
  }

  void compareDatum(const DatumName& datum) {
    const ShownNames::Data* data = shown_.beside(datum);
    if (data == nullptr || data->contains(datum.name)) return;
    const NameList others = keysIn(*data);
    const bool guarded = needs_.isGuarded(datum);
    if (guarded && !differsByASlip(datum.name, others)) return;
    const auto shownOn = [&](EventKind kind) { return kindsShown({datum.name, datum.message, kind}) != 0; };
    const bool onOtherEvent =
        std::ranges::any_of(std::array{EventKind::Send, EventKind::Receive, EventKind::Action}, shownOn);
    misfits.emplace_back(remark::UnseenDatum{datum, guarded, onOtherEvent, others});
  }

  void compareLinks() {
    for (const std::string& label : needs_.linkLabels) {
      if (shown_.linkLabels.contains(label)) continue;
      misfits.emplace_back(remark::UnseenLabel{label, {shown_.linkLabels.begin(), shown_.linkLabels.end()}});
    }
    if (needs_.links && shown_.linkLabels.empty()) misfits.emplace_back(remark::NoLinks{shown_.positions});
  }

  void comparePositions() {
    if (!needs_.positions || needs_.positionsGuarded || shown_.positions) return;
    misfits.emplace_back(remark::NoPositions{!scenario_.ranges.empty() && !shown_.linkLabels.empty()});
  }

  void compareKinds(const Equation& equation) {
    const Kinds own = kindsShown(equation.datum);
    const Kinds other = equation.other ? kindsShown(*equation.other) : equation.otherKinds;
    if (own == 0 || other == 0 || (own & other) != 0) return;
    const Quote otherSide{.line = equation.span.line, .text = std::string(quote(scenario_, equation.span))};
    misfits.emplace_back(remark::UnequalKinds{equation.datum, own, otherSide, other});
  }

  const Scenario& scenario_;
  const NeededNames& needs_;
  const ShownNames& shown_;
};

}  // namespace

ShownNames::ShownNames(const SeenNames& seen, const Symbols& symbols) : positions(seen.positions) {
  const auto spelt = [&](const std::vector<SeenNames::Datum>& seenData) {
    Data data;
    for (const auto& [name, valueKinds] : seenData) {
      Kinds& kinds = data[std::string(symbols.name(name))];
      for (std::size_t kind = 0; kind < valueKinds.size(); ++kind) {
        if (valueKinds[kind]) kinds |= kindsOf(static_cast<Value::Kind>(kind));
      }
    }
    return data;
  };
  for (const SeenNames::Message& message : seen.messages) {
    messages[std::string(symbols.name(message.name))][message.kind] = spelt(message.fields);
  }
  attributes = spelt(seen.attributes);
  for (const NameId label : seen.linkLabels) linkLabels.emplace(symbols.name(label));
}

const ShownNames::Data* ShownNames::beside(const DatumName& datum) const {
  if (!datum.message) return &attributes;
  const auto message = messages.find(*datum.message);
  if (message == messages.end() || !message->second.contains(datum.kind)) return nullptr;
  return &message->second.at(datum.kind);
}

bool blinds(const Finding& misfit) {
  if (const auto* unseen = std::get_if<remark::UnseenDatum>(&misfit)) return !unseen->guarded;
  return std::holds_alternative<remark::UnseenLabel>(misfit) || std::holds_alternative<remark::NoLinks>(misfit) ||
         std::holds_alternative<remark::NoPositions>(misfit);
}

std::vector<std::vector<Finding>> findMisfits(std::span<const Scenario> scenarios, const ShownNames& shown) {
  const std::vector<NeededNames> needs(scenarios.begin(), scenarios.end());
  NameList unclaimed = keysIn(shown.messages);
  for (const NeededNames& each : needs) {
    std::erase_if(unclaimed, [&](const std::string& name) { return each.messages.contains(name); });
  }
  std::vector<std::vector<Finding>> misfits;
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    misfits.push_back(MisfitFinder(scenarios[i], needs[i], shown, unclaimed).misfits);
  }
  return misfits;
}

}  // namespace termos
