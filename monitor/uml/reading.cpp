#include "uml/reading.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/text.h"

namespace termos::uml {

std::string bodyOf(Element expression) {
  const std::vector<std::string> bodies = valuesOf(expression, "body");
  if (bodies.size() <= 1) return bodies.empty() ? "" : bodies.front();
  const std::vector<std::string> languages = valuesOf(expression, "language");
  const auto place = static_cast<std::size_t>(std::ranges::find(languages, "TERMOS") - languages.begin());
  if (place < languages.size() && place < bodies.size()) return bodies[place];
  throw Inexpressible("its expression has several bodies, and none in the language TERMOS");
}

std::string describe(Element element) {
  const std::string name = nameOf(element);
  if (!name.empty()) return fmt::format("{} '{}'", typeOf(element), name);
  return fmt::format("unnamed {} {}", typeOf(element), element.attribute("xmi:id").value());
}

void Reading::note(Element element, const std::string& text) {
  findings.push_back({false, fmt::format("{}: note: {}: {}", model.placeOf(element), describe(element), text)});
}

std::string Reading::leaveOut(Element element, const std::string& why, const std::string& draft) {
  const std::string text = fmt::format("left out: {}: {}", describe(element), why);
  findings.push_back({true, fmt::format("{}: {}", model.placeOf(element), text)});
  ++leftOut_;
  return asComment(printable(text)) + asComment(draft);
}

std::string Reading::leaveOutUnread(Element scope) {
  std::string comments;
  for (const Element element : subtreeOf(scope)) {
    for (const std::string& what : model.takeUnread(element)) {
      comments += leaveOut(element, what + " has no meaning here, or no scenario uses it");
    }
    for (const std::string& name : model.takeForeign(element)) {
      note(element, fmt::format("«{}» is from another profile, and has no effect", name));
    }
  }
  return comments;
}

std::string Reading::nameFor(Element element, const std::string& wanted, std::set<std::string>& taken) {
  std::string name = freshName(wanted, taken);
  if (name != wanted) note(element, fmt::format("it is called '{}' in the text", name));
  return name;
}

std::string Reading::valueOf(Element specification) const {
  if (!specification) throw Inexpressible("a value is missing");
  const std::string type = typeOf(specification);
  // Eclipse does not write a value that is the default.
  const pugi::xml_attribute value = specification.attribute("value");
  if (type == "OpaqueExpression") return asExpression(bodyOf(specification));
  if (type == "LiteralString") return asString(value.value());
  if (type == "LiteralBoolean") return asExpression(value.as_string("false"));
  if (type == "LiteralInteger" || type == "LiteralReal" || type == "LiteralUnlimitedNatural") {
    return asExpression(value.as_string("0"));
  }
  const Element instance = model.target(specification, "instance");
  if (typeOf(instance) == "EnumerationLiteral" || std::string_view(instance.name()) == "ownedLiteral") {
    return asString(nameOf(instance));
  }
  throw Inexpressible(fmt::format("its value is a UML {}; use a literal or an OpaqueExpression", type));
}

std::string Reading::textOf(Element constraint) const {
  const Element specification = constraint.child("specification");
  const std::string type = typeOf(specification);
  if (!specification) return {};
  if (type == "OpaqueExpression") return trimmed(bodyOf(specification));
  if (type == "LiteralString") return trimmed(specification.attribute("value").value());
  return valueOf(specification);
}

std::string Reading::clause(const std::string& prefix, Element application, const char* tag) {
  const std::string text = trimmed(model.tag(application, tag));
  return text.empty() ? "" : prefix + asExpression(text);
}

Lifelines::Lifelines(Element interaction, Reading& reading) : model_(reading.model) {
  std::set<std::string> taken = {"any", "true", "false", "not"};
  for (const Element lifeline : interaction.children("lifeline")) {
    const std::size_t place = elements_.size();
    const std::string own = nameOf(lifeline);
    elements_.push_back(lifeline);
    names_.push_back(own.empty() ? nameOf(model_.target(lifeline, "represents")) : own);
    roles_.push_back(reading.nameFor(lifeline, names_.back(), taken));
    places_[lifeline] = place;
    for (const Element fragment : model_.targets(lifeline, "coveredBy")) coveredBy_[fragment].insert(place);
  }
}

std::string Lifelines::list(const Places& places) const {
  std::string text;
  for (const std::size_t place : places) text += (text.empty() ? "" : ", ") + roles_[place];
  return text;
}

Places Lifelines::all() const { return placesOf(elements_); }

Places Lifelines::placesOf(const Elements& lifelines) const {
  Places places;
  for (const Element lifeline : lifelines) {
    if (const auto known = places_.find(lifeline); known != places_.end()) places.insert(known->second);
  }
  return places;
}

Places Lifelines::covered(Element fragment) const {
  const Places places = placesOf(model_.targets(fragment, "covered"));
  const auto known = coveredBy_.find(fragment);
  return places.empty() && known != coveredBy_.end() ? known->second : places;
}

}  // namespace termos::uml
