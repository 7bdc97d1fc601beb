#pragma once

#include <string>
#include <vector>

namespace termos::sumo {

struct ZoneRequest {
  std::vector<std::string> files;  ///< SUMO's additional files, with <poly> or <taz>; they may be gzipped.
  std::string network;             ///< Needed for shapes in longitude and latitude.
  std::vector<std::string> types;  ///< Of the polygons to take; empty for all.
};

/// The text of a .termos file with a zone for each polygon, and a define for each type of polygon. Warns on standard
/// error of what it leaves out. Throws std::runtime_error.
std::string zonesAsTermos(const ZoneRequest& request);

}  // namespace termos::sumo
