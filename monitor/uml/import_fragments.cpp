#include "uml/import_fragments.h"

#include <fmt/core.h>

#include "uml/agenda.h"

namespace termos::uml {
namespace {

bool isCombined(Element fragment) {
  const std::string type = typeOf(fragment);
  return type == "CombinedFragment" || type == "ConsiderIgnoreFragment";
}

/// The C of CHANGE(C), as original TERMOS models write it.
std::optional<std::string> configurationIn(const std::string& text) {
  const std::size_t open = text.find('(');
  if (open == std::string::npos || trimmed(text.substr(0, open)) != "CHANGE" || !text.ends_with(')')) return {};
  return trimmed(text.substr(open + 1, text.size() - open - 2));
}

}  // namespace

FragmentReader::FragmentReader(Element interaction, const Lifelines& lifelines, Configurations& configurations,
                               Reading& reading)
    : interaction_(interaction),
      lifelines_(lifelines),
      configurations_(configurations),
      reading_(reading),
      messages_(interaction, lifelines, reading) {}

std::string FragmentReader::read() {
  const std::string text = joined(block(interaction_, lifelines_.all()));
  return messages_.leaveOutUnwritten() + text;
}

std::string FragmentReader::joined(const Lines& lines) {
  std::string text;
  for (const Line& line : lines) text += indented(line.text, "");
  return text;
}

std::string FragmentReader::braced(const Lines& lines) { return "{\n" + indented(joined(lines)) + "}"; }

FragmentReader::Lines FragmentReader::block(Element owner, const Places& scope) {
  Lines lines;
  Elements steps;
  gather(owner, steps, lines);
  Agenda agenda(messages_);
  for (const Element step : steps) agenda.add(step, placesOf(step, scope));
  while (!agenda.empty()) {
    const auto [step, together] = agenda.take();
    const std::string type = typeOf(step);
    if (messages_.at(step) != nullptr) {
      addOccurrence(step, together, lines);
    } else if (isCombined(step)) {
      lines.push_back(combined(step, scope));
    } else if (type == "StateInvariant") {
      lines.push_back(invariant(step, scope));
    } else {
      const bool refers = type == "InteractionUse" || type == "PartDecomposition";
      lines.push_back({Line::Kind::Comment,
                       reading_.leaveOut(step, refers ? "a scenario cannot refer to another; draw its steps here"
                                                      : "TERMOS has no such element")});
    }
  }
  return lines;
}

void FragmentReader::gather(Element owner, Elements& steps, Lines& comments) {
  for (const Element fragment : owner.children("fragment")) {
    const std::string type = typeOf(fragment);
    const Message* message = messages_.at(fragment);
    if (type == "DestructionOccurrenceSpecification") {
      const std::string why = "a node's end is a change to a configuration in which it is absent";
      comments.push_back({Line::Kind::Comment, reading_.leaveOut(fragment, why)});
    }
    if (message != nullptr) {
      if (!message->action || fragment != message->receiveEnd) steps.push_back(fragment);
    } else if (type.ends_with("ExecutionSpecification")) {
      reading_.note(fragment, "an execution is no event of a trace, and has no effect");
    } else if (type == "MessageOccurrenceSpecification" && !reading_.model.targets(fragment, "message").empty()) {
      const Message* named = messages_.of(reading_.model.target(fragment, "message"));
      if (named != nullptr && named->fault) continue;  // That is reported, and says more.
      comments.push_back({Line::Kind::Comment, reading_.leaveOut(fragment, "its message does not have it as an end")});
    } else if (isCombined(fragment) && isPlainSequence(fragment)) {
      for (const Element operand : fragment.children("operand")) gather(operand, steps, comments);
    } else if (!type.ends_with("OccurrenceSpecification")) {  // What is left of those are the ends of executions.
      steps.push_back(fragment);
    }
  }
}

/// The roles that meet at the statement which it becomes.
Places FragmentReader::placesOf(Element step, const Places& scope) {
  if (isCombined(step) && (!takesOver(step) || lifelines_.covered(step).empty())) return scope;
  const Places places = placesUsedIn(step);
  return places.empty() ? scope : places;
}

/// None for an invariant that concerns all the roles of its block.
Places FragmentReader::placesUsedIn(Element fragment) {
  Model& model = reading_.model;
  if (typeOf(fragment) == "StateInvariant") {
    if (model.hasStereotype(fragment)) {
      return lifelines_.placesOf(model.tagTargets(model.applied("check", fragment), "over"));
    }
    try {
      if (configurationIn(reading_.textOf(fragment.child("invariant")))) return {};
    } catch (const Inexpressible&) {
      // The fault is reported when the fragment itself is read.
    }
  }
  Places places = lifelines_.covered(fragment);
  // Papyrus does not always keep a fragment's lifelines up to date with what is drawn in it.
  for (const Element operand : fragment.children("operand")) {
    // What is forbidden is no step, and may happen on any lifeline.
    if (operand == fragment.child("operand") && model.applied("without", fragment)) continue;
    for (const Element inner : operand.children("fragment")) places.merge(placesUsedIn(inner));
  }
  return places;
}

void FragmentReader::addOccurrence(Element occurrence, const std::vector<Message*>& together, Lines& lines) {
  Message& message = *messages_.at(occurrence);
  if (message.fault) {
    if (!message.written) lines.push_back({Line::Kind::Comment, messages_.leaveOut(message, *message.fault)});
  } else if (occurrence == message.sendEnd || message.source == nullptr) {
    lines.push_back({Line::Kind::Event, messages_.writeFirst(message, together)});
  } else if (message.source->written && !message.source->fault) {
    lines.push_back({Line::Kind::Other, messages_.writeReceive(message)});
  } else {
    const std::string why = "by the order of the model's fragments, it is received before it can be sent";
    lines.push_back({Line::Kind::Comment, messages_.leaveOut(message, why)});
  }
}

std::string FragmentReader::overClause(const Places& places, const Places& scope) const {
  return places == scope ? "" : " over " + lifelines_.list(places);
}

FragmentReader::Line FragmentReader::invariant(Element element, const Places& scope) {
  Model& model = reading_.model;
  try {
    const std::string text = reading_.textOf(element.child("invariant"));
    if (text.empty()) throw Inexpressible("it has no condition");
    const Element change = model.applied("change", element);
    if (const std::optional<std::string> named = configurationIn(text); named || change) {
      const std::string gap = reading_.clause(" gap ", change, "gap");
      return {.text = "change " + configurations_.use(named.value_or(text)) + gap};
    }
    if (model.applied("await", element)) return {.text = "await " + asCondition(text)};
    if (model.applied("wait", element)) return {.text = "wait " + asExpression(text)};
    if (const Element let = model.applied("let", element)) {
      return {.text = fmt::format("let {} = {}", asVariable(model.tag(let, "variable")), asExpression(text))};
    }
    const std::string condition = asCondition(text);
    return {.text = "check " + condition + overClause(placesOf(element, scope), scope), .condition = condition};
  } catch (const Inexpressible& why) {
    return {Line::Kind::Comment, reading_.leaveOut(element, why.what())};
  }
}

}  // namespace termos::uml
