#pragma once

#include <pugixml.hpp>

#include <cmath>
#include <list>

#include "pack_checks.h"

namespace termos::testing {

/// A simulation in SUMO of a junction C, 150 m from W, E, S and N. The road WC, CE has two lanes; EC, CW and SC, CN
/// have one.
class Crossroads {
 public:
  /// `junctionType` is SUMO's. `traffic` is the inside of an additional file, which may use the type "reckless".
  Crossroads(const std::string& junctionType, const std::string& traffic, const Words& options = {},
             const Words& netOptions = {}) {
    const std::string nodes = folder_.write(
        "net.nod.xml",
        R"(<nodes> <node id="C" x="0" y="0" type=")" + junctionType +
            R"("/> <node id="W" x="-150" y="0"/> <node id="E" x="150" y="0"/> <node id="S" x="0" y="-150"/>
      <node id="N" x="0" y="150"/> </nodes>)");
    const std::string edges = folder_.write("net.edg.xml", R"(<edges>
      <edge id="WC" from="W" to="C" numLanes="2"/> <edge id="CE" from="C" to="E" numLanes="2"/>
      <edge id="EC" from="E" to="C"/> <edge id="CW" from="C" to="W"/>
      <edge id="SC" from="S" to="C"/> <edge id="CN" from="C" to="N"/> </edges>)");
    const Finished built = run(Words{"netconvert", "-n", nodes, "-e", edges, "-o", folder_ / "net.xml",
                                     "--no-turnarounds", "--xml-validation=never"} +
                               netOptions);
    REQUIRE_MESSAGE(built.status == 0, built.err);
    const std::string additional = folder_.write("traffic.add.xml", R"(<additional>
      <vType id="reckless" jmDriveAfterRedTime="1000" jmIgnoreFoeProb="1" jmIgnoreFoeSpeed="100"
             jmIgnoreJunctionFoeProb="1"/>)" + traffic + "</additional>");
    arguments_ = Words{"-n",
                       folder_ / "net.xml",
                       "-a",
                       additional,
                       "--collision.check-junctions",
                       "--precision=6",
                       "--no-step-log",
                       "--no-warnings",
                       "--xml-validation=never",
                       "--xml-validation.net=never"} +
                 options;
  }

  const Words& arguments() const { return arguments_; }

  Words live(const Words& options = {"--publish", "all"}) const {
    return Words{program("termos-sumo")} + options + Words{"--"} + arguments_;
  }

  /// SUMO's server listens on every interface, so it gets a network of its own.
  Words overTraci() const {
    const std::string script = R"(PATH=$PATH:/usr/sbin; ip link set lo up; sumo "$@" --remote-port 8813 &
                                  "$0" --traci 8813 --publish all; wait)";
    return Words{"unshare", "--map-root-user", "--net", "sh", "-ec", script, program("termos-sumo")} + arguments_;
  }

  /// Runs plain `sumo`, and gives the root of the file that it writes for this option.
  pugi::xml_node output(const std::string& option, const Words& more = {}) {
    const Finished done = run(Words{"sumo", option, folder_ / option.substr(2)} + arguments_ + more);
    REQUIRE_MESSAGE(done.status == 0, done.err);
    return written(option.substr(2));
  }

  /// The root of a file that SUMO has written beside its input.
  pugi::xml_node written(const std::string& name) {
    pugi::xml_document& document = documents_.emplace_back();
    REQUIRE(document.load_file((folder_ / name).c_str()));
    return document.document_element();
  }

 private:
  TemporaryFolder folder_;
  Words arguments_;
  std::list<pugi::xml_document> documents_;
};

/// Those that come just before their vehicle leaves get the time of that step.
inline double stepOf(const Json& event) { return std::round(event["t"].get<double>() * 1000) / 1000; }

}  // namespace termos::testing
