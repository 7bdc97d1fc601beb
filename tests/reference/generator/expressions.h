#pragma once

// Scenarios and traces share a tiny vocabulary, so that they often meet:
//   messages and actions  p, q, r
//   fields                n and k (small numbers), to (a node), s (a set of nodes), ok (a boolean)
//   attributes            lane (a small number), kind ("car" or "rsu"), buddy (a node), on (a boolean)
//   link labels           near, far
//   params                T (a duration), N (2)

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "generator/random.h"
#include "generator/vocabulary.h"

namespace termos::reference {

/// What an expression may name.
struct Visible {
  std::set<std::string> roles;  ///< Those that are present.
  std::set<std::string> goneRoles;
  std::set<std::string> labels;
  std::map<std::string, Type> variables;  ///< With their $.
  std::set<std::string> members;
  const Vocabulary* vocabulary = nullptr;  ///< Null in a case without tables, defines, zones and rules.
};

/// Writes expressions of a given type. Some are evaluation errors on purpose.
class ExpressionWriter {
 public:
  ExpressionWriter(Random& random, Visible visible) : random_(random), visible_(std::move(visible)) {}

  std::string write(Type type, int depth);
  std::string truth(int depth);
  /// Of about the spacing of a trace's instants.
  std::string constantDuration();
  /// Makes the shape's choices (see choices.h), and fills its holes. It needs a vocabulary and a role.
  ///   @t @n @v @s @d  a truth, number, node, set or duration    @c  a constant duration
  ///   @h @g           a role or member                          @k  a key of `cache`
  ///   @a @b @r        an attribute, a table, a row              @j  a member that no hole uses
  ///   @i              a member that holes after `@:` may use    @H  and so on: the last @h again
  /// Unlike @h, @g is never that @i.
  std::string fill(std::string_view shape, int depth);

 private:
  bool turnsToState();
  std::string ofState(Type type, int depth);
  std::string fillHole(char hole, int depth);
  std::string comparison(int depth);
  std::string quantifier(int depth);
  std::string number(int depth);
  std::string simpleNumber();
  std::string node();
  std::string set(int depth);
  std::string duration(int depth);
  std::string holder();
  std::string field(const std::string& name, const std::string& otherwise);
  std::string attribute(const std::string& name, const std::string& otherwise);
  std::string variable(Type type, const std::string& otherwise);

  Random& random_;
  Visible visible_;
};

}  // namespace termos::reference
