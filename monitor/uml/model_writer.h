#pragma once

#include <pugixml.hpp>
#include <string>
#include <vector>

#include "language/syntax.h"

namespace termos::uml {

/// An XMI document with one model, to which the profile is applied.
class ModelWriter {
 public:
  /// Keeps the reference.
  explicit ModelWriter(const syntax::File& file);

  pugi::xml_node model() const { return model_; }

  /// A new element of this metaclass, with an id of its own.
  pugi::xml_node add(pugi::xml_node owner, const char* feature, const std::string& metaclass,
                     const std::string& name = {});
  pugi::xml_node addExpression(pugi::xml_node owner, const char* feature, const std::string& text,
                               const std::string& name = {});
  pugi::xml_node addAnnotation(pugi::xml_node owner, const char* source);
  /// Gives the application, which holds the tagged values.
  pugi::xml_node apply(const std::string& stereotype, pugi::xml_node element);

  /// As its file writes it.
  std::string text(Span span) const;
  std::string text(const syntax::Expression& expression) const { return text(expression.span); }

  /// Throws Error if some text has no place in XML.
  std::string finish() const;

 private:
  pugi::xml_node identified(pugi::xml_node element);

  const syntax::File& file_;
  pugi::xml_document document_;
  pugi::xml_node model_;
  std::size_t ids_ = 0;
};

void setValue(pugi::xml_node element, const char* feature, const std::string& value);
/// For a feature with many values.
void addValue(pugi::xml_node element, const char* feature, const std::string& value);
void addReference(pugi::xml_node element, const char* feature, pugi::xml_node target);

}  // namespace termos::uml
