#include <pugixml.hpp>

#include "pack_checks.h"

namespace termos::testing {
namespace {

Finished printZones(const Words& arguments) { return run(Words{program("termos-sumo"), "--zones"} + arguments); }

/// Whether the condition on `v` holds for a node at this place, given the zones.
bool holdsAt(const std::string& zones, const std::string& condition, double x, double y) {
  const TemporaryFolder folder;
  folder.write("zones.termos", zones);
  const std::string rule =
      folder.write("rule.termos", "use \"zones.termos\" scenario there { roles v config In { where " + condition +
                                      " } assert false }");
  return replay({rule}, {{{"t", 0}, {"event", "position"}, {"node", "car"}, {"x", x}, {"y", y}}})["there"]["fail"] == 1;
}

TEST_CASE("SUMO's polygons and districts become zones, and their types defines") {
  const TemporaryFolder folder;
  const std::string file = folder.write("town.poly.xml", R"(<additional>
    <poly id="St-Anne" type="amenity.school" shape="100,0 110,0 110,10"/>
    <poly id="St_Anne" type="amenity.school" fill="1" shape="0,0,5 10,0,5 10,10,5 0,10,5 0,0,5"/>
    <poly id="4711#0&#10;zone" type="landuse" shape="-20,-20 -10.125,-20 -10.125,-10"/>
    <poly id="Straße" shape="0,50 10,50 10,60"/>
    <poly id="river" type="waterway" fill="0" shape="0,0 5,5 9,0"/>
    <poi id="well" x="1" y="1"/>
    <taz id="v" shape="0,90 10,90 10,99"/> <taz id="shapeless" edges="a"/>
  </additional>)");
  const Finished done = printZones({file});
  REQUIRE_MESSAGE(done.status == 0, done.err);
  CHECK_CONTAINS(done.err, "left out 1 with");
  CHECK_CONTAINS(done.err, "town.poly.xml:6");
  CHECK_CONTAINS(done.out, "zone St_Anne = (0, 0), (10, 0), (10, 10), (0, 10)\n");
  CHECK(holdsAt(done.out, "inside(v, St_Anne_2) and in_amenity_school(v)", 109, 1));
  CHECK(holdsAt(done.out, "in_amenity_school(v)", 5, 5));
  CHECK_FALSE(holdsAt(done.out, "in_amenity_school(v)", 50, 5));
  CHECK(holdsAt(done.out, "inside(v, zone_4711_0_zone)", -10.125, -15));
  CHECK(holdsAt(done.out, "inside(v, Straße)", 9, 51));
  CHECK(holdsAt(done.out, "in_taz(v)", 9, 91));

  REQUIRE(run({"gzip", file}).status == 0);
  const Finished schools = printZones({file + ".gz", "--type", "amenity"});
  CHECK_CONTAINS(schools.out, "St_Anne_2");
  CHECK_FALSE(contains(schools.out, "4711"));
  CHECK_CONTAINS(printZones({file + ".gz", "--type", "school"}).err, "'amenity.school'");
}

TEST_CASE("a type with more polygons than the language nests still gives a define") {
  std::string polygons;
  for (int i = 0; i < 600; ++i) {
    const std::string x = std::to_string(10 * i);
    polygons +=
        "<poly id='p" + x + "' type='house' shape='" + x + ",0 " + x + ",5 " + std::to_string(10 * i + 5) + ",0'/>";
  }
  const TemporaryFolder folder;
  const std::string zones = printZones({folder.write("many.xml", "<shapes>" + polygons + "</shapes>")}).out;
  CHECK(holdsAt(zones, "in_house(v)", 5991, 1));
  CHECK_FALSE(holdsAt(zones, "in_house(v)", 5998, 1));
}

TEST_CASE("polygons in longitude and latitude are projected as the network is, or else refused") {
  const TemporaryFolder folder;
  const std::string nodes = folder.write(
      "n.nod.xml", R"(<nodes><node id="a" x="11.34" y="44.49"/><node id="b" x="11.35" y="44.5"/></nodes>)");
  const std::string edges = folder.write("n.edg.xml", R"(<edges><edge id="ab" from="a" to="b"/></edges>)");
  const std::string net = folder / "net.xml";
  REQUIRE(run({"netconvert", "-n", nodes, "-e", edges, "--proj.utm", "--xml-validation=never", "-o", net}).status == 0);
  const std::string file = folder.write("geo.xml", R"(<additional>
    <poly id="AroundB" geo="true" shape="11.3499,44.4999 11.3501,44.4999 11.3501,44.5001 11.3499,44.5001"/></additional>)");

  pugi::xml_document network;
  REQUIRE(network.load_file(net.c_str()));
  const pugi::xml_node b = network.select_node("//junction[@id='b']").node();
  const Finished done = printZones({file, "--net", net});
  REQUIRE_MESSAGE(done.status == 0, done.err);
  CHECK(holdsAt(done.out, "inside(v, AroundB)", b.attribute("x").as_double(), b.attribute("y").as_double()));
  CHECK_FALSE(holdsAt(done.out, "inside(v, AroundB)", b.attribute("x").as_double() + 10, b.attribute("y").as_double()));

  CHECK_CONTAINS(printZones({file}).err,
                 "geo.xml:2: the shape is in longitude and latitude. Name the network with --net");
  CHECK_CONTAINS(printZones({file, "--net", roadFile("road.net.xml")}).err, "has no projection");
}

TEST_CASE("a wrong polygon file gives its line and cause, and no zones") {
  const TemporaryFolder folder;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"<poly id='a' shape='0,0 1;0 1,1'/>", "bad.xml:2: a shape's corner must be X,Y or X,Y,Z, not '1;0'"},
      {"<poly id='a' shape='0,0 1,5,0,5 1,1'/>", "not '1,5,0,5'"},
      {"<poly id='a' shape='0,0 1e999,0 1,1'/>", "not '1e999,0'"},
      {"<poly id='a'/>", "bad.xml:2: a polygon needs an id and a shape"},
      {"<poly id='a' geo='maybe' shape='0,0 1,0 1,1'/>", "geo must be true or false"},
      {"<poly id='a' geo='1' shape='0,0 500,0 1,1'/>", "'500,0' is no longitude and latitude"},
      {"<poly id='a' shape='0,0 1,0 1,1'/>\n<poly id='a' shape='0,0 2,0 2,2'/>", "bad.xml:3: the id 'a' is used twice"},
      {"<poly id='a' shape='0,0 1,0 1,1'>", "not well-formed XML"},
      {"<include href='more.xml'/>", "<include> is not followed"},
      {"<poly id='a' shape='0,0 1,1'/>", "no polygon encloses an area"},
      {"", "has no <poly>"}};
  for (const auto& [inside, message] : cases) {
    const Finished done = printZones({folder.write("bad.xml", "<additional>\n" + inside + "</additional>")});
    CHECK(done.status == 1);
    CHECK(done.out.empty());
    CHECK_CONTAINS(done.err, message);
  }
}

}  // namespace
}  // namespace termos::testing
