#include "uml/model.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "io/text.h"
#include "language/parse.h"
#include "uml/profile.h"

namespace termos::uml {
namespace {

/// The readers recurse over fragments, each of which is two levels.
constexpr int kMaxXmlDepth = 2 * ScenarioLimits().nesting + 32;

std::string localPart(std::string_view name) { return std::string(name.substr(name.find(':') + 1)); }

/// The names of its attributes and children.
std::vector<std::string> featuresOf(Element element) {
  std::vector<std::string> names;
  for (const pugi::xml_attribute attribute : element.attributes()) names.emplace_back(attribute.name());
  for (const Element child : element.children()) {
    if (child.type() == pugi::node_element) names.emplace_back(child.name());
  }
  return names;
}

struct Collector : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    if (node.type() == pugi::node_element) elements.push_back(node);
    deepest = std::max(deepest, depth());
    return true;
  }

  Elements elements;
  int deepest = 0;
};

}  // namespace

std::string typeOf(Element element) {
  for (const char* key : {"xmi:type", "xsi:type"}) {
    if (const pugi::xml_attribute type = element.attribute(key)) return localPart(type.value());
  }
  static const std::map<std::string, std::string> kImplied = {{"lifeline", "Lifeline"},
                                                              {"message", "Message"},
                                                              {"operand", "InteractionOperand"},
                                                              {"ownedRule", "Constraint"},
                                                              {"formalGate", "Gate"},
                                                              {"actualGate", "Gate"},
                                                              {"cfragmentGate", "Gate"},
                                                              {"generalOrdering", "GeneralOrdering"},
                                                              {"slot", "Slot"}};
  const auto implied = kImplied.find(element.name());
  return implied != kImplied.end() ? implied->second : localPart(element.name());
}

std::string nameOf(Element element) { return element.attribute("name").value(); }

std::vector<std::string> valuesOf(Element element, const char* feature) {
  std::vector<std::string> values;
  if (const pugi::xml_attribute attribute = element.attribute(feature)) values.emplace_back(attribute.value());
  for (const Element child : element.children(feature)) {
    std::string& value = values.emplace_back();
    for (const pugi::xml_node piece : child.children()) value += piece.value();
  }
  return values;
}

Elements subtreeOf(Element element) {
  Collector collector;
  collector.elements.push_back(element);
  element.traverse(collector);
  return std::move(collector.elements);
}

Model::Model(const SourceFile& file) : path_(file.path) {
  load(file);
  Collector collector;
  document_.traverse(collector);
  if (collector.deepest > kMaxXmlDepth) {
    throw Error(fmt::format("{}: its elements are nested more than {} deep", path_, kMaxXmlDepth));
  }
  // What only refers to an element, as a tool's own extensions do, has no id.
  for (const Element element : collector.elements) {
    const pugi::xml_attribute id = element.attribute("xmi:id");
    if (!element.attribute("xmi:idref") && !element.attribute("href")) elements_.push_back(element);
    if (!id) continue;
    const auto [first, isNew] = byId_.emplace(id.value(), element);
    // Two elements have one id. A reference could mean either, so it is made to lead nowhere.
    if (!isNew) first->second = {};
  }
  for (const Element element : document_.document_element().children()) noteApplication(element);
}

void Model::load(const SourceFile& file) {
  const pugi::xml_parse_result result =
      document_.load_buffer(file.text.data(), file.text.size(), pugi::parse_default | pugi::parse_ws_pcdata_single);
  for (std::size_t i = 0; i < file.text.size() && result.encoding == pugi::encoding_utf8; ++i) {
    if (i == 0 || file.text[i - 1] == '\n') lineStarts_.push_back(static_cast<std::ptrdiff_t>(i));
  }
  if (!result) {
    throw Error(fmt::format("{}: this is not a UML model, since it is not whole XML ({})", placeAt(result.offset),
                            result.description()));
  }
  // pugixml takes every encoding that it does not know for UTF-8, and checks nothing.
  for (std::string_view rest = file.text; !rest.empty() && result.encoding == pugi::encoding_utf8;) {
    const std::string_view here = rest;
    if (takeCharacter(rest) != 0xFFFD || here.starts_with("\xEF\xBF\xBD")) continue;
    throw Error(placeAt(here.data() - file.text.data()) + ": this is not UTF-8; save the model in that encoding");
  }
}

