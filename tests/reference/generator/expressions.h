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

#include "generator/random.h"

namespace termos::reference {

enum class Type : std::uint8_t { Number, Node, Set, Truth, Duration, Text };

/// What an expression may name.
struct Visible {
  std::set<std::string> roles;  ///< Those that are present.
  std::set<std::string> goneRoles;
  std::set<std::string> labels;
  std::map<std::string, Type> variables;  ///< With their $.
  std::set<std::string> members;
};

/// Writes expressions of a given type. Some are evaluation errors on purpose.
class ExpressionWriter {
 public:
  ExpressionWriter(Random& random, Visible visible) : random_(random), visible_(std::move(visible)) {}

  std::string write(Type type, int depth);
  std::string truth(int depth);
  /// Of about the spacing of a trace's instants.
  std::string constantDuration();

 private:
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
