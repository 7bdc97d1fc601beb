#pragma once

// A mapping says how to make events of records: a log's lines, a table's rows, JSON objects or dissected packets. The
// named parts of a record (groups, columns, keys or tshark's fields) are its inputs.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/event.h"
#include "traces/mapping/node_names.h"

namespace termos {

/// Stands between the members of an input that has several. A JSON list also begins with it.
inline constexpr char kMemberMark = '\x1f';

struct MappingInput {
  std::string name;
  std::string place;       ///< "FILE:LINE" of its first use.
  bool isNeeded = false;   ///< The mapping reads it, and none of its own expressions makes it.
  bool isChoice = false;   ///< It is only ever one of several choices.
  std::string asConstant;  ///< Where its name stands without braces, which may be a slip.
};

/// The inputs that every record has.
enum BuiltInInput : std::uint8_t { kTextInput, kLineInput, kFileInput, kBuiltInInputs };

/// Text with inputs in it: "{node}-{seq}".
struct TextPattern {
  struct Part {
    std::string text;
    std::optional<std::size_t> input;
  };

  std::string written;
  std::vector<Part> parts;

  bool isConstant() const;
};

/// Where one part of an event comes from.
struct MappedValue {
  enum class As : std::uint8_t { Whatever, Text, Node, Boolean, Hex };

  std::string place;
  std::vector<TextPattern> choices;  ///< The first whose inputs are all there counts.
  As as = As::Whatever;
  std::optional<std::string> split;  ///< It is a set, with these characters between its members.
  std::optional<double> scale;
  std::map<std::string, std::string, std::less<>> values;
  std::vector<std::string> missing;
};

/// A regular expression whose named groups fill inputs.
struct InputMatch {
  std::size_t input = kTextInput;  ///< What it is looked for in.
  std::shared_ptr<const re2::RE2> expression;
  std::vector<std::pair<int, std::size_t>> groups;  ///< Each one's number, and its input.
};

enum class EventPart : std::uint8_t { Time, Event, Node, Name, Id, Peer, Key, Label, X, Y, Z, Lon, Lat };
inline constexpr std::array<std::string_view, 13> kEventParts = {"time",  "event", "node", "name", "id",  "peer", "key",
                                                                 "label", "x",     "y",    "z",    "lon", "lat"};

struct MappingRule {
  struct Equality {
    std::size_t input = 0;
    std::vector<std::string> texts;
  };

  std::string place;
  bool also = false;  ///< It applies even to a record that an earlier rule has taken.
  std::vector<InputMatch> matches;
  std::vector<Equality> when;
  std::vector<std::size_t> has;

  std::array<MappedValue, kEventParts.size()> parts;  ///< One that is not given has no choices.
  std::vector<std::pair<std::string, MappedValue>> fields;

  const MappedValue& operator[](EventPart part) const { return parts[indexOf(part)]; }
  bool gives(EventPart part) const { return !(*this)[part].choices.empty(); }
};

struct Renames {
  std::map<std::string, std::string> names;
  /// By the message's name in the input, which is empty for all of them, and the field's.
  std::map<std::pair<std::string, std::string>, std::string> fields;
  std::set<std::string> nodeFields;  ///< Fields and tables whose integers are nodes.
};

struct Mapping {
  /// With None, it only renames what another reader gives.
  enum class Format : std::uint8_t { None, Log, Csv, JsonLines, Tshark };

  std::vector<std::string> files;  ///< Its own, and then those that it uses.
  Format format = Format::None;
  std::vector<MappingInput> inputs;
  std::vector<MappingRule> rules;

  std::vector<InputMatch> lines;             ///< Of a log.
  std::vector<std::string> columns;          ///< Of a table without a header.
  std::vector<std::string> tsharkArguments;  ///< Its filter and the like.
  std::string tsharkPlace;

  std::string timeUnit;
  std::string timeFormat;
  bool sorted = false;
  /// The log is a running program's, so its reader knows the time and the node, and the rules need give neither.
  bool isLive = false;
  Duration repeatsWithin = 0;
  /// It is read with another trace, which may say when nodes come and go.
  bool othersTellPresence = false;

  NodeNames nodes;
  Renames renames;

  /// Whether its rules give sends, and cannot give a receive.
  bool givesOnlySends() const;
  /// Whether a rule gives events that say when nodes come and go.
  bool tellsPresence() const;
};

constexpr bool tellsPresence(EventKind kind) {
  return kind == EventKind::Node || kind == EventKind::Position || kind == EventKind::Leave;
}

/// The word of a rule that drops its records.
inline constexpr std::string_view kSkipWord = "skip";

/// A kind of event that a trace may have, in any case of letters.
std::optional<EventKind> eventKindNamed(std::string_view word);

/// The parts without which there is no such event, but for a position's coordinates.
std::vector<EventPart> partsNeededBy(EventKind kind);

/// `name` is a file, or one of the mappings in the folder `shipped`. Throws Error with the file, line and cause.
std::shared_ptr<const Mapping> loadMapping(const std::string& name, const std::string& shipped, bool isLive = false);

}  // namespace termos
