#include "uml/export.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/error.h"
#include "uml/export_interaction.h"

namespace termos::uml {
namespace {

/// Writes configurations as object diagrams: instances of one class, joined by instances of one association.
class SpatialWriter {
 public:
  explicit SpatialWriter(ModelWriter& writer) : writer_(writer) {
    node_ = writer_.add(writer_.model(), "packagedElement", "Class", "Node");
    link_ = writer_.add(writer_.model(), "packagedElement", "Association", "Link");
    ends_ = {addLinkEnd("one"), addLinkEnd("other")};
  }

  void write(const syntax::Configuration& configuration, const std::vector<syntax::Name>& roles, pugi::xml_node owner) {
    const pugi::xml_node package = writer_.add(owner, "packagedElement", "Package", configuration.name.text);
    writer_.apply("configuration", package);
    Instances instances;
    for (const syntax::Name& role : roles) instances[role.text] = addInstance(package, node_, role.text);
    for (const syntax::Constraint& constraint : configuration.constraints) add(constraint, package, instances);
  }

 private:
  using Instances = std::map<std::string, pugi::xml_node>;

  pugi::xml_node addLinkEnd(const char* name) {
    const pugi::xml_node end = writer_.add(link_, "ownedEnd", "Property", name);
    addReference(end, "type", node_);
    addReference(end, "association", link_);
    addReference(link_, "memberEnd", end);
    return end;
  }

  pugi::xml_node addInstance(pugi::xml_node package, pugi::xml_node classifier, const std::string& name) {
    const pugi::xml_node instance = writer_.add(package, "packagedElement", "InstanceSpecification", name);
    addReference(instance, "classifier", classifier);
    return instance;
  }

  pugi::xml_node addSlot(pugi::xml_node instance, pugi::xml_node feature) {
    const pugi::xml_node slot = writer_.add(instance, "slot", "Slot");
    addReference(slot, "definingFeature", feature);
    return slot;
  }

  void addSlots(pugi::xml_node instance, pugi::xml_node classifier, const std::vector<syntax::Pattern>& patterns) {
    for (const syntax::Pattern& pattern : patterns) {
      pugi::xml_node& feature = features_[{classifier, pattern.name.text}];
      if (!feature) feature = writer_.add(classifier, "ownedAttribute", "Property", pattern.name.text);
      writer_.addExpression(addSlot(instance, feature), "value", writer_.text(pattern.value));
    }
  }

  void addRow(const syntax::Constraint& constraint, pugi::xml_node package, const Instances& instances) {
    if (!row_) row_ = writer_.add(writer_.model(), "packagedElement", "Class", "Row");
    const pugi::xml_node row = addInstance(package, row_, {});
    const pugi::xml_node tags = writer_.apply("row", row);
    addReference(tags, "node", instances.at(constraint.role.text));
    setValue(tags, "table", constraint.key->name.text);
    setValue(tags, "key", writer_.text(constraint.key->value));
    addSlots(row, row_, constraint.patterns);
  }

  pugi::xml_node addLink(const syntax::Constraint& constraint, pugi::xml_node package, const Instances& instances) {
    const pugi::xml_node link = addInstance(package, link_, {});
    // UML has a link's ends in its slots, but Papyrus draws it from this.
    const pugi::xml_node drawn = writer_.addAnnotation(link, "InstanceEnd");
    const std::array nodes = {instances.at(constraint.role.text), instances.at(constraint.other.text)};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      addReference(drawn, "references", nodes[i]);
      addReference(writer_.add(addSlot(link, ends_[i]), "value", "InstanceValue"), "instance", nodes[i]);
    }
    return link;
  }

