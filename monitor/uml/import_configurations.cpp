#include "uml/import_configurations.h"

#include <fmt/core.h>

#include <algorithm>

namespace termos::uml {
namespace {

/// Turns one object diagram into constraints.
class DiagramReader {
 public:
  DiagramReader(Element package, const Lifelines& lifelines, Reading& reading)
      : package_(package), lifelines_(lifelines), reading_(reading), model_(reading.model) {}

  std::string read() && {
    for (const Element element : package_.children("packagedElement")) {
      if (typeOf(element) != "InstanceSpecification") continue;
      for (const Element classifier : model_.targets(element, "classifier")) classifiers_.insert(classifier);
      if (!model_.applied("row", element)) findRole(element);
    }
    for (const Element element : package_.children()) {
      try {
        add(element);
      } catch (const Inexpressible& why) {
        binders_ += reading_.leaveOut(element, why.what());
      }
    }
    for (const std::size_t place : lifelines_.all()) {
      if (drawn_.contains(place)) continue;
      binders_ += reading_.leaveOut(lifelines_.elements()[place],
                                    fmt::format("{} does not say whether it is present; add an instance of its name, "
                                                "with «absent» if it is not",
                                                describe(package_)));
    }
    return binders_ + rows_ + readers_ + reading_.leaveOutUnread(package_);
  }

 private:
  void findRole(Element instance) {
    for (const std::size_t place : lifelines_.all()) {
      if (lifelines_.name(place) != nameOf(instance) || nameOf(instance).empty()) continue;
      roles_[instance] = lifelines_.role(place);
      drawn_.insert(place);
      return;
    }
  }

  void add(Element element) {
    const std::string feature = element.name();
    const std::string type = typeOf(element);
    if (feature != "packagedElement" && feature != "ownedRule") return;
    if (type == "Constraint") {
      readers_ += "where " + asCondition(reading_.textOf(element)) + "\n";
    } else if (const Element tags = model_.applied("row", element)) {
      addRow(element, tags);
    } else if (roles_.contains(element)) {
      addNode(element);
    } else if (type == "InstanceSpecification") {
      addLink(element);
    } else if (type != "Class" && !classifiers_.contains(element)) {
      throw Inexpressible("a configuration holds instances, links between them, and constraints");
    }
  }

  /// The two sides of its pattern.
  std::pair<std::string, std::string> readSlot(Element slot) const {
    const std::string attribute = nameOf(model_.target(slot, "definingFeature"));
    if (attribute.empty()) throw Inexpressible("a slot needs a defining feature with a name, in this file");
    const Element specification = slot.child("value");
    if (specification.next_sibling("value")) throw Inexpressible("a slot has one value; a set is written [a, b]");
    const auto other = roles_.find(model_.target(specification, "instance"));
    return {asWord(attribute), other != roles_.end() ? other->second : reading_.valueOf(specification)};
  }

  void addRow(Element row, Element tags) {
    const Elements nodes = model_.tagTargets(tags, "node");
    const std::string table = model_.tag(tags, "table");
    const std::string key = model_.tag(tags, "key");
    if (nodes.size() != 1 || !roles_.contains(nodes[0]) || table.empty()) {
      throw Inexpressible("a «row» needs a 'table', and as its 'node' an instance that has a lifeline's name");
    }
    std::string fields;
    for (const Element slot : row.children("slot")) {
      const auto [field, value] = readSlot(slot);
      fields += fmt::format("{}{} = {}", fields.empty() ? "(" : ", ", field, value);
    }
    rows_ += fmt::format("{}.{}[{}]{}\n", roles_.at(nodes[0]), asWord(table), asExpression(key),
                         fields.empty() ? "" : fields + ")");
  }

  void addNode(Element instance) {
    const std::string& role = roles_.at(instance);
    if (model_.applied("absent", instance)) binders_ += "absent " + role + "\n";
    if (instance.child("specification")) throw Inexpressible("a node has no value of its own; use slots");
    for (const Element slot : instance.children("slot")) {
      const auto [attribute, value] = readSlot(slot);
      const bool bareVariable = value.starts_with('$') && isName("_" + value.substr(1));
      const bool reads = !bareVariable && value.find('$') != std::string::npos;
      (reads ? readers_ : binders_) += fmt::format("{}({} = {})\n", role, attribute, value);
    }
  }

  /// UML has them in slots, and Papyrus in an annotation.
  Elements endsOf(Element link) const {
    Elements slotted;
    for (const Element slot : link.children("slot")) slotted.push_back(model_.target(slot.child("value"), "instance"));
    const Elements drawn =
        model_.targets(link.find_child_by_attribute("eAnnotations", "source", "InstanceEnd"), "references");
    if (drawn.empty()) return slotted;
    if (!slotted.empty() && !std::ranges::is_permutation(slotted, drawn)) {
      throw Inexpressible("its slots do not name the instances that it is drawn between");
    }
    return drawn;
  }

  void addLink(Element link) {
    const Elements ends = endsOf(link);
    if (ends.size() != 2 || !roles_.contains(ends[0]) || !roles_.contains(ends[1])) {
      throw Inexpressible("it has no lifeline's name, and is no link between two instances that have");
    }
    const bool linked = !model_.applied("noLink", link);
    binders_ += fmt::format("{} {} {}{}\n", roles_.at(ends[0]), linked ? "--" : "-/-", roles_.at(ends[1]),
                            linked ? labelsOf(link) : "");
  }

  std::string labelsOf(Element link) {
    const Element tags = model_.applied("link", link);
    // Original TERMOS models make a stereotype of each label.
    const std::vector<std::string> labels = tags ? model_.tags(tags, "labels") : model_.takeForeign(link);
    const std::string variable = trimmed(model_.tag(tags, "variable"));
    if (!variable.empty() && !labels.empty()) throw Inexpressible("a link has labels or a variable, not both");
    std::string text = variable.empty() ? "" : " : " + asVariable(variable);
    for (const std::string& label : labels) text += (text.empty() ? " : " : " | ") + asWord(label);
    if (!tags && !labels.empty()) reading_.note(link, "its stereotypes are read as link labels");
    return text;
  }

  Element package_;
  const Lifelines& lifelines_;
  Reading& reading_;
  Model& model_;
  std::map<Element, std::string> roles_;  ///< By instance.
  Places drawn_;
  std::set<Element> classifiers_;
  // A diagram has no order, but the text must bind a variable before it computes with it.
  std::string binders_;
  std::string rows_;  ///< They may do both, so they keep the order of the model.
  std::string readers_;
};

}  // namespace

Element Configurations::find(const std::string& name) {
  for (Element around = interaction_.parent(); around; around = around.parent()) {
    Elements found;
    for (const Element element : around.children("packagedElement")) {
      if (nameOf(element) == name && reading_.model.applied("configuration", element)) found.push_back(element);
    }
    if (found.size() > 1) throw Inexpressible(fmt::format("two configurations are called '{}'", name));
    if (!found.empty()) return found.front();
  }
  throw Inexpressible(fmt::format("no package around the interaction holds a «configuration» called '{}'", name));
}

std::string Configurations::useFirst(const std::string& name) {
  const Element package = find(name);
  std::string& known = names_[package];
  if (known.empty()) {
    known = reading_.nameFor(package, name, taken_);
    text_ += fmt::format("config {} {{\n{}}}\n", known, indented(DiagramReader(package, lifelines_, reading_).read()));
  }
  return known;
}

std::string Configurations::use(const std::string& name) {
  if (names_.empty()) throw Inexpressible("a change needs a configuration to start from: set 'initialConfiguration'");
  return useFirst(name);
}

}  // namespace termos::uml
