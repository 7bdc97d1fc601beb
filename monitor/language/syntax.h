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
    Name,      ///< `name`: the member of a quantifier, a role or a param; in `time(m)` and `peer(m)`, a label.
    Variable,  ///< $`name`.
    Access,    ///< `name`.`member`: a label's field, or an attribute of a role or of a quantifier's member.
    List,      ///< [`operands`].
    Call,      ///< `name`(`operands`), `has` included.
    Unary,     ///< `name` is "not" or "-".
    Binary,    ///< `name` is the operator as it is written ("<>" too).
    ForAll,    ///< `name` in operands[0] : operands[1].
    Exists,
  };

  Kind kind = Kind::Literal;
  OwnedValue literal;
  Name name;
  Name member;
  std::vector<Expression> operands;
  Span span;  ///< With its parentheses.
};

struct Pattern {
  Name name;
  Expression value;
};

struct Constraint {
  enum class Kind : std::uint8_t { Link, NoLink, Attributes, Absent, Where };

  Kind kind = Kind::Link;
  Name role;                            ///< Of all but Where.
  Name other;                           ///< Of Link and NoLink.
  std::vector<Name> labels;             ///< Of Link; none means any.
  std::optional<Name> labelVariable;    ///< Of Link.
  std::vector<Pattern> patterns;        ///< Of Attributes, in the order of the text.
  std::optional<Expression> condition;  ///< Of Where.
  Span span;
};

struct Configuration {
  Name name;
  std::vector<Constraint> constraints;
  Span span;
};

struct Event {
  /// `a -> b, c : n`, `a -> any : n`, `any -> b : n` and `a does n`.
  enum class Kind : std::uint8_t { Message, Send, Receive, Action };

  Kind kind = Kind::Action;
  std::optional<Name> label;
  Name role;                    ///< Where its first event happens.
  std::vector<Name> receivers;  ///< Of a Message.
  Name name;
  std::vector<Pattern> patterns;  ///< In the order of the text.
  std::optional<Expression> where;
  Span span;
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

struct Scenario {
  Name name;
  std::string description;
  std::vector<Name> roles;
  std::vector<Configuration> configurations;
  std::optional<OncePer> oncePer;
  Block body;
  Span span;
};

/// `param name = value` or `link name <= value`.
struct Definition {
  Name name;
  Expression value;
};

struct File {
  std::shared_ptr<const SourceFile> source;
  std::vector<Definition> params;
  std::vector<Definition> links;
  std::vector<Scenario> scenarios;
};

}  // namespace termos::syntax