  void add(const syntax::Constraint& constraint, pugi::xml_node package, const Instances& instances) {
    using Kind = syntax::Constraint::Kind;
    if (constraint.condition) {
      const pugi::xml_node rule = writer_.add(package, "ownedRule", "Constraint");
      writer_.addExpression(rule, "specification", writer_.text(*constraint.condition));
    } else if (constraint.kind == Kind::Link) {
      const pugi::xml_node tags = writer_.apply("link", addLink(constraint, package, instances));
      for (const syntax::Name& label : constraint.labels) addValue(tags, "labels", label.text);
      if (constraint.labelVariable) setValue(tags, "variable", "$" + constraint.labelVariable->text);
    } else if (constraint.kind == Kind::NoLink) {
      writer_.apply("noLink", addLink(constraint, package, instances));
    } else if (constraint.kind == Kind::Absent && absent_.insert(instances.at(constraint.role.text)).second) {
      writer_.apply("absent", instances.at(constraint.role.text));
    } else if (constraint.kind == Kind::Row) {
      addRow(constraint, package, instances);
    } else if (constraint.kind == Kind::Attributes) {
      addSlots(instances.at(constraint.role.text), node_, constraint.patterns);
    }
  }

  ModelWriter& writer_;
  pugi::xml_node node_;
  pugi::xml_node link_;
  pugi::xml_node row_;  ///< Null until there is a row.
  std::array<pugi::xml_node, 2> ends_;
  std::map<std::pair<pugi::xml_node, std::string>, pugi::xml_node> features_;  ///< By class and name.
  std::set<pugi::xml_node> absent_;  ///< The text may say so twice, but a stereotype is applied once.
};

void writeDeclarations(const syntax::File& file, const Overrides& overrides, std::optional<double> range,
                       ModelWriter& writer) {
  const auto declare = [&](const char* stereotype, const std::string& name, const std::string& value) {
    return writer.apply(stereotype, writer.addExpression(writer.model(), "packagedElement", value, name));
  };
  for (const syntax::Definition& param : file.params) {
    const auto replaced = overrides.find(param.name.text);
    declare("param", param.name.text, replaced != overrides.end() ? replaced->second : writer.text(param.value));
  }
  for (const syntax::Definition& link : file.links) declare("range", link.name.text, writer.text(link.value));
  if (range && file.links.empty()) declare("range", std::string(kRangeLabel), fmt::format("{}", *range));
  for (const syntax::Function& function : file.functions) {
    const pugi::xml_node tags = declare("define", function.name.text, writer.text(function.body));
    for (const syntax::Name& parameter : function.parameters) addValue(tags, "parameters", parameter.text);
  }
  for (const syntax::Zone& zone : file.zones) {
    std::vector<std::string> corners;
    for (const syntax::Zone::Corner& corner : zone.corners) {
      corners.push_back(fmt::format("({}, {})", writer.text(corner.x), writer.text(corner.y)));
    }
    declare("zone", zone.name.text, fmt::to_string(fmt::join(corners, ", ")));
  }
  for (const syntax::StateRule& rule : file.rules) declare("rule", {}, writer.text(rule.span));
}

}  // namespace

std::string exportModel(const SourceFile& file, const std::vector<std::string>& scenarios, const Overrides& overrides,
                        Surroundings surroundings) {
  std::vector<Diagnostic> diagnostics;
  const syntax::File parsed = parseWithUses(file, diagnostics, {}, surroundings.uses);
  if (hasErrors(diagnostics)) throw Error(render(diagnostics));
  ModelWriter writer(parsed);
  writeDeclarations(parsed, overrides, surroundings.range, writer);
  for (const syntax::Waiver& waiver : parsed.waivers) {
    if (std::ranges::count(scenarios, waiver.scenario.text) == 0) continue;
    writer.apply("waiver", writer.addExpression(writer.model(), "packagedElement", writer.text(waiver.span), {}));
  }

  SpatialWriter spatial(writer);
  for (const syntax::Scenario& scenario : parsed.scenarios) {
    if (std::ranges::count(scenarios, scenario.name.text) == 0) continue;
    const pugi::xml_node package = writer.add(writer.model(), "packagedElement", "Package", scenario.name.text);
    for (const syntax::Configuration& each : scenario.configurations) spatial.write(each, scenario.roles, package);
    exportInteraction(scenario, package, writer);
  }
  return writer.finish();
}

}  // namespace termos::uml
