#include "dashboard/written.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <tuple>

#include "core/error.h"
#include "engine/rule_replay.h"
#include "io/json_object.h"
#include "io/text.h"
#include "state/tables.h"

namespace termos {
namespace {

/// Gives events other symbols. Compiling rules interns names, which only the monitor's thread may do to the run's own.
class Renumbering {
 public:
  Renumbering(const Symbols& from, Symbols& to) : from_(from), to_(to) {}

  /// Valid until the next call, and no longer than `instant`.
  std::span<const Event> of(std::span<const Event> instant) {
    events_.assign(instant.begin(), instant.end());
    fields_.clear();
    for (const Event& event : instant) {
      for (const Field& field : event.fields) fields_.push_back({of(field.name), field.value});
    }
    std::span<const Field> rest = fields_;
    for (Event& event : events_) {
      event.node = of(event.node);
      event.peer = of(event.peer);
      event.name = of(event.name);
      event.fields = rest.first(event.fields.size());
      rest = rest.subspan(event.fields.size());
    }
    return events_;
  }

 private:
  template <typename Id>
  static Id lookUp(std::vector<Id>& known, Id id, const auto& intern) {
    if (id == Id::None) return id;
    if (known.size() <= indexOf(id)) known.resize(indexOf(id) + 1, Id::None);
    if (known[indexOf(id)] == Id::None) known[indexOf(id)] = intern();
    return known[indexOf(id)];
  }
  NodeId of(NodeId node) {
    return lookUp(nodes_, node, [&] { return to_.internNode(from_.node(node)); });
  }
  NameId of(NameId name) {
    return lookUp(names_, name, [&] { return to_.internName(from_.name(name)); });
  }

  const Symbols& from_;
  Symbols& to_;
  std::vector<NodeId> nodes_;
  std::vector<NameId> names_;
  std::vector<Event> events_;
  std::vector<Field> fields_;
};

/// The last changes of each attribute and row.
class WriteLog {
 public:
  void add(const RuleWrite& write, const Symbols& symbols) {
    const std::optional<std::string> value = textOf(write, symbols);
    const std::string key = write.key.isMissing() ? "" : formatValue(write.key);
    const Place place(write.first->file->path, write.name, key);
    if (!value && !cells_.contains(place)) return;
    Cell& cell = cells_[place];
    if (!cell.changes.empty() && cell.changes.front().value == value) return;
    cell.changes.push_front({write.time, value});
    if (cell.changes.size() <= kMostChanges) return;
    cell.changes.pop_back();
    cell.hasEarlier = true;
  }

  /// Of too many, those that still exist come first, and then those that changed last.
  std::string json() const {
    std::vector<const Entry*> entries;
    entries.reserve(cells_.size());
    for (const Entry& entry : cells_) entries.push_back(&entry);
    const auto exists = [](const Entry* entry) { return entry->second.changes.front().value.has_value(); };
    std::ranges::stable_sort(entries, std::greater(), [&](const Entry* entry) {
      return std::pair(exists(entry), entry->second.changes.front().time);
    });
    const std::span<const Entry*> listed = std::span(entries).first(std::min(entries.size(), kMostCells));
    return JsonObject()
        .list("cells", listed, entryJson)
        .number("leftOut", std::ranges::count_if(std::span(entries).subspan(listed.size()), exists))
        .done();
  }

 private:
  static constexpr std::size_t kMostChanges = 6;
  static constexpr std::size_t kMostCells = 2000;
  static constexpr std::size_t kLongestText = 1000;

  struct Change {
    Time time;
    std::optional<std::string> value;
  };
  struct Cell {
    std::deque<Change> changes;  ///< The latest first.
    bool hasEarlier = false;
  };
  /// File, name and key. An attribute's key is empty.
  using Place = std::tuple<std::string, std::string, std::string>;
  using Entry = std::pair<const Place, Cell>;

  static std::optional<std::string> textOf(const RuleWrite& write, const Symbols& symbols) {
    if (!write.fields) return std::nullopt;
    std::string text;
    for (const Field& field : *write.fields) {
      if (!text.empty()) text += ", ";
      if (!write.key.isMissing()) text += fmt::format("{} = ", symbols.name(field.name));
      text += overflows(field.value) ? "too large" : formatValue(field.value);
    }
    return text;
  }

  static std::string entryJson(const Entry* entry) {
    const auto changeJson = [](const Change& change) {
      const std::string value = change.value ? jsonString(shortened(*change.value, kLongestText)) : "null";
      return JsonObject().time("t", change.time).json("value", value).done();
    };
    const auto& [file, name, key] = entry->first;
    JsonObject out;
    out.text("file", file).text("name", name).flag("hasEarlier", entry->second.hasEarlier);
    if (!key.empty()) out.text("key", key);
    return out.list("changes", entry->second.changes, changeJson).done();
  }

  std::map<Place, Cell> cells_;
};

}  // namespace

std::string writtenJson(const std::string& node, Time time, std::span<const Scenario> scenarios, const Past& past,
                        const Symbols& symbols) {
  Symbols own;
  WriteLog log;
  RuleReplay replay(scenarios, own, node, [&](const RuleWrite& write) { log.add(write, own); });
  Time last = kBeforeAll;
  const auto feed = [&](Cursor& cursor) {
    Renumbering renumbering(cursor.symbolsOr(symbols), own);
    for (auto instant = cursor.nextInstant(time); !instant.empty(); instant = cursor.nextInstant(time)) {
      replay.handle(renumbering.of(instant));
      last = cursor.time();
    }
  };
  Cursor cursor = past.cursorAt(kBeforeAll);
  feed(cursor);
  // A recording that is being written lacks the latest events, which are in memory.
  if (cursor.symbols() != nullptr && cursor.fellShort()) {
    Cursor recent = past.cursorAt(last);
    if (recent.symbols() != nullptr) throw Error(fmt::format("the file does not reach t={}", formatSeconds(time)));
    feed(recent);
  }
  replay.keepPromise(time);
  return log.json();
}

std::string writtenNamesJson(const Scenario& scenario) {
  std::set<std::string> attributes;
  std::set<std::string> tables;
  for (const StateRule& rule : scenario.rules ? std::span(*scenario.rules) : std::span<const StateRule>()) {
    if (rule.key) {
      tables.insert(rule.key->name);
    } else {
      for (const Pattern& value : rule.values) attributes.insert(value.name);
    }
  }
  return JsonObject().list("attributes", attributes, jsonString).list("tables", tables, jsonString).done();
}

}  // namespace termos
