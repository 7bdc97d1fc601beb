#pragma once

// What a trace holds: its messages, actions, attributes and tables, and the values that their fields took. Its memory
// grows with the names and the nodes, but not with the events.

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/arena.h"
#include "core/event_source.h"
#include "core/symbols.h"

namespace termos {

/// The values of one field.
struct FieldSurvey {
  static constexpr std::size_t kMostDistinct = 1000;

  void add(Value value, Arena& arena);

  std::uint64_t count = 0;
  std::array<std::uint64_t, indexOf(Value::Kind::Set) + 1> kinds{};
  Value least;  ///< Of the numbers, as is the next. Missing if there were none.
  Value greatest;
  std::size_t fewestMembers = SIZE_MAX;  ///< Of the sets, as is the next.
  std::size_t mostMembers = 0;
  /// How often each of the first kMostDistinct values came. Sets are not among them.
  absl::flat_hash_map<Value, std::uint64_t> distinct;
  bool hasMore = false;
};

/// The events of one message, action or table; or all positions, attributes, links or leaves.
struct Topic {
  enum class Kind : std::uint8_t { Positions, Attributes, Links, Leaves, Message, Action, Table };
  /// What events have beside their fields.
  enum class Part : std::uint8_t { X, Y, Z, Label, Key, Peer, Id };

  std::array<std::uint64_t, indexOf(EventKind::Erase) + 1> events{};  ///< By EventKind.
  Time first = kAfterAll;
  Time last = kBeforeAll;
  std::vector<bool> atNode;  ///< By NodeId.
  std::array<FieldSurvey, indexOf(Part::Id) + 1> parts;
  absl::flat_hash_map<NameId, FieldSurvey> fields;
};

class Survey {
 public:
  explicit Survey(const Symbols& symbols) : symbols_(symbols) {}

  void add(const Batch& batch);

  /// The ids, in the order of values.
  std::vector<Value> nodes() const;
  const Symbols& symbols() const { return symbols_; }

  std::uint64_t events = 0;
  std::optional<Time> first;
  Time last = 0;
  std::map<std::pair<Topic::Kind, NameId>, Topic> topics;

 private:
  void add(const Event& event);
  Topic& count(Topic::Kind kind, NameId name, const Event& event);
  void addFields(Topic& topic, const Event& event);

  const Symbols& symbols_;
  Arena arena_;
  std::vector<bool> isNode_;
};

/// Its kinds and values: "integer: 1 to 99 (40 values)".
std::string describeField(const FieldSurvey& field);

/// A paragraph for each topic, in printable lines.
std::string describeTopics(const Survey& survey);

class JsonObject;
/// Adds the survey as members of the object.
void addSurveyJson(JsonObject& json, const Survey& survey);

}  // namespace termos
