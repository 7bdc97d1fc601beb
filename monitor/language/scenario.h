#pragma once

// A checked scenario: every name is resolved to a number, params are replaced by their values, and nothing in it is
// refused by the static checks.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/operations.h"
#include "core/value.h"

namespace termos {

/// Places in Scenario::roles, ::variables and ::labels.
using Role = std::uint32_t;
using Variable = std::uint32_t;
using Label = std::uint32_t;

/// A bit per role.
using RoleSet = std::uint64_t;
inline constexpr std::size_t kMaxRoles = 16;
constexpr RoleSet only(Role role) { return RoleSet{1} << role; }

struct SourceFile {
  std::string path;
  std::string text;
};

/// Bytes of SourceFile::text; `line` is that of the first, from 1.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  int line = 0;
  const SourceFile* file = nullptr;  ///< If it is not the scenario's own, but one of Scenario::usedFiles.
};

/// Of a zone, in metres.
struct Corner {
  double x = 0;
  double y = 0;
};

/// A call of a `define` is replaced by its body. An argument that is a Constant, RoleId, Variable or Member stands in
/// for its parameter; any other is given to a Bind around the body.
struct Expression {
  enum class Kind : std::uint8_t {
    Constant,      ///< `constant`: a literal, a param, or what was folded from them.
    RoleId,        ///< The id of the node in role `index`.
    Variable,      ///< Variable `index`.
    Member,        ///< That of the enclosing quantifier, builder or Bind at depth `index`; the outermost has 0.
    Field,         ///< Field `name` of label `index`.
    HasField,      ///< Likewise.
    TimeOf,        ///< Of label `index`.
    PeerOf,        ///< Of label `index`.
    Attribute,     ///< Attribute `name` (x, y and z too) of the node that the one operand names.
    HasAttribute,  ///< Likewise.
    Distance,      ///< Two operands.
    Neighbours,    ///< One operand.
    RowField,      ///< Field `name` of a row of `table`. The operands are the node and the key.
    HasRowField,   ///< Likewise.
    HasRow,        ///< Likewise, with no `name`.
    Keys,          ///< Of `table`. The operand is the node.
    Nodes,         ///< No operand.
    Connected,     ///< Two operands, as have Hops and Bearing.
    Hops,
    Bearing,
    Inside,  ///< One operand, and the zone's `corners`.
    If,      ///< The condition and the two branches.
    List,    ///< Any number of operands.
    And,     ///< Two operands, as have Or and Implies.
    Or,
    Implies,
    ForAll,  ///< The set, then the body; `index` is its depth and `name` its member.
    Exists,  ///< Likewise, as are the next three.
    Select,
    Sum,
    Closure,
    Bind,   ///< A value, then the body in which Member `index` has that value.
    Apply,  ///< `operation` on one or two operands.
  };

  Kind kind = Kind::Constant;
  Operation operation = Operation::Equal;
  std::uint32_t index = 0;
  std::string name;
  OwnedValue constant;
  std::vector<Expression> operands;
  Span span;
  std::string table;
  std::vector<Corner> corners;
  std::optional<Span> call;  ///< If it is all that a call of a `define` became: that call.
};

/// `name = value`. If the value is just a Variable, it binds the variable or, when that is bound, compares with it.
struct Pattern {
  std::string name;
  Expression value;
  bool simple = false;  ///< The value is written as just a literal, param, role or variable.
};

struct Constraint {
  enum class Kind : std::uint8_t { Link, NoLink, Attribute, Absent, Where, Row };

  Kind kind = Kind::Link;
  Role role = 0;                          ///< Of all but Where.
  Role other = 0;                         ///< Of Link and NoLink.
  std::vector<std::string> labels;        ///< Of Link; none means any.
  std::optional<Variable> labelVariable;  ///< Of Link.
  Pattern pattern;                        ///< Of Attribute: `a(p = …, q = …)` gives a constraint per pattern.
  Expression condition;                   ///< Of Where.
  Span span;
  Pattern key;                  ///< Of Row. Its name is the table's.
  std::vector<Pattern> fields;  ///< Of Row, in the order of evaluation: the simple ones first.
};

struct Configuration {
  std::string name;  ///< Empty for the one that a scenario with no `config` is given.
  std::vector<Constraint> constraints;
  Span span;
};

/// A place in the configuration sequence.
struct Stage {
  std::size_t configuration = 0;
  std::optional<Duration> gap;  ///< Of the `change` that leads here.
};

