#pragma once

// The parts of a JUnit report.

#include <pugixml.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "io/text.h"

namespace termos::junit {

inline std::string linesOf(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text.append(printable(line)).append("\n");
  return text;
}

inline void set(pugi::xml_node node, const char* attribute, std::string_view value) {
  node.append_attribute(attribute) = printable(value).c_str();
}

inline pugi::xml_node addCase(pugi::xml_node suite, std::string_view group, std::string_view name) {
  const pugi::xml_node test = suite.append_child("testcase");
  set(test, "classname", group);
  set(test, "name", name);
  return test;
}

inline void addResult(pugi::xml_node test, const char* kind, std::string_view message,
                      const std::string& details = {}) {
  const pugi::xml_node result = test.append_child(kind);
  set(result, "message", message);
  if (!details.empty()) result.text() = details.c_str();
}

/// Gives a suite, or the whole report, its name and the counts of the cases that it has by now.
inline void addCounts(pugi::xml_node node, std::string_view name) {
  const auto count = [&](const char* path) { return std::to_string(node.select_nodes(path).size()); };
  set(node, "name", name);
  set(node, "tests", count(".//testcase"));
  set(node, "failures", count(".//failure"));
  set(node, "errors", count(".//error"));
}

inline std::string textOf(const pugi::xml_document& document) {
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace termos::junit
