#include "generator/expressions.h"

namespace termos::reference {

std::string ExpressionWriter::write(Type type, int depth) {
  switch (type) {
    case Type::Number:
      return number(depth);
    case Type::Node:
      return depth > 0 && turnsToState() ? ofState(type, depth) : node();
    case Type::Set:
      return set(depth);
    case Type::Truth:
      return truth(depth);
    case Type::Duration:
      return duration(depth);
    case Type::Text:
      break;
  }
  if (turnsToState()) return ofState(type, depth);
  return variable(type, attribute("kind", random_.word({"\"car\"", "\"near\""})));
}

/// A role or a quantifier's member; empty if there is none.
std::string ExpressionWriter::holder() {
  if (!visible_.members.empty() && random_.percent(70)) return random_.pick(visible_.members);
  return visible_.roles.empty() ? "" : random_.pick(visible_.roles);
}

std::string ExpressionWriter::field(const std::string& name, const std::string& otherwise) {
  return visible_.labels.empty() || random_.percent(30) ? otherwise : random_.pick(visible_.labels) + "." + name;
}

std::string ExpressionWriter::attribute(const std::string& name, const std::string& otherwise) {
  const std::string owner = holder();
  return owner.empty() ? otherwise : owner + "." + name;
}

std::string ExpressionWriter::variable(Type type, const std::string& otherwise) {
  std::vector<std::string> names;
  for (const auto& [name, itsType] : visible_.variables) {
    if (itsType == type) names.push_back(name);
  }
  return names.empty() || random_.percent(50) ? otherwise : random_.pick(names);
}

std::string ExpressionWriter::truth(int depth) {
  if (turnsToState()) return "(" + ofState(Type::Truth, depth) + ")";
  if (depth <= 0) return comparison(0);
  switch (random_.between(0, 7)) {
    case 0:
      return concat({"(not ", truth(depth - 1), ")"});
    case 1:
    case 2:
      return concat({"(", truth(depth - 1), random_.word({" and ", " or ", " or ", " xor ", " implies "}),
                     truth(depth - 1), ")"});
    case 3:
      return quantifier(depth - 1);
    default:
      return comparison(depth);
  }
}

std::string ExpressionWriter::comparison(int depth) {
  const std::string equality = random_.word({" = ", " = ", " <> ", " != "});
  const std::string order = random_.word({" < ", " <= ", " > ", " >= "});
  switch (random_.between(0, 11)) {
    case 0:
    case 1:
      return concat({node(), equality, node()});
    case 2:
      return concat({set(depth), random_.word({" includes ", " excludes "}), node()});
    case 3:
      return concat({set(depth), random_.word({" includesAll ", " excludesAll ", " = "}), set(depth)});
    case 4:
      return concat({duration(depth), random_.percent(75) ? order : equality, duration(depth)});
    case 5:
      return variable(Type::Truth, field("ok", attribute("on", "true")));
    case 6: {
      const std::string access = field("n", attribute(random_.word({"lane", "x", "buddy"}), ""));
      return access.empty() ? "false" : "has(" + access + ")";
    }
    case 7:
      return concat({write(Type::Text, 0), equality, random_.word({"\"car\"", "\"rsu\"", "\"near\""})});
    default:
      return concat({number(depth), random_.percent(60) ? order : equality, number(depth)});
  }
}

std::string ExpressionWriter::quantifier(int depth) {
  const std::string member = "i" + std::to_string(visible_.members.size());
  Visible inside = visible_;
  inside.members.insert(member);
  return concat({random_.word({"(forall ", "(exists "}), member, " in ", set(depth), " : ",
                 ExpressionWriter(random_, inside).truth(depth), ")"});
}

std::string ExpressionWriter::simpleNumber() {
  if (random_.percent(4)) return field(random_.word({"s", "ok", "nowhere"}), "9223372036854775807");
  const std::string literal = random_.word({"0", "1", "1", "2", "N", "1.0", "0.5", "-1", "\"1\""});
  if (random_.percent(25)) return literal;
  const std::string ofNode = attribute(random_.percent(85) ? "lane" : random_.word({"x", "y", "z"}), literal);
  return variable(Type::Number, field(random_.word({"n", "k"}), ofNode));
}

std::string ExpressionWriter::number(int depth) {
  if (turnsToState()) return ofState(Type::Number, depth);
  if (depth <= 0 || random_.percent(40)) return simpleNumber();
  switch (random_.between(0, 7)) {
    case 0:
      return concat({"size(", set(depth - 1), ")"});
    case 1:
      return concat({random_.word({"abs(", "-("}), number(depth - 1), ")"});
    case 2:
      return concat({random_.word({"min(", "max("}), number(depth - 1), ", ", number(depth - 1), ")"});
    case 3:
      return visible_.roles.empty() ? "3" : concat({"distance(", holder(), ", ", holder(), ")"});
    case 4:
      return concat({"(", duration(depth - 1), " / 500ms)"});
    case 5:
      return concat({"(", number(depth - 1), random_.word({" / ", " mod "}),
                     random_.word({"2", "-2", "1.5", variable(Type::Number, attribute("lane", "3")).c_str()}), ")"});
    default:
      return concat({"(", number(depth - 1), random_.word({" + ", " - ", " * "}), number(depth - 1), ")"});
  }
}

std::string ExpressionWriter::node() {
  if (turnsToState() && random_.percent(35)) return ofState(Type::Node, -1);
  const std::string literal = random_.word({"7", "\"7\"", "\"hub\""});
  if (!visible_.goneRoles.empty() && random_.percent(25)) return random_.pick(visible_.goneRoles);
  if (!visible_.labels.empty() && random_.percent(15)) return "peer(" + random_.pick(visible_.labels) + ")";
  if (visible_.roles.empty() || random_.percent(8)) return literal;
  return random_.percent(55) ? holder() : variable(Type::Node, field("to", attribute("buddy", literal)));
}

std::string ExpressionWriter::set(int depth) {
  if (turnsToState()) return ofState(Type::Set, depth);
  if (depth > 0 && random_.percent(30)) {
    return concat(
        {random_.word({"union(", "intersection(", "difference("}), set(depth - 1), ", ", set(depth - 1), ")"});
  }
  if (random_.percent(25)) return concat({"[", node(), random_.percent(70) ? ", " + node() : "", "]"});
  const std::string centre = random_.percent(85) ? holder() : node();
  return variable(Type::Set, field("s", centre.empty() ? "[]" : "neighbours(" + centre + ")"));
}

std::string ExpressionWriter::constantDuration() {
  if (visible_.vocabulary != nullptr && random_.percent(8)) return random_.word({"twice(250ms)", "twice(T)"});
  if (random_.percent(15)) return random_.word({"(1s - 1ns)", "(1s + 1ns)", "750ms", "250000us", "(T * 2)", "1min"});
  return random_.word({"0s", "500ms", "500ms", "1s", "1s", "1.5s", "2s", "3s", "T"});
}

std::string ExpressionWriter::duration(int depth) {
  if (turnsToState()) return ofState(Type::Duration, depth);
  if (!visible_.labels.empty() && random_.percent(35)) {
    const std::string time = "time(" + random_.pick(visible_.labels) + ")";
    if (random_.percent(50)) return concat({"(", time, random_.word({"", " / 3", " * 0.7", " * 6"}), " mod 2s)"});
    return concat({"abs(", time, " - time(", random_.pick(visible_.labels), "))"});
  }
  if (depth <= 0) return variable(Type::Duration, constantDuration());
  switch (random_.between(0, 5)) {
    case 0:
      return concat({"(", duration(depth - 1), random_.word({" + ", " + ", " - "}), duration(depth - 1), ")"});
    case 1:
      return concat({random_.word({"min(", "max("}), duration(depth - 1), ", ", duration(depth - 1), ")"});
    case 2:
      return concat({"(", duration(depth - 1), random_.word({" / 2", " / 3", " * 0.5", " / 0.3"}), ")"});
    default:
      return concat({"(", number(depth - 1), " * ", random_.word({"500ms", "1s"}), ")"});
  }
}

}  // namespace termos::reference
