#include "lsp/vocabulary.h"

#include <algorithm>
#include <vector>

namespace termos::lsp {
namespace {

const Term* findTerm(std::string_view word, bool function) {
  const auto found = std::ranges::find(terms(), word, &Term::word);
  return found != terms().end() && found->standsIn(Place::Function) == function ? &*found : nullptr;
}

}  // namespace

std::span<const Term> terms() {
  using enum Place;
  static const std::vector<Term> kTerms = {
      {"scenario", Declaration, R"(scenario name "description" { roles a, b  ... })",
       "A requirement: which nodes to watch, what they do, and what must follow."},
      {"param", Declaration, "param T = 2s", "A constant of this file, which `--set` can replace."},
      {"link", Declaration, "link radio <= 250", "Links the nodes that are at most so many metres apart."},
      {"use", Declaration, R"(use "common.termos")",
       "Takes in another file's params, ranges, zones, defines and `on` rules, but not its scenarios."},
      {"define", Declaration, "define closing(a, b) = a.speed - b.speed", "Names an expression with parameters."},
      {"zone", Declaration, "zone School = (0, 0), (100, 0), (100, 50)", "A polygon, in metres, for `inside`."},
      {"on", Declaration, "on m = n does read  put n(last = m.value)",
       "Writes an attribute or a row of a node for each such event. The write takes effect 1 ns later."},
      {"waive", Declaration, R"(waive loop_free where $dst = 17 "ticket 123")",
       "Accepts known violations of a scenario. They are still counted, but raise no alert."},
      {"put", Write, "put n.heard[peer(m)](seq = m.seq) for 5s", "Sets attributes, or replaces a row."},
      {"add", Write, "add n(airtime = m.airtime) for 1h", "Adds numbers to totals."},
      {"erase", Write, "erase n.heard[$k]", "Removes a row."},

      {"roles", Heading, "roles a, b", "Names the scenario's nodes. Each role is a different node."},
      {"config", Heading, "config Near { a -- b }",
       "A configuration: what must hold of the roles' links and attributes. The first holds at the start."},
      {"once", Heading, "once per $origin, $id for 5s", "Starts only one run for the same values of these variables."},
      {"tolerate", Heading, "tolerate 0.1 per a", "Lets this share of the runs fail without a violation."},
      {"absent", Constraint, "absent a", "The node is not present."},
      {"where", Constraint | Joint, "m = a does x where m.hops < 10",
       "A condition on an event, a configuration or a waiver."},

      {"assert", Statement, "assert within 2s { b -> a : reply }",
       "What is required. The steps before it say when the rule applies."},
      {"change", Statement, "change Near gap 1s", "Taken when the configuration changes to this one."},
      {"check", Statement, "check m.hops < 10", "Stops the run if the condition is false."},
      {"await", Statement, "await a.speed < 1", "Taken once the condition is true."},
      {"wait", Statement, "wait 2s", "Taken after this time."},
      {"let", Statement, "let $before = a.speed", "Binds a variable."},
      {"par", Statement, "par { ... } and { ... }", "All the blocks, independent of each other."},
      {"alt", Statement, "alt (guard) { ... } else { ... }", "The block of the first guard that is true."},
      {"opt", Statement, "opt (guard) { ... }", "The block if the guard is true, and else nothing."},
      {"either", Statement, "either { ... } or { ... }", "The block whose first step happens first."},
      {"consider", Statement, "consider request, reply { ... }",
       "Stops the run at an event with one of these names that no step takes."},
      {"without", Statement, "without a does stop { ... }", "Stops the run at such an event, if no step takes it."},
      {"within", Statement | AfterAssert, "within 2s { ... }",
       "Stops the run if the block is unfinished after this time."},
      {"repeat", Statement, "repeat 3 { ... }", "So many copies of the block."},
      {"unless", AfterAssert | Joint, "assert within 2s unless change { ... }",
       "A run that a change of the configuration stops is inconclusive, and does not fail."},
      {"does", Verb, "a does install(view = 3)", "An action at this node."},
      {"updates", Verb, "a updates route[$d]", "A change of one of this node's attributes or rows."},
      {"receives", Verb, "b receives m", "The receive at this node of the send that has this label."},
      {"any", Peer, "a -> any : hello", "Whatever peer the send or the receive has."},
      {"gap", Joint, "change Near gap 1s", "Lets the configuration begin up to this long after the last one stopped."},
      {"over", Joint, "check m.ok over a", "The roles that meet here, if not all."},
      {"per", Joint, "once per $id", "The roles or variables that tell the runs apart."},
      {"for", Joint, "once per $id for 5s", "How long a start is remembered, or a write lasts."},
      {"else", Joint | AfterBlock, "alt (guard) { ... } else { ... }", "The other branch of an `alt` or an `if`."},

      {"and", Joint | AfterBlock, "x > 1 and y > 1", "Both conditions. It also joins the blocks of a `par`."},
      {"or", Joint | AfterBlock, "x > 1 or y > 1", "One condition or both. It also joins the blocks of an `either`."},
      {"xor", Joint, "x > 1 xor y > 1", "Exactly one of the conditions."},
      {"implies", Joint, "has(m.ttl) implies m.ttl > 0", "If the first condition is true, so is the second."},
      {"mod", Joint, "m.seq mod 256", "The remainder, with the sign of the divisor."},
      {"includes", Joint, "m.members includes a", "The set has this member."},
      {"excludes", Joint, "m.members excludes a", "The set lacks this member."},
      {"includesAll", Joint, "m.members includesAll [a, b]", "The first set has every member of the second."},
      {"excludesAll", Joint, "m.members excludesAll [a, b]", "The first set has no member of the second."},
      {"in", Joint, "forall n in neighbours(a) : n.ready", "The set whose members are gone through."},
      {"from", Joint, "closure n from a : neighbours(n)", "The node or nodes at which a closure starts."},
      {"then", Joint, "if a.speed > 1 then 2s else 5s", "The value of an `if` whose condition is true."},
      {"not", Value, "not has(m.ttl)", "The opposite of a condition."},
      {"true", Value, "assert true", "`assert true` makes a test purpose, which a pass covers."},
      {"false", Value, "assert false", "`assert false` makes a negative requirement: the steps must never happen."},
      {"if", Value, "if a.speed > 1 then 2s else 5s", "One of two values."},
      {"forall", Value, "forall n in neighbours(a) : n.ready", "Whether the condition is true of every member."},
      {"exists", Value, "exists n in neighbours(a) : n.ready", "Whether the condition is true of some member."},
      {"select", Value, "select n in neighbours(a) : n.ready", "The members of which the condition is true."},
      {"sum", Value, "sum n in neighbours(a) : n.load", "The sum of a number over the members."},
      {"closure", Value, "closure n from a : neighbours(n)", "All the nodes that one or more such steps reach."},

      {"size", Function, "size(set)", "The number of members."},
      {"union", Function, "union(set, set)", "The members of either set."},
      {"intersection", Function, "intersection(set, set)", "The members of both sets."},
      {"difference", Function, "difference(set, set)", "The members of the first set that the second lacks."},
      {"abs", Function, "abs(x)", "A number or a duration without its sign."},
      {"min", Function, "min(x, y)", "The smaller of two numbers or durations."},
      {"max", Function, "max(x, y)", "The larger of two numbers or durations."},
      {"has", Function, "has(m.field)", "Whether a field, an attribute or a row is there."},
      {"time", Function, "time(label)", "The time of the event that has this label."},
      {"peer", Function, "peer(label)", "The peer of the event that has this label, or empty text."},
      {"distance", Function, "distance(node, node)", "The metres between two nodes."},
      {"neighbours", Function, "neighbours(node)", "The set of the nodes that are linked to this one."},
      {"keys", Function, "keys(role.table)", "The set of the table's keys."},
      {"nodes", Function, "nodes()", "The set of the present nodes."},
      {"connected", Function, "connected(node, node)", "Whether a path of links joins two nodes."},
      {"hops", Function, "hops(node, node)", "The fewest links between two nodes."},
      {"bearing", Function, "bearing(node, node)", "The direction to the second, in degrees clockwise from north."},
      {"inside", Function, "inside(node, zone)", "Whether the node lies in the zone or on its edge."},
      {"sqrt", Function, "sqrt(x)", "The square root."},
      {"floor", Function, "floor(x)", "The largest integer that is not above the number."},
      {"sin", Function, "sin(degrees)", "The sine of an angle in degrees."},
      {"cos", Function, "cos(degrees)", "The cosine of an angle in degrees."},
  };
  return kTerms;
}

const Term* findKeyword(std::string_view word) { return findTerm(word, false); }
const Term* findFunction(std::string_view word) { return findTerm(word, true); }

bool hasPlace(std::string_view keyword, Place place) {
  const Term* term = findKeyword(keyword);
  return term != nullptr && term->standsIn(place);
}

}  // namespace termos::lsp
