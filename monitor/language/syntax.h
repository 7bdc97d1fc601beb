#pragma once

// A scenario file as it is written: no name is resolved, nothing is folded, and no shorthand is expanded.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "language/scenario.h"

namespace termos::syntax {

/// A name without its quotes, or a variable without its $.
struct Name {
  std::string text;
  Span span;
};

/// Parentheses leave no node of their own.
struct Expression {
  enum class Kind : std::uint8_t {
    Literal,   ///< `literal`. A minus sign directly before a number or a duration is part of it.
    Name,      ///< `name`: a member, a define's parameter, a role or a param. As an argument, a label or a zone too.
    Variable,  ///< $`name`.
    Access,    ///< `name`.`member`: a label's field, an attribute of a node, or the table in `keys(a.t)`.
    List,      ///< [`operands`].
    Call,      ///< `name`(`operands`): a define or else a built-in function, `has`, `keys` and `inside` included.
    Unary,     ///< `name` is "not" or "-".
    Binary,    ///< `name` is the operator as it is written ("<>" too).
    ForAll,    ///< `name` in operands[0] : operands[1].
    Exists,    ///< Likewise, as are Select and Sum.
    Select,
    Sum,
    Closure,   ///< `name` from operands[0] : operands[1].
    If,        ///< The condition and the two branches.
    Row,       ///< `name`.`member`[operands[0]], which may only stand in `has`.
    RowField,  ///< `name`.`member`[operands[0]].`field`.
  };

  Kind kind = Kind::Literal;
  OwnedValue literal;
  Name name;
  Name member;
  std::vector<Expression> operands;
  Span span;  ///< With its parentheses.
  Name field;
};

struct Pattern {
  Name name;
  Expression value;
};

struct Constraint {
  enum class Kind : std::uint8_t { Link, NoLink, Attributes, Absent, Where, Row };

  Kind kind = Kind::Link;
  Name role;                            ///< Of all but Where.
  Name other;                           ///< Of Link and NoLink.
  std::vector<Name> labels;             ///< Of Link; none means any.
  std::optional<Name> labelVariable;    ///< Of Link.
  std::vector<Pattern> patterns;        ///< Of Attributes and Row, in the order of the text.
  std::optional<Expression> condition;  ///< Of Where.
  Span span;
  std::optional<Pattern> key;  ///< Of Row: `role`.table[key]. Its name is the table's.
};

struct Configuration {
  Name name;
  std::vector<Constraint> constraints;
  Span span;
};

struct Event {
  /// `a -> b, c : n`, `a -> any : n`, `any -> b : n`, `a does n` and `a updates n`.
  enum class Kind : std::uint8_t { Message, Send, Receive, Action, Update };

  Kind kind = Kind::Action;
  std::optional<Name> label;
  Name role;                    ///< Where its first event happens.
  std::vector<Name> receivers;  ///< Of a Message.
  Name name;
  std::vector<Pattern> patterns;  ///< In the order of the text.
  std::optional<Expression> where;
  Span span;
  std::optional<Expression> key;  ///< Of `a updates n[key]`.
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  enum class Kind : std::uint8_t {
    Event,     ///< events[0].
    Receives,  ///< `role` receives `name`.
    Change,    ///< To configuration `name`; the gap, if it has one, is expressions[0].
    Check,     ///< expressions[0], as have Await, Wait, Let, Within and Repeat.
    Await,
    Wait,
    Let,  ///< Of variable `name`.
    Par,  ///< A block per operand, as have Alt, Opt and Either.
    Alt,  ///< A guard per block in `expressions`, but for a last plain `else`.
    Opt,
    Either,
    Consider,  ///< `names`. This and the rest have one block.
    Without,   ///< `events`.
    Within,
    Repeat,
    Assert,  ///< With a block, expressions[0] is its `within`, if it has one. `assert e` has expressions[0] alone.
  };

  Kind kind = Kind::Event;
  Name role;
  Name name;
  std::vector<Name> names;
  std::vector<Name> over;  ///< Empty without `over`.
  bool unlessChange = false;
  std::vector<Event> events;
  std::vector<Expression> expressions;
  std::vector<Block> blocks;
  Span span;  ///< Up to its first block.
};

struct OncePer {
  std::vector<Name> variables;
  std::optional<Expression> period;
  Span span;
};

/// `tolerate share per …`.
struct Tolerance {
  Expression share;
  std::vector<Expression> per;  ///< Each is a Name, of a role, or a Variable.
  Span span;
};

struct Scenario {
  Name name;
  std::string description;
  std::vector<Name> roles;
  std::vector<Configuration> configurations;
  std::optional<OncePer> oncePer;
  Block body;
  Span span;
  std::optional<Tolerance> tolerance;
};

/// `param name = value` or `link name <= value`.
struct Definition {
  Name name;
  Expression value;
};

/// `define name(parameters) = body`.
struct Function {
  Name name;
  std::vector<Name> parameters;  ///< At least one.
  Expression body;
};

struct Zone {
  struct Corner {
    Expression x;
    Expression y;
  };

  Name name;
  std::vector<Corner> corners;
};

/// `on event put role.table[key](values) for lifetime`.
struct StateRule {
  enum class Write : std::uint8_t { Put, Add, Erase };

  Event event;
  Write write = Write::Put;
  Name role;                    ///< The one that the write names.
  std::optional<Pattern> key;   ///< If it writes a row. Its name is the table's.
  std::vector<Pattern> values;  ///< In the order of the text.
  std::optional<Expression> lifetime;
  Span span;
};

/// `waive scenario where condition "reason"`.
struct Waiver {
  Name scenario;
  std::optional<Expression> condition;
  std::string reason;
  Span span;
};

/// `parse` gives one file's own declarations. `parseWithUses` (language/uses.h) adds those of the files that it uses,
/// each where its `use` stands; their spans have Span::file.
struct File {
  std::shared_ptr<const SourceFile> source;
  std::vector<Definition> params;
  std::vector<Definition> links;
  std::vector<Scenario> scenarios;
  std::vector<Function> functions;
  std::vector<Zone> zones;
  std::vector<StateRule> rules;
  std::vector<Name> uses;  ///< The paths as they are written.
  std::vector<std::shared_ptr<const SourceFile>> usedFiles;
  std::vector<Waiver> waivers;  ///< Only its own, as with scenarios.
};

}  // namespace termos::syntax
