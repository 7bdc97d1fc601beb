#include "uml/model_writer.h"

#include <fmt/core.h>

#include <filesystem>
#include <sstream>

#include "core/error.h"
#include "io/text.h"
#include "uml/profile.h"

namespace termos::uml {
namespace {

/// A NUL would end pugixml's strings early, so the source is looked at, not the result.
void checkFitsXml(const SourceFile& source) {
  std::size_t line = 1;
  for (std::string_view rest = source.text; !rest.empty();) {
    const char32_t character = takeCharacter(rest);
    line += character == '\n' ? 1 : 0;
    const bool space = character == '\n' || character == '\r' || character == '\t' || character == '\f';
    if ((character < ' ' && !space) || character == 0xFFFE || character == 0xFFFF) {
      throw Error(fmt::format("{}:{}: XML cannot hold the character U+{:04X}; remove it", source.path, line,
                              static_cast<unsigned>(character)));
    }
  }
}

}  // namespace

ModelWriter::ModelWriter(const syntax::File& file) : file_(file) {
  pugi::xml_node declaration = document_.append_child(pugi::node_declaration);
  setValue(declaration, "version", "1.0");
  setValue(declaration, "encoding", "UTF-8");
  const std::string profile = fmt::format("{}{}", kProfileFamily, kProfileVersion);
  const std::string definition = fmt::format("{}#definition", kProfileFile);
  pugi::xml_node root = document_.append_child("xmi:XMI");
  setValue(root, "xmi:version", "20131001");
  setValue(root, "xmlns:xmi", "http://www.omg.org/spec/XMI/20131001");
  setValue(root, "xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance");
  setValue(root, "xmlns:ecore", "http://www.eclipse.org/emf/2002/Ecore");
  setValue(root, "xmlns:termos", profile);
  setValue(root, "xmlns:uml", "http://www.eclipse.org/uml2/5.0.0/UML");
  setValue(root, "xsi:schemaLocation", profile + " " + definition);

  model_ = identified(root.append_child("uml:Model"));
  setValue(model_, "name", printable(std::filesystem::path(file.source->path).stem().string()));
  pugi::xml_node application = add(model_, "profileApplication", "ProfileApplication");
  pugi::xml_node reference =
      addAnnotation(application, "http://www.eclipse.org/uml2/2.0.0/UML").append_child("references");
  setValue(reference, "xmi:type", "ecore:EPackage");
  setValue(reference, "href", definition);
  setValue(application.append_child("appliedProfile"), "href", fmt::format("{}#profile", kProfileFile));
}

pugi::xml_node ModelWriter::identified(pugi::xml_node element) {
  setValue(element, "xmi:id", fmt::format("_{}", ++ids_));
  return element;
}

pugi::xml_node ModelWriter::add(pugi::xml_node owner, const char* feature, const std::string& metaclass,
                                const std::string& name) {
  const pugi::xml_node element = owner.append_child(feature);
  setValue(element, "xmi:type", "uml:" + metaclass);
  identified(element);
  if (!name.empty()) setValue(element, "name", name);
  return element;
}

pugi::xml_node ModelWriter::addExpression(pugi::xml_node owner, const char* feature, const std::string& text,
                                          const std::string& name) {
  const pugi::xml_node expression = add(owner, feature, "OpaqueExpression", name);
  addValue(expression, "language", "TERMOS");
  addValue(expression, "body", text);
  return expression;
}

pugi::xml_node ModelWriter::addAnnotation(pugi::xml_node owner, const char* source) {
  const pugi::xml_node annotation = owner.append_child("eAnnotations");
  setValue(annotation, "xmi:type", "ecore:EAnnotation");
  setValue(identified(annotation), "source", source);
  return annotation;
}

pugi::xml_node ModelWriter::apply(const std::string& stereotype, pugi::xml_node element) {
  const pugi::xml_node application = identified(model_.parent().append_child(("termos:" + stereotype).c_str()));
  const std::string_view type = element.attribute("xmi:type").value();
  addReference(application, fmt::format("base_{}", type.substr(type.find(':') + 1)).c_str(), element);
  return application;
}

std::string ModelWriter::text(Span span) const {
  return (span.file != nullptr ? *span.file : *file_.source).text.substr(span.begin, span.end - span.begin);
}

std::string ModelWriter::finish() const {
  checkFitsXml(*file_.source);
  for (const auto& used : file_.usedFiles) checkFitsXml(*used);
  std::ostringstream out;
  document_.save(out, "  ");
  return out.str();
}

void setValue(pugi::xml_node element, const char* feature, const std::string& value) {
  element.append_attribute(feature).set_value(value.c_str());
}

void addValue(pugi::xml_node element, const char* feature, const std::string& value) {
  element.append_child(feature).text().set(value.c_str());
}

void addReference(pugi::xml_node element, const char* feature, pugi::xml_node target) {
  const std::string id = target.attribute("xmi:id").value();
  if (pugi::xml_attribute known = element.attribute(feature)) {
    known.set_value((known.value() + (" " + id)).c_str());
  } else {
    setValue(element, feature, id);
  }
}

}  // namespace termos::uml