void Model::noteApplication(Element application) {
  for (const std::string& feature : featuresOf(application)) {
    const Element base = feature.starts_with("base_") ? target(application, feature.c_str()) : Element();
    if (!base) continue;
    if (isOfProfile(application)) {
      applications_[base].push_back(application);
    } else {
      foreign_[base].push_back(localPart(application.name()));
    }
  }
}

bool Model::isOfProfile(Element application) const {
  const std::string_view name = application.name();
  const std::string key = fmt::format("xmlns:{}", name.substr(0, name.find(':')));
  const std::string_view space =
      application.attribute(key.c_str()).as_string(application.parent().attribute(key.c_str()).value());
  if (!space.starts_with(kProfileFamily)) return false;
  if (const std::string_view version = space.substr(kProfileFamily.size()); version != kProfileVersion) {
    throw Error(fmt::format("{}: it has version {} of the TERMOS profile, and this termos reads version {}", path_,
                            version, kProfileVersion));
  }
  return true;
}

std::string Model::placeAt(std::ptrdiff_t offset) const {
  const auto line = std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin();
  return line > 0 ? fmt::format("{}:{}", path_, line) : path_;
}

std::string Model::placeOf(Element element) const { return placeAt(element.offset_debug()); }

Elements Model::targets(Element element, const char* feature) const {
  std::vector<std::string> ids =
      absl::StrSplit(element.attribute(feature).value(), absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
  for (const Element child : element.children(feature)) {
    ids.emplace_back(child.attribute("xmi:idref").as_string(child.attribute("href").value()));
  }
  Elements found;
  for (const std::string& id : ids) {
    const auto known = byId_.find(id.starts_with('#') ? id.substr(1) : id);
    found.push_back(known != byId_.end() ? known->second : Element());
  }
  return found;
}

Element Model::target(Element element, const char* feature) const {
  const Elements found = targets(element, feature);
  return found.empty() ? Element() : found.front();
}

Element Model::applied(const std::string& stereotype, Element element) {
  const auto known = applications_.find(element);
  if (known == applications_.end()) return {};
  for (const Element application : known->second) {
    if (localPart(application.name()) != stereotype) continue;
    read_.try_emplace(application);
    return application;
  }
  return {};
}

std::vector<std::string> Model::tags(Element application, const char* name) {
  read_[application].insert(name);
  return valuesOf(application, name);
}

std::string Model::tag(Element application, const char* name) {
  const std::vector<std::string> values = tags(application, name);
  return values.empty() ? "" : values.front();
}

Elements Model::tagTargets(Element application, const char* name) {
  read_[application].insert(name);
  return targets(application, name);
}

std::vector<std::string> Model::takeUnread(Element element) {
  std::vector<std::string> unread;
  if (!hasStereotype(element)) return unread;
  for (const Element application : applications_.at(element)) {
    const std::string stereotype = fmt::format("«{}»", localPart(application.name()));
    const auto [entry, isNew] = read_.try_emplace(application);
    if (isNew) unread.push_back(stereotype);
    for (const std::string& feature : featuresOf(application)) {
      const bool isTag = !feature.starts_with("base_") && feature.find(':') == std::string::npos;
      if (isTag && entry->second.insert(feature).second && !isNew) {
        unread.push_back(fmt::format("the tag '{}' of {}", feature, stereotype));
      }
    }
  }
  return unread;
}

std::vector<std::string> Model::takeForeign(Element element) {
  const auto known = foreign_.find(element);
  return known != foreign_.end() ? std::exchange(known->second, {}) : std::vector<std::string>();
}

}  // namespace termos::uml
