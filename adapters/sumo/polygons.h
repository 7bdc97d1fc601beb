#pragma once

#include <termos/client.h>

#include <string>
#include <vector>

namespace termos::sumo {

/// A <poly>, or a <taz> with a shape.
struct Polygon {
  std::string id;
  std::string type;
  std::string place;                      ///< FILE:LINE
  std::vector<client::Position> corners;  ///< The first is not repeated at the end.
  bool geographic = false;                ///< x is a longitude and y a latitude.
  bool isLine = false;                    ///< It has no inside, like a river or a fence.
};

/// Throws std::runtime_error, which names the file and line.
std::vector<Polygon> readPolygons(const std::string& path);

/// Turns longitude and latitude into the network's metres, as SUMO does when it loads the polygons.
void project(std::vector<Polygon>& polygons, const std::string& network);

}  // namespace termos::sumo
