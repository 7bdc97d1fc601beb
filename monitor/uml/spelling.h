#pragma once

// A model's text, spelt so that it is one name, word, expression or comment of a scenario file and no more.

#include <set>
#include <stdexcept>
#include <string>
#include <string_view>

namespace termos::uml {

/// Why an element has no place in a scenario. It is caught where the element can be left out.
class Inexpressible : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::string trimmed(std::string_view text);

bool isName(std::string_view text);
/// The nearest name that is not among those `taken`, which it joins.
std::string freshName(std::string_view text, std::set<std::string>& taken);

std::string asString(std::string_view text);
/// In quotes if it is no name.
std::string asWord(std::string_view text);

// These throw Inexpressible.
std::string asName(std::string_view text);
/// With its $, which the text may lack.
std::string asVariable(std::string_view text);
std::string asExpression(std::string_view text);
/// An expression that may stand in the brackets or braces that diagrams show around it.
std::string asCondition(std::string_view text);
/// One zone or `on` rule, as whole lines.
std::string asZoneOrRule(std::string_view text);
/// One `waive`, as whole lines.
std::string asWaiver(std::string_view text);

/// The labels that a condition may be reading: the m of `m.field`, `time(m)` and `peer(m)`.
std::set<std::string> labelsIn(std::string_view condition);

/// People call a message "ask()" or "ask(topic)", and mean the event "ask".
std::string eventNameIn(std::string_view messageName);

/// Whole lines, each beginning with `margin`.
std::string indented(std::string_view text, std::string_view margin = "  ");
std::string asComment(std::string_view text);

}  // namespace termos::uml
