#pragma once

// A UML model as XMI stores it. Elements are XML nodes, and the null node is no element.

#include <map>
#include <pugixml.hpp>
#include <set>
#include <string>
#include <vector>

#include "language/scenario.h"

namespace termos::uml {

using Element = pugi::xml_node;
using Elements = std::vector<Element>;

/// Its metaclass, without "uml:". Eclipse leaves it out where the feature implies it.
std::string typeOf(Element element);
std::string nameOf(Element element);
/// A feature's texts, from an attribute or from children.
std::vector<std::string> valuesOf(Element element, const char* feature);
/// All the XML elements in it, itself first, in the order of the file.
Elements subtreeOf(Element element);

class Model {
 public:
  /// Throws Error if it is not XML, or has another version of the profile.
  explicit Model(const SourceFile& file);

  const Elements& elements() const { return elements_; }
  /// "file:line"
  std::string placeOf(Element element) const;

  /// Null for each reference that leads nowhere, or into another file.
  Elements targets(Element element, const char* feature) const;
  Element target(Element element, const char* feature) const;

  // What is asked for is remembered, so that no part of the profile is passed over in silence.

  /// The application of one of the profile's stereotypes to the element, or null.
  Element applied(const std::string& stereotype, Element element);
  /// Empty if the tag is not set, or there is no application.
  std::string tag(Element application, const char* name);
  std::vector<std::string> tags(Element application, const char* name);
  Elements tagTargets(Element application, const char* name);

  bool hasStereotype(Element element) const { return applications_.contains(element); }
  /// Of its stereotypes and their tags, those that nobody has asked for, such as "«within»". Each is given once.
  std::vector<std::string> takeUnread(Element element);
  /// The names of its stereotypes from other profiles. Each is given once.
  std::vector<std::string> takeForeign(Element element);

 private:
  void load(const SourceFile& file);
  void noteApplication(Element application);
  bool isOfProfile(Element application) const;
  std::string placeAt(std::ptrdiff_t offset) const;

  std::string path_;
  std::vector<std::ptrdiff_t> lineStarts_;  ///< Empty if offsets are not those of the file.
  pugi::xml_document document_;
  Elements elements_;
  std::map<std::string, Element> byId_;
  std::map<Element, Elements> applications_;
  std::map<Element, std::vector<std::string>> foreign_;
  std::map<Element, std::set<std::string>> read_;  ///< The tags, by application.
};

}  // namespace termos::uml