/// An event as a statement or a `without` writes it.
struct EventForm {
  enum class Kind : std::uint8_t {
    Message,  ///< a -> b, c : n
    Send,     ///< a -> any : n
    Receive,  ///< any -> b : n
    Action,   ///< a does n
    Update,   ///< a updates n, a updates n[k]
  };

  Kind kind = Kind::Action;
  Role role = 0;                ///< Where its first event happens.
  std::vector<Role> receivers;  ///< Of a Message.
  std::string name;
  std::optional<Label> label;
  std::vector<Pattern> patterns;  ///< In the order of evaluation: the simple ones first.
  std::optional<Expression> where;
  Span span;
  std::optional<Pattern> key;  ///< Of the Update of a row. It is evaluated before the other patterns, and has no name.
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  enum class Kind : std::uint8_t {
    Event,     ///< events[0].
    Receives,  ///< `role` receives label `index`.
    Change,    ///< To place `index` of Scenario::sequence.
    Check,     ///< expressions[0], as have Await, Wait, Let and Within.
    Await,
    Wait,
    Let,  ///< Of variable `index`.
    Par,  ///< A block per operand, as have Alt and Either.
    Alt,  ///< A guard per block in `expressions`, but for a last `else`. `opt` is an Alt with one block.
    Either,
    Consider,  ///< `names`. This and the rest have one block.
    Without,   ///< `events`.
    Within,
    Repeat,  ///< `count` times.
    Assert,  ///< `assert e` holds a Check, and `assert within d {…}` a Within.
  };

  Kind kind = Kind::Event;
  RoleSet roles = 0;  ///< The roles that meet here: those of `over`, or of the enclosing block.
  Role role = 0;
  std::uint32_t index = 0;
  std::int64_t count = 0;
  bool unlessChange = false;  ///< Of Assert.
  std::vector<std::string> names;
  std::vector<EventForm> events;
  std::vector<Expression> expressions;
  std::vector<Block> blocks;
  Span span;  ///< Without its blocks: `within 2s`, `check x > 1`.
};

struct OncePer {
  std::vector<Variable> variables;
  std::optional<Duration> period;
};

struct Tolerance {
  double share = 0;
  std::vector<Expression> per;  ///< Each is a RoleId or a Variable.
};

/// An `on` rule. Its one role is number 0, and its label, if it has one, too.
struct StateRule {
  enum class Write : std::uint8_t { Put, Add, Erase };

  EventForm event;
  std::size_t variableCount = 0;  ///< Those that the event binds.
  Write write = Write::Put;
  std::optional<Pattern> key;   ///< If it writes a row. Its name is the table's.
  std::vector<Pattern> values;  ///< In the order of the text.
  std::optional<Expression> lifetime;
  Span span;
};

/// A `waive`, which may stand in another file than its scenario.
struct Waiver {
  std::string reason;
  Expression condition;  ///< It reads only role ids and variables. Its spans lie in the waiver's file.
  std::string path;
  int line = 0;
};

struct LinkRange {
  std::string label;
  double metres = 0;

  friend bool operator==(const LinkRange&, const LinkRange&) = default;
};

enum class ScenarioKind : std::uint8_t { Positive, Negative, Purpose };

struct Scenario {
  std::string name;
  std::string description;
  ScenarioKind kind = ScenarioKind::Positive;
  std::shared_ptr<const SourceFile> file;
  Span span;

  std::vector<LinkRange> ranges;  ///< Of its file, shortest first. With none, links come from `link` events.
  /// The `on` rules of its file, in the order of the text; null if it has none. The file's scenarios share the pointer.
  std::shared_ptr<const std::vector<StateRule>> rules;
  std::vector<std::shared_ptr<const SourceFile>> usedFiles;
  std::vector<std::string> roles;
  /// Without the $. The configurations' variables come first, in the order of the sequence.
  std::vector<std::string> variables;
  std::vector<std::string> labels;  ///< One per definition, so a local name may come twice.

  std::vector<Configuration> configurations;  ///< At least one.
  std::vector<Stage> sequence;                ///< At least one.
  std::optional<OncePer> oncePer;
  std::optional<Tolerance> tolerance;

  Block body;
  std::size_t leadingChanges = 0;  ///< The body begins with this many `change`s, so runs start in that window.
  bool startedByEvents = false;

  std::vector<Waiver> waivers;  ///< In the order of the files and their text.
};

/// The scenario's text at `span` on one line, without comments.
std::string quote(const Scenario& scenario, Span span);

}  // namespace termos
