#include "inspect/event_filter.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.h"
#include "inspect/field_condition.h"
#include "io/glob.h"
#include "language/suggest.h"

namespace termos {
namespace {

bool isNamed(const Event& event) { return isStepEvent(event.kind) || changesRow(event.kind); }
bool isLinkChange(const Event& event) { return event.kind == EventKind::Link || event.kind == EventKind::Unlink; }

EventKind kindNamed(const std::string& word) {
  std::vector<std::string_view> words;
  for (std::size_t i = 0; i <= indexOf(EventKind::Erase); ++i) {
    if (words.emplace_back(spelling(static_cast<EventKind>(i))) == word) return static_cast<EventKind>(i);
  }
  throw Error(fmt::format("the kinds are {}", fmt::join(words, ", ")));
}

std::string textOfId(NodeId node, const Symbols& symbols) { return formatNodeId(symbols.node(node)); }
std::string textOfId(NameId name, const Symbols& symbols) { return std::string(symbols.name(name)); }

/// Matches each name or node once, and remembers the answer.
template <typename Id>
class Glob {
 public:
  Glob(std::string glob, const Symbols& symbols) : glob_(std::move(glob)), symbols_(&symbols) {}

  bool operator()(Id id) {
    if (id == Id::None) return false;
    if (indexOf(id) >= answers_.size()) answers_.resize(indexOf(id) + 1);
    std::optional<bool>& answer = answers_[indexOf(id)];
    if (!answer) answer = matchesGlob(glob_, textOfId(id, *symbols_));
    return *answer;
  }

 private:
  std::string glob_;
  const Symbols* symbols_;
  std::vector<std::optional<bool>> answers_;
};

template <typename Id>
void noteSeen(std::vector<bool>& seen, Id id) {
  if (id == Id::None) return;
  if (indexOf(id) >= seen.size()) seen.resize(indexOf(id) + 1);
  seen[indexOf(id)] = true;
}

template <typename Id>
std::vector<std::string> textsOfSeen(const std::vector<bool>& seen, const Symbols& symbols) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    if (seen[i]) texts.push_back(textOfId(static_cast<Id>(i), symbols));
  }
  return texts;
}

}  // namespace

template <typename MakeTest>
void EventFilter::add(const std::string& flag, const std::vector<std::string>& texts, MakeTest makeTest) {
  if (!texts.empty()) filters_.push_back({flag});
  for (const std::string& text : texts) {
    try {
      filters_.back().alternatives.push_back({text, makeTest(text)});
    } catch (const Error& error) {
      throw Error(fmt::format("{} {}: {}", flag, text, error.what()));
    }
  }
}

EventFilter::EventFilter(const FilterTexts& texts, const Symbols& symbols) : symbols_(symbols) {
  // A link has no direction, so either end is its node, and either its peer.
  add("--node", texts.nodes, [&](const std::string& text) {
    return [isIt = Glob<NodeId>(text, symbols)](const Event& event) mutable {
      return isIt(event.node) || (isLinkChange(event) && isIt(event.peer));
    };
  });
  add("--peer", texts.peers, [&](const std::string& text) {
    return [isIt = Glob<NodeId>(text, symbols)](const Event& event) mutable {
      return isIt(event.peer) || (isLinkChange(event) && isIt(event.node));
    };
  });
  add("--kind", texts.kinds, [](const std::string& text) {
    return [kind = kindNamed(text)](const Event& event) { return event.kind == kind; };
  });
  add("--name", texts.names, [&](const std::string& text) {
    return
        [isIt = Glob<NameId>(text, symbols)](const Event& event) mutable { return isNamed(event) && isIt(event.name); };
  });
  add("--id", texts.ids, [](const std::string& text) {
    return [id = TypedValue(text)](const Event& event) { return isStepEvent(event.kind) && id.isIn(event.id); };
  });
  add("--row", texts.rows, [](const std::string& text) {
    return [key = TypedValue(text)](const Event& event) { return changesRow(event.kind) && key.isIn(event.id); };
  });
  add("--field", texts.fields, [&](const std::string& text) {
    return [this, condition = parseFieldFilter(text)](const Event& event) { return condition.holds(event, symbols_); };
  });
  add("--where", texts.conditions, [&](const std::string& text) {
    return [this, conditions = parseConditions(text)](const Event& event) {
      return std::ranges::all_of(conditions, [&](const FieldCondition& one) { return one.holds(event, symbols_); });
    };
  });
}

bool EventFilter::passes(const Event& event) {
  bool passesAll = true;
  bool allMet = true;
  for (Filter& filter : filters_) {
    bool passesThis = false;
    for (Alternative& alternative : filter.alternatives) {
      if (alternative.met && (passesThis || !passesAll)) continue;
      const bool fits = alternative.fits(event);
      alternative.met = alternative.met || fits;
      passesThis = passesThis || fits;
      allMet = allMet && alternative.met;
    }
    passesAll = passesAll && passesThis;
  }
  if (!allMet) noteNames(event);
  return passesAll;
}

void EventFilter::noteNames(const Event& event) {
  noteSeen(seenNodes_, event.node);
  if (isNamed(event)) noteSeen(seenNames_, event.name);
  for (const Field& field : event.fields) noteSeen(seenFields_, field.name);
}

std::string EventFilter::hintFor(const std::string& flag, const std::string& text) const {
  std::string word = text;
  std::vector<std::string> known;
  if (flag == "--name") known = textsOfSeen<NameId>(seenNames_, symbols_);
  if (flag == "--node" || flag == "--peer") known = textsOfSeen<NodeId>(seenNodes_, symbols_);
  if (flag == "--field" || flag == "--where") {
    known = textsOfSeen<NameId>(seenFields_, symbols_);
    word = text.substr(0, text.find_first_of(" =!<>"));
  }
  const bool isKnown = std::ranges::count(known, word) > 0;
  if (flag == "--field" && !isKnown &&
      (word == "id" || word == "peer" || word == "node" || word == "name" || word == "key")) {
    return fmt::format("; did you mean --{}?", word == "key" ? "row" : word);
  }
  if (text.find(',') != std::string::npos && flag != "--where") return fmt::format("; repeat {} for each value", flag);
  // Any number is close to some other.
  if (isKnown || Value::text(word).isNumber()) return {};
  const std::optional<std::string> meant = likelyMeant(word, known);
  return meant ? fmt::format("; did you mean {}?", *meant) : "";
}

std::vector<std::string> EventFilter::valuesNeverMet() const {
  std::vector<std::string> sentences;
  for (const Filter& filter : filters_) {
    for (const Alternative& alternative : filter.alternatives) {
      if (alternative.met) continue;
      sentences.push_back(
          fmt::format("no event fits {} {}{}", filter.flag, alternative.text, hintFor(filter.flag, alternative.text)));
    }
  }
  return sentences;
}

}  // namespace termos
