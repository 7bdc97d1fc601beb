#include "language/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>
#include <vector>

#include "language/suggest.h"

namespace termos {
namespace {

using Table = std::initializer_list<std::pair<std::string_view, std::string_view>>;

std::string_view lookUp(std::string_view key, Table table, std::string_view otherwise = {}) {
  for (const auto& [candidate, text] : table) {
    if (candidate == key) return text;
  }
  return otherwise;
}

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::optional<Advice> adviceOnMisspelling(std::string_view word, std::string_view what,
                                          const std::vector<std::string>& keywords) {
  if (std::ranges::find(keywords, word) != keywords.end()) return std::nullopt;
  const std::optional<std::string> meant = likelyMeant(word, keywords);
  if (!meant) return std::nullopt;
  return Advice{fmt::format("no {} begins with '{}'", what, word), fmt::format("did you mean '{}'?", *meant), *meant};
}

std::optional<Advice> adviceOnDeclaration(std::string_view word) {
  if (!isOneOf(word, {"scenario", "param", "link", "use", "define", "zone", "on", "waive"})) return std::nullopt;
  return Advice{fmt::format("'{}' cannot stand inside a scenario", word),
                "add the '}' that is missing above, or move it out of the scenario"};
}

}  // namespace

std::string_view formOf(std::string_view keyword) {
  return lookUp(
      keyword,
      {{"param", "write it like: param T = 2s"},
       {"link", "write it like: link radio <= 250"},
       {"use", "write it like: use \"common.termos\""},
       {"define", "write it like: define closing(a, b) = a.speed - b.speed; a value with no arguments is a 'param'"},
       {"zone", "list three or more corners, in order around it: zone School = (0, 0), (100, 0), (100, 50)"},
       {"on",
        "write 'on' and an event at a node n, then one of: put n(f = 1) for 5s   add n.t[k](f = 1)   erase n.t[k]"},
       {"waive", "write it like: waive loop_free where $dst = 17 \"ticket 123\""},
       {"tolerate", "write it like: tolerate 0.1, or: tolerate 0.1 per a, $flow"},
       {"if", "write it like: if a.speed > 1 then 2s else 5s"},
       {"select", "write it like: select n in neighbours(a) : n.speed > 1"},
       {"sum", "write it like: sum n in neighbours(a) : n.load"},
       {"closure", "write it like: closure n from a : neighbours(n)"},
       {"scenario", "write it like: scenario name \"description\" { roles a, b  ... }"},
       {"config",
        "constraints are written like: a -- b   a -- b : label   a -/- b   a(lane = 1)   "
        "a.route[b](metric = 1)   absent a   where e"},
       {"once", "write it like: once per $origin, $id for 5s"},
       {"event",
        "events are written like: a -> b : name(field = 1)   a -> any : name   any -> b : name   a does name   "
        "a updates name"},
       {"change", "write it like: change Near, or: change Near gap 1s"},
       {"check", "write it like: check m.hops < 10"},
       {"await", "write it like: await a.speed < 1"},
       {"wait", "write it like: wait 2s"},
       {"let", "write it like: let $before = a.speed"},
       {"par", "write it like: par { ... } and { ... }"},
       {"alt", "write it like: alt (guard) { ... } else (guard) { ... } else { ... }"},
       {"opt", "write it like: opt (guard) { ... }"},
       {"either", "write it like: either { ... } or { ... }"},
       {"consider", "write it like: consider request, reply { ... }"},
       {"without", "write it like: without a does stop { ... }"},
       {"within", "write it like: within 2s { ... }"},
       {"repeat", "write it like: repeat 3 { ... }"},
       {"assert", "write it like: assert m.hops < 10, or: assert within 2s unless change { ... }"},
       {"value", "write a value, such as 2s, 100 or \"text\""}},
      "a file holds 'scenario', 'param', 'link', 'define', 'zone', 'on', 'waive' and 'use' declarations");
}

Advice adviceOnUml(std::string_view fragment) {
  const std::string_view instead =
      lookUp(fragment,
             {{"loop", "write 'repeat n { ... }' for a fixed count; every starting event has its own run anyway"},
              {"neg", "write the forbidden steps and then 'assert false', or use 'without event { ... }'"},
              {"strict", "put 'check true' between the steps: it is a meeting point, so it orders them"},
              {"ignore", "remove it: events that no step takes pass by. 'consider' names those that may not"},
              {"break", "write 'alt (guard) { ... } else { ... }', with the rest of the steps in the 'else'"},
              {"critical", "write 'consider names { ... }' or 'without events { ... }' to keep other events out"}},
             "write the steps one after the other: a block is a weak sequence already");
  return {fmt::format("UML's '{}' is not part of the language", fragment), std::string(instead)};
}

std::optional<Advice> adviceOnStatementOpening(std::string_view word) {
  if (std::optional<Advice> advice = adviceOnDeclaration(word)) return advice;
  if (isOneOf(word, {"roles", "config", "once", "tolerate"})) {
    return Advice{fmt::format("'{}' is out of place or unfinished", word),
                  "a scenario has 'roles a, b', then each 'config Name { ... }', then 'once per $v', then "
                  "'tolerate 0.1', then statements"};
  }
  if (isOneOf(word, {"where", "gap", "for", "and", "or", "xor", "implies", "mod", "includes", "excludes", "includesAll",
                     "excludesAll", "else", "over", "unless"})) {
    const std::string_view help =
        lookUp(word,
               {{"where", "'where' and a condition follow an event; a condition on its own is a 'check'"},
                {"gap", formOf("change")},
                {"for", formOf("once")},
                {"and", "'and' joins two conditions, or two blocks of a 'par'"},
                {"or", "'or' joins two conditions, or two blocks of an 'either'"},
                {"else", formOf("alt")},
                {"over", "'over' and roles follow 'check e', 'par', 'alt (guard)', 'opt (guard)' or 'consider names'"},
                {"unless", formOf("assert")}},
               "an operator needs an expression on each side");
    return Advice{fmt::format("'{}' is out of place or unfinished", word), std::string(help)};
  }
  if (word == "if") return Advice{"no statement begins with 'if'", std::string(formOf("alt"))};
  return adviceOnMisspelling(word, "statement",
                             {"assert", "check", "change", "within", "without", "wait", "await", "let", "par", "alt",
                              "opt", "either", "consider", "repeat", "config", "once", "where", "tolerate"});
}

std::optional<Advice> adviceOnConstraintOpening(std::string_view word) {
  if (std::optional<Advice> advice = adviceOnDeclaration(word)) return advice;
  return adviceOnMisspelling(word, "constraint", {"absent", "where"});
}

std::string_view keywordOf(Statement::Kind kind) {
  constexpr std::array<std::string_view, 15> kKeywords = {"event",    "receives", "change", "check",  "await",
                                                          "wait",     "let",      "par",    "alt",    "either",
                                                          "consider", "without",  "within", "repeat", "assert"};
  return kKeywords[static_cast<std::size_t>(kind)];
}

bool isTimeUnit(std::string_view word) { return isOneOf(word, {"ns", "us", "ms", "s", "min", "h"}); }

}  // namespace termos
