#include "report/unseen_names.h"

#include <fmt/format.h>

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

/// The nearest of the names that were shown or, if none is near, the first few.
std::string instead(const std::string& name, const NameList& shown) {
  constexpr std::size_t kListed = 6;
  if (shown.empty()) return ", nor any other";
  if (const auto meant = likelyMeant(name, shown)) return fmt::format("; did you mean `{}`?", *meant);
  return fmt::format("; it showed `{}`{}", fmt::join(std::span(shown).first(std::min(shown.size(), kListed)), "`, `"),
                     shown.size() > kListed ? fmt::format(" and {} more", shown.size() - kListed) : "");
}

std::string describeEvents(const std::vector<EventKind>& kinds, std::string_view conjunction) {
  constexpr std::array<std::string_view, 3> kWords = {"a send", "a receive", "an action"};
  std::string text;
  for (const EventKind kind : kinds) {
    text.append(text.empty() ? "" : conjunction).append(kWords[indexOf(kind) - indexOf(EventKind::Send)]);
  }
  return text;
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

  std::vector<Misfit> misfits;

 private:
  void add(Misfit::Kind kind, const std::string& text) {
    if (std::ranges::count(misfits, text, &Misfit::text) == 0) misfits.push_back({kind, text});
  }
  void addUnseen(Misfit::Kind kind, const std::string& what) { add(kind, "the input never showed " + what); }

  void compareMessage(const std::string& name, const NeededNames::Message& needed, const NameList& unclaimed) {
    const auto found = shown_.messages.find(name);
    if (found == shown_.messages.end()) {
      if (!needed.kinds.empty()) {
        const char* what = needed.kinds == std::set{EventKind::Action} ? "an action" : "a message";
        addUnseen(Misfit::Kind::UnseenMessage,
                  fmt::format("{} `{}`{}", what, name, instead(name, keysIn(shown_.messages))));
      } else if (const std::optional<std::string> twin = differsByASlip(name, unclaimed)) {
        // What is forbidden is not meant to come, so only a name that looks like a slip of the keys is worth a word.
        addUnseen(Misfit::Kind::UnseenMessage,
                  fmt::format("the forbidden `{}`, but it showed `{}`, which no scenario names", name, *twin));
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
    if (lacking.empty()) return;
    addUnseen(Misfit::Kind::UnseenMessage, fmt::format("`{}` as {}, only as {}", name, describeEvents(lacking, " or "),
                                                       describeEvents(keysIn(found->second), " and ")));
  }

  /// The fields of the datum's message, or the attributes. Null if that message never came.
  const ShownNames::Data* shownBeside(const DatumName& datum) const {
    if (!datum.message) return &shown_.attributes;
    const auto message = shown_.messages.find(*datum.message);
    if (message == shown_.messages.end() || !message->second.contains(datum.kind)) return nullptr;
    return &message->second.at(datum.kind);
  }

  /// None if it was never shown.
  Kinds kindsShown(const DatumName& datum) const {
    const ShownNames::Data* data = shownBeside(datum);
    return data != nullptr && data->contains(datum.name) ? data->at(datum.name) : 0;
  }

  static std::string describe(const DatumName& datum) {
    return datum.message ? fmt::format("field `{}` of `{}`", datum.name, *datum.message)
                         : fmt::format("attribute `{}`", datum.name);
  }

  void compareDatum(const DatumName& datum) {
    const ShownNames::Data* data = shownBeside(datum);
    if (data == nullptr || data->contains(datum.name)) return;
    const NameList others = keysIn(*data);
    const bool guarded = needs_.isGuarded(datum);
    if (guarded && !differsByASlip(datum.name, others)) return;
    std::string what = (datum.message ? "a " : "an ") + describe(datum);
    const auto shownOn = [&](EventKind kind) { return kindsShown({datum.name, datum.message, kind}) != 0; };
    if (std::ranges::any_of(std::array{EventKind::Send, EventKind::Receive, EventKind::Action}, shownOn)) {
      what += " on " + describeEvents({datum.kind}, "");
    } else {
      what += instead(datum.name, others);
    }
    addUnseen(guarded ? Misfit::Kind::GuardedName : Misfit::Kind::UnseenName, what);
  }

  void compareLinks() {
    for (const std::string& label : needs_.linkLabels) {
      if (shown_.linkLabels.contains(label)) continue;
      const NameList others(shown_.linkLabels.begin(), shown_.linkLabels.end());
      addUnseen(Misfit::Kind::UnseenName, fmt::format("a link label `{}`{}", label, instead(label, others)));
    }
    if (!needs_.links || !shown_.linkLabels.empty()) return;
    addUnseen(Misfit::Kind::UnseenName,
              shown_.positions ? "a link; to get links from its positions, declare a range such as `link radio <= 250`"
                               : "a link");
  }

  void comparePositions() {
    if (!needs_.positions || needs_.positionsGuarded || shown_.positions) return;
    const bool hidden = !scenario_.ranges.empty() && !shown_.linkLabels.empty();
    addUnseen(Misfit::Kind::UnseenName,
              hidden ? "a position, and its `link` events give no links where ranges are declared" : "a position");
  }

  void compareKinds(const Equation& equation) {
    const Kinds own = kindsShown(equation.datum);
    const Kinds other = equation.other ? kindsShown(*equation.other) : equation.otherKinds;
    if (own == 0 || other == 0 || (own & other) != 0) return;
    add(Misfit::Kind::UnequalKinds,
        fmt::format("the {} was always {}, so it can never equal `{}` (line {}), which is {}", describe(equation.datum),
                    describeKinds(own), quote(scenario_, equation.span), equation.span.line, describeKinds(other)));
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

std::vector<std::vector<Misfit>> findMisfits(std::span<const Scenario> scenarios, const ShownNames& shown) {
  const std::vector<NeededNames> needs(scenarios.begin(), scenarios.end());
  NameList unclaimed = keysIn(shown.messages);
  for (const NeededNames& each : needs) {
    std::erase_if(unclaimed, [&](const std::string& name) { return each.messages.contains(name); });
  }
  std::vector<std::vector<Misfit>> misfits;
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    misfits.push_back(MisfitFinder(scenarios[i], needs[i], shown, unclaimed).misfits);
  }
  return misfits;
}

}  // namespace termos
