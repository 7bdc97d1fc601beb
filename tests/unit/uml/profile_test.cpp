// Models with the profile applied: what export writes, and what comes of editing it.

#include <doctest/doctest.h>

#include <functional>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "core/error.h"
#include "models.h"
#include "support/files.h"

namespace termos::testing {
namespace {

constexpr const char* kEveryStereotype = R"(param T = 2s
link safe <= 100
scenario tour "All of it" {
  roles a, b, c
  config Far { a(lane = $l)  a -/- b  a -- c : $k  where a.x > 0 }
  config Near { a -- b : safe  a -- c }
  once per $id for T
  change Near gap 1s
  m = a -> b, c : hello(id = $id) where m.ttl > 0
  n = b -> any : echo
  c receives n
  check m.ttl < 9 over a
  let $v = a.speed
  await a.speed < $v
  either { a does brake } or { wait T }
  without any -> a : stop { within T { a -> b : go } }
  assert within T unless change { b -> a : ack }
}
scenario arrival {
  roles d, e
  config Alone { absent e }
  config Pair { d -- e }
  change Pair
  assert false
}
define ahead(p, q) = p.x > q.x
zone School = (0, 0), (9, 0), (0, 9)
on n does stop  put n(stopped = true) for T
waive routes where $to = 1 "known"
scenario routes {
  roles f, g
  config Via { f.route[$to](next = g) }
  tolerate 0.1 per f, $to
  f updates route[$to]
  assert ahead(f, g) or inside(f, School)
})";

/// As a modelling tool would: `edit` gets the element that an XPath finds.
uml::Imported importedAfter(const char* path, const std::function<void(pugi::xml_node)>& edit) {
  pugi::xml_document document;
  REQUIRE(document.load_string(exported(kEveryStereotype).c_str()));
  const pugi::xml_node found = document.select_node(path).node();
  REQUIRE_MESSAGE(found, std::string(path));
  edit(found);
  std::ostringstream text;
  document.save(text);
  return imported(text.str());
}

uml::Imported importedWith(const char* path, const char* attribute, const char* value) {
  return importedAfter(path, [&](pugi::xml_node element) {
    element.remove_attribute(attribute);
    element.append_attribute(attribute) = value;
  });
}

uml::Imported importedWithout(const char* path) {
  return importedAfter(path, [](pugi::xml_node element) { element.parent().remove_child(element); });
}

std::string wholeTextOf(const uml::Imported& result) {
  CHECK(findingsOf(result, true) == "");
  return flattened(result.text);
}

TEST_CASE("the profile defines just the stereotypes and tags that export writes") {
  pugi::xml_document model;
  pugi::xml_document profile;
  REQUIRE(model.load_string(exported(kEveryStereotype).c_str()));
  REQUIRE(profile.load_file(sourcePath("schemas/termos.profile.uml").c_str()));
  std::set<std::string> written;
  for (const pugi::xpath_node& each : model.select_nodes("/*/*[starts-with(name(), 'termos:')]")) {
    const std::string stereotype = replaced(each.node().name(), "termos:", "") + ".";
    for (const pugi::xml_attribute tag : each.node().attributes()) written.insert(stereotype + tag.name());
    for (const pugi::xml_node tag : each.node().children()) written.insert(stereotype + tag.name());
    written.erase(stereotype + "xmi:id");
  }
  for (const char* path : {"//packagedElement/ownedAttribute", "//eClassifiers/eStructuralFeatures"}) {
    std::set<std::string> defined;
    for (const pugi::xpath_node& each : profile.select_nodes(path)) {
      defined.insert(each.parent().attribute("name").value() + std::string(".") +
                     each.node().attribute("name").value());
    }
    CHECK(defined == written);
  }
  for (const pugi::xpath_node& each : model.select_nodes("//@href")) {
    const std::string id = replaced(each.attribute().value(), "termos.profile.uml#", "");
    CHECK(profile.select_node(("//*[@xmi:id='" + id + "']").c_str()));
  }
  CHECK(std::string(profile.select_node("//contents/@nsURI").attribute().value()) ==
        model.document_element().attribute("xmlns:termos").value());
}

TEST_CASE("edits of the event view take effect") {
  CHECK_CONTAINS(wholeTextOf(importedWith("//message[@name='ack']", "name", "nack")), "{ b -> a : nack }");
  CHECK_CONTAINS(wholeTextOf(importedWith("//termos:assertion", "within", "3 * T")), "assert within 3 * T unless");
  CHECK_CONTAINS(wholeTextOf(importedWith("//argument", "name", "seq")), "hello(seq = $id)");
  CHECK_CONTAINS(wholeTextOf(importedWithout("//termos:within")), "stop { a -> b : go }");
  CHECK_CONTAINS(wholeTextOf(importedWithout("//termos:receives")), "any -> c : echo");
  const auto reverse = [](pugi::xml_node arrow) {
    arrow.attribute("sendEvent").set_name("other");
    arrow.attribute("receiveEvent").set_name("sendEvent");
    arrow.attribute("other").set_name("receiveEvent");
  };
  CHECK_CONTAINS(wholeTextOf(importedAfter("//message[@name='ack']", reverse)), "{ a -> b : ack }");
  const auto moveUp = [](pugi::xml_node step) { step.parent().insert_move_before(step, step.previous_sibling()); };
  CHECK_CONTAINS(wholeTextOf(importedAfter("//fragment[invariant//body='a.speed']", moveUp)),
                 "let $v = a.speed check m.ttl < 9 over a");
}

TEST_CASE("edits of the spatial view take effect") {
  const auto relabel = [](pugi::xml_node tags) { tags.append_child("labels").text() = "weak"; };
  CHECK_CONTAINS(wholeTextOf(importedAfter("//termos:link[labels]", relabel)), "a -- b : safe | weak");
  CHECK_CONTAINS(wholeTextOf(importedWithout("//termos:noLink")), "config Far { a(lane = $l) a -- b a -- c : $k where");
  CHECK_CONTAINS(wholeTextOf(importedWith("//ownedAttribute[@name='lane']", "name", "road")), "a(road = $l)");
  CHECK_CONTAINS(wholeTextOf(importedWithout("//termos:absent")), "config Alone { }");
  const auto retype = [](pugi::xml_node body) { body.text() = "80"; };
  CHECK_CONTAINS(wholeTextOf(importedAfter("//packagedElement[@name='safe']/body", retype)), "link safe <= 80");
}

TEST_CASE("edits of rows, updates, shares and declarations take effect") {
  CHECK_CONTAINS(wholeTextOf(importedWith("//termos:row", "table", "next hop")), R"(f."next hop"[$to](next = g))");
  CHECK_CONTAINS(wholeTextOf(importedWith("//termos:update", "key", "g")), "f updates route[g]");
  CHECK_CONTAINS(wholeTextOf(importedWith("//termos:scenario[@tolerate]", "tolerate", "0.5")),
                 "tolerate 0.5 per f, $to");
  CHECK_CONTAINS(wholeTextOf(importedWith("//packagedElement[@name='ahead']", "name", "past")), "define past(p, q) =");
  CHECK_CONTAINS(findingsOf(importedWith("//termos:row", "node", "nowhere"), true), "a «row» needs");
  CHECK_CONTAINS(findingsOf(importedWith("//termos:scenario[@tolerate]", "tolerate", ""), true), "groups and no share");
}

TEST_CASE("the body of a zone or a rule cannot become any other declaration") {
  const auto extend = [](pugi::xml_node body) {
    body.text() = (body.text().get() + std::string(" use \"x\"")).c_str();
  };
  for (const char* body : {"//packagedElement[@name='School']/body", "//body[starts-with(., 'on n')]"}) {
    CHECK_CONTAINS(findingsOf(importedAfter(body, extend), true), "is not one zone or rule");
  }
}

TEST_CASE("the original TERMOS notation is read too") {
  const auto stereotype = [](pugi::xml_node tags) { tags.set_name("gmp:Safe"); };
  CHECK_CONTAINS(wholeTextOf(importedAfter("//termos:link[labels]", stereotype)), "a -- b : Safe");
  CHECK_CONTAINS(wholeTextOf(importedWithout("//termos:change")), "change Near m =");
  const auto comment = [](pugi::xml_node tags) {
    tags.remove_attribute("initialConfiguration");
    tags.select_node("//*[lifeline]").node().append_child("ownedComment").append_attribute("body") =
        "INITIALCONFIG: Far";
  };
  CHECK_CONTAINS(wholeTextOf(importedAfter("//termos:scenario", comment)), "roles a, b, c config Far {");
  CHECK_CONTAINS(
      wholeTextOf(importedWithout("//termos:broadcast[3]")),
      R"(m = a -> any : hello(id = $id) where (peer(m) = "") and (m.ttl > 0) b receives m any -> c : hello)");
}

TEST_CASE("edits that make no sense are named") {
  const std::vector<std::pair<uml::Imported, std::string>> cases = {
      {importedWith("//termos:broadcast[2]", "id", "7"), "Message 'hello': no lost message is a «broadcast»"},
      {importedWith("//message[@name='hello'][2]", "name", "hi"), "Message 'hi': its send has another name"},
      {importedWith("//termos:assertion", "deadline", "1s"), "the tag 'deadline' of «assertion»"},
      {importedWith("//termos:assertion", "within", "2 seconds"), "'2 seconds' is not an expression"},
      {importedWith("//fragment[@interactionOperator='alt']", "interactionOperator", "par"), "«either» has no meaning"},
      {importedWith("//packagedElement[@name='Near']", "name", "Close"), "«configuration» called 'Near'"},
      {importedWith("//termos:scenario", "initialConfiguration", ""), "Package 'Far': «configuration»"},
      {importedWithout("//packagedElement[@name='Near']/*[@name='c']"), "Lifeline 'c': Package 'Near' does not say"},
      {importedWith("//eAnnotations[@source='InstanceEnd']", "references", "x y"), "its slots do not name"},
  };
  for (const auto& each : cases) {
    CHECK_CONTAINS(findingsOf(each.first, true), each.second);
    CHECK(each.first.weakened.at(0) == "tour");
  }
}

TEST_CASE("another version of the profile is refused") {
  CHECK_THROWS_WITH_AS(importedWith("/*", "xmlns:termos", "http:///schemas/termos/2"),
                       "model.uml: it has version 2 of the TERMOS profile, and this termos reads version 1", Error);
}

}  // namespace
}  // namespace termos::testing
