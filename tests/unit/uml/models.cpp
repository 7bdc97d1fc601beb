#include "models.h"

#include <fmt/core.h>

#include <sstream>
#include <stdexcept>

#include "support/files.h"
#include "support/scenario_text.h"
#include "uml/export.h"

namespace termos::testing {

std::string exported(const std::string& text) {
  std::vector<std::string> names;
  for (const Scenario& scenario : loadScenarioText(text)) names.push_back(scenario.name);
  return uml::exportModel({"rules.termos", text}, names);
}

uml::Imported imported(const std::string& model) { return uml::importModel({"model.uml", model}); }

std::string flattened(const std::string& text) {
  std::string flat;
  for (const std::string& line : splitLines(text)) {
    std::istringstream words(line);
    for (std::string word; words >> word && word != "#";) flat += (flat.empty() ? "" : " ") + word;
  }
  return flat;
}

std::string findingsOf(const uml::Imported& result, bool leftOut) {
  std::string lines;
  for (const uml::Finding& finding : result.findings) {
    if (finding.leftOut == leftOut) lines += finding.text + "\n";
  }
  return lines;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  const std::size_t place = text.find(from);
  if (place == std::string::npos) throw std::runtime_error(from + " is not in " + text);
  return text.replace(place, from.size(), to);
}

std::string diagram(const std::vector<std::string>& parts) {
  std::string text = R"(<?xml version="1.0" encoding="UTF-8"?>
<uml:Model xmi:version="20131001" xmlns:xmi="http://www.omg.org/spec/XMI/20131001" xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML" xmi:id="model" name="design">
<packagedElement xmi:type="uml:Interaction" xmi:id="drawn" name="drawn">
<lifeline xmi:id="a" name="a"/><lifeline xmi:id="b" name="b"/><lifeline xmi:id="c" name="c"/>
)";
  for (const std::string& part : parts) text += part + "\n";
  return text + "</packagedElement>\n</uml:Model>\n";
}

namespace {

std::string occurrence(char end, const std::string& message, const std::string& lifeline) {
  return fmt::format(
      R"(<fragment xmi:type="uml:MessageOccurrenceSpecification" xmi:id="{0}-{1}" covered="{2}" message="{0}"/>)",
      message, end, lifeline);
}

std::string specification(const std::string& text) {
  return fmt::format(R"(<specification xmi:type="uml:LiteralString" value="{}"/>)", text);
}

}  // namespace

std::string sendOf(const std::string& message, const std::string& lifeline) {
  return occurrence('s', message, lifeline);
}

std::string receiveOf(const std::string& message, const std::string& lifeline) {
  return occurrence('r', message, lifeline);
}

std::string message(const std::string& name, const std::string& ends, const std::string& contents) {
  return fmt::format(R"(<message xmi:id="{0}" name="{0}"{1}{2}>{3}</message>)", name,
                     contains(ends, "s") ? fmt::format(R"( sendEvent="{}-s")", name) : "",
                     contains(ends, "r") ? fmt::format(R"( receiveEvent="{}-r")", name) : "", contents);
}

std::string invariant(const std::string& name, const std::string& lifeline, const std::string& condition) {
  return fmt::format(
      R"(<fragment xmi:type="uml:StateInvariant" name="{}" covered="{}"><invariant>{}</invariant></fragment>)", name,
      lifeline, specification(condition));
}

std::string operand(const std::string& guard, const std::string& fragments) {
  return fmt::format("<operand>{}<guard>{}</guard></operand>", fragments, specification(guard));
}

std::string combined(const std::string& operation, const std::string& covered, const std::string& operands) {
  return fmt::format(
      R"(<fragment xmi:type="uml:CombinedFragment" name="my {0}" covered="{1}" interactionOperator="{0}">{2}</fragment>)",
      operation, covered, operands);
}

}  // namespace termos::testing
