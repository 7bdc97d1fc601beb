#include "report/unseen_names.h"

#include <algorithm>
#include <array>

#include "language/suggest.h"
#include "plan/first_event.h"

namespace termos {
namespace {

using NameList = std::vector<std::string>;

template <typename Map>
auto keysIn(const Map& map) {
  std::vector<typename Map::key_type> keys;
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

/// The names as a file with these rules sees them: what it writes takes the place of the input's.
ShownNames withWrites(ShownNames shown, std::span<const StateRule> rules) {
  for (const StateRule& rule : rules) {
    if (rule.key) shown.tables[rule.key->name].clear();
  }
  for (const StateRule& rule : rules) {
    ShownNames::Data& data = rule.key ? shown.tables[rule.key->name] : shown.attributes;
    for (const Pattern& value : rule.values)
      data[value.name] = rule.write == StateRule::Write::Add ? kNumberKind : kDataKinds;
  }
  return shown;
}

void addHiddenInputs(std::span<const StateRule> rules, const ShownNames& shown, std::vector<Finding>& misfits) {
  std::set<StateName> told;
  for (const StateRule& rule : rules) {
    for (const StateName& name : namesWrittenBy(rule)) {
      if (shown.has(name) && told.insert(name).second) misfits.emplace_back(remark::HiddenInput{name});
    }
  }
}

class MisfitFinder {
 public:
  /// `unclaimed` are the input's messages that no scenario names.
  MisfitFinder(const Scenario& scenario, const NeededNames& needs, const ShownNames& shown, const NameList& unclaimed)
      : scenario_(scenario), needs_(needs), shown_(shown), written_(writtenNamesIn(needs)) {
    for (const auto& [name, message] : needs.messages) compareMessage(name, message, unclaimed);
    for (const StateName& name : written_) compareWritten(name);
    for (const std::string& table : needs.tables) {
      if (!shown.tables.contains(table)) misfits.emplace_back(remark::UnseenTable{table, keysIn(shown.tables)});
    }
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

  void compareWritten(const StateName& name) {
    const bool guarded = !name.isTable && needs_.isGuarded({name.name});
    if (!guarded && !shown_.feeds(needs_.rules, name)) misfits.emplace_back(remark::NeverWritten{name});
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
    const auto shownOn = [&](EventKind kind) { return kindsShown({datum.name, datum.owner, kind}) != 0; };
    const bool onOtherEvent =
        !datum.isInRow() &&
        std::ranges::any_of(std::array{EventKind::Send, EventKind::Receive, EventKind::Action}, shownOn);
    const bool inWrittenTable = datum.isInRow() && written_.contains({*datum.owner, true});
    misfits.emplace_back(remark::UnseenDatum{datum, guarded, onOtherEvent, others, inWrittenTable});
  }

  void compareLinks() {
    const bool fromRanges = !scenario_.ranges.empty();
    NameList labels;
    for (const LinkRange& range : scenario_.ranges) labels.push_back(range.label);
    if (!fromRanges) labels.assign(shown_.linkLabels.begin(), shown_.linkLabels.end());
    for (const std::string& label : needs_.linkLabels) {
      if (std::ranges::count(labels, label) == 0) misfits.emplace_back(remark::UnseenLabel{label, labels, fromRanges});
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
    const std::string usedFile = equation.span.file != nullptr ? equation.span.file->path : "";
    misfits.emplace_back(remark::UnequalKinds{equation.datum, own, otherSide, other, usedFile});
  }

  const Scenario& scenario_;
  const NeededNames& needs_;
  const ShownNames& shown_;
  std::set<StateName> written_;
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
  for (const SeenNames::Message& table : seen.tables)
    tables[std::string(symbols.name(table.name))] = spelt(table.fields);
  attributes = spelt(seen.attributes);
  for (const NameId label : seen.linkLabels) linkLabels.emplace(symbols.name(label));
}

const ShownNames::Data* ShownNames::beside(const DatumName& datum) const {
  if (!datum.owner) return &attributes;
  if (datum.isInRow()) {
    static const Data kLinkFields = {{"label", kNodeKinds}};
    if (*datum.owner == kLinkTable) return &kLinkFields;
    const auto table = tables.find(*datum.owner);
    return table == tables.end() ? nullptr : &table->second;
  }
  const auto message = messages.find(*datum.owner);
  if (message == messages.end() || !message->second.contains(datum.kind)) return nullptr;
  return &message->second.at(datum.kind);
}

bool ShownNames::has(const StateName& name) const {
  return name.isTable ? tables.contains(name.name) : attributes.contains(name.name);
}

bool ShownNames::feeds(std::span<const StateRule* const> rules, const StateName& written) const {
  return std::ranges::any_of(rules, [&](const StateRule* rule) {
    if (rule->write == StateRule::Write::Erase || std::ranges::count(namesWrittenBy(*rule), written) == 0) return false;
    // What is updated has a finding of its own if it never came.
    if (rule->event.kind == EventForm::Kind::Update) return true;
    const auto message = messages.find(rule->event.name);
    return message != messages.end() && message->second.contains(firstEventOf(rule->event));
  });
}

std::set<StateName> writtenNamesIn(const NeededNames& needs) {
  std::set<StateName> names;
  for (const StateRule* rule : needs.rules) {
    for (const StateName& name : namesWrittenBy(*rule)) {
      if (needs.reads(name)) names.insert(name);
    }
  }
  return names;
}

bool blinds(const Finding& misfit) {
  if (const auto* unseen = std::get_if<remark::UnseenDatum>(&misfit)) return !unseen->guarded;
  return std::holds_alternative<remark::UnseenTable>(misfit) || std::holds_alternative<remark::NeverWritten>(misfit) ||
         std::holds_alternative<remark::UnseenLabel>(misfit) || std::holds_alternative<remark::NoLinks>(misfit) ||
         std::holds_alternative<remark::NoPositions>(misfit);
}

std::vector<std::vector<Finding>> findMisfits(std::span<const Scenario> scenarios, const ShownNames& shown) {
  const std::vector<NeededNames> needs(scenarios.begin(), scenarios.end());
  NameList unclaimed = keysIn(shown.messages);
  for (const NeededNames& each : needs) {
    std::erase_if(unclaimed, [&](const std::string& name) { return each.messages.contains(name); });
  }
  std::vector<std::vector<Finding>> misfits;
  std::map<const std::vector<StateRule>*, ShownNames> shownByFile;
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    const Scenario& scenario = scenarios[i];
    const auto [file, isFirst] = shownByFile.try_emplace(scenario.rules.get());
    if (isFirst) file->second = withWrites(shown, rulesOf(scenario));
    misfits.push_back(MisfitFinder(scenario, needs[i], file->second, unclaimed).misfits);
    if (isFirst) addHiddenInputs(rulesOf(scenario), shown, misfits.back());
  }
  return misfits;
}

}  // namespace termos
