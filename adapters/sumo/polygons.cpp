#include "polygons.h"

#include <libsumo/Simulation.h>
#include <termos/sumo.h>
#include <zlib.h>
#include <pugixml.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <sstream>

namespace termos::sumo {
namespace {

std::string readFile(const std::string& path) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);  // reads plain files too
  if (!file) throw std::runtime_error(path + " cannot be opened");
  std::string text;
  std::array<char, 1 << 16> piece{};
  for (int size = 0; (size = gzread(file.get(), piece.data(), piece.size())) > 0;) text.append(piece.data(), size);
  int error = Z_OK;
  const char* cause = gzerror(file.get(), &error);
  if (error != Z_OK) throw std::runtime_error(cause);  // which names the file
  return text;
}

/// Gives FILE:LINE for offsets that never decrease.
class Places {
 public:
  Places(const std::string& path, const std::string& text) : path_(path), text_(text) {}

  std::string at(std::ptrdiff_t offset) {
    const std::ptrdiff_t end = std::clamp(offset, counted_, static_cast<std::ptrdiff_t>(text_.size()));
    line_ += std::count(text_.begin() + counted_, text_.begin() + end, '\n');
    counted_ = end;
    return path_ + ":" + std::to_string(line_);
  }

 private:
  const std::string& path_;
  const std::string& text_;
  std::ptrdiff_t counted_ = 0;
  std::ptrdiff_t line_ = 1;
};

bool readFlag(const pugi::xml_node element, const char* name, const std::string& place) {
  std::string word = element.attribute(name).as_string("false");
  std::transform(word.begin(), word.end(), word.begin(), [](unsigned char c) { return std::tolower(c); });
  if (std::set<std::string>{"1", "true", "t", "yes", "on", "x"}.count(word) > 0) return true;
  if (std::set<std::string>{"0", "false", "f", "no", "off", "-"}.count(word) > 0) return false;
  throw std::runtime_error(place + ": " + name + " must be true or false, not '" + word + "'");
}

client::Position readCorner(const std::string& word, const Polygon& polygon) {
  std::istringstream numbers(word);
  client::Position corner;
  char comma = 0;
  bool good = numbers >> corner.x >> comma >> corner.y && comma == ',';
  if (good && !numbers.eof()) good = numbers >> comma >> corner.z && comma == ',' && numbers.eof();
  if (!good) throw std::runtime_error(polygon.place + ": a shape's corner must be X,Y or X,Y,Z, not '" + word + "'");
  if (polygon.geographic && (std::abs(corner.x) > 180 || std::abs(corner.y) > 90)) {
    throw std::runtime_error(polygon.place + ": geo is set, but '" + word + "' is no longitude and latitude");
  }
  return corner;
}

Polygon readPolygon(const pugi::xml_node element, const std::string& place) {
  const bool isDistrict = element.name() == std::string_view("taz");
  Polygon polygon{element.attribute("id").value(), isDistrict ? "taz" : element.attribute("type").value(), place};
  if (polygon.id.empty() || !element.attribute("shape")) {
    throw std::runtime_error(place + ": a polygon needs an id and a shape");
  }
  polygon.geographic = readFlag(element, "geo", place);
  std::vector<client::Position>& corners = polygon.corners;
  std::istringstream words(element.attribute("shape").value());
  for (std::string word; words >> word;) corners.push_back(readCorner(word, polygon));
  const bool closed =
      corners.size() > 1 && corners.front().x == corners.back().x && corners.front().y == corners.back().y;
  if (closed) corners.pop_back();
  const bool saysUnfilled = element.attribute("fill") && !readFlag(element, "fill", place);
  polygon.isLine = corners.size() < 3 || (!closed && !isDistrict && saysUnfilled);
  return polygon;
}

client::Position toMetres(const client::Position& degrees) {
  const libsumo::TraCIPosition at = libsumo::Simulation::convertGeo(degrees.x, degrees.y, true);
  return {at.x, at.y};
}

/// A network without a projection hands degrees back as if they were metres.
bool isProjected(const client::Position& degrees) {
  constexpr double kAboutHundredMetres = 0.001;
  const client::Position here = toMetres(degrees);
  const client::Position near = toMetres({degrees.x, degrees.y - std::copysign(kAboutHundredMetres, degrees.y)});
  return std::hypot(here.x - near.x, here.y - near.y) > 1;
}

}  // namespace

std::vector<Polygon> readPolygons(const std::string& path) {
  const std::string text = readFile(path);
  Places places(path, text);
  pugi::xml_document document;
  if (const auto parsed = document.load_buffer(text.data(), text.size()); !parsed) {
    throw std::runtime_error(places.at(parsed.offset) + ": this is not well-formed XML: " + parsed.description());
  }
  pugi::xpath_node_set elements = document.select_nodes("//*[self::poly or self::taz[@shape] or self::include]");
  elements.sort();
  std::vector<Polygon> polygons;
  for (const pugi::xpath_node& found : elements) {
    const pugi::xml_node element = found.node();
    const std::string place = places.at(element.offset_debug());
    if (element.name() == std::string_view("include")) {
      throw std::runtime_error(place + ": <include> is not followed. Name the files that hold the polygons");
    }
    polygons.push_back(readPolygon(element, place));
  }
  if (polygons.empty()) throw std::runtime_error(path + " has no <poly>, and no <taz> with a shape");
  return polygons;
}

void project(std::vector<Polygon>& polygons, const std::string& network) {
  std::unique_ptr<Sumo> loaded;
  for (Polygon& polygon : polygons) {
    if (!polygon.geographic) continue;
    const std::string what = polygon.place + ": the shape is in longitude and latitude";
    if (network.empty()) throw std::runtime_error(what + ". Name the network with --net, to turn it into metres");
    if (!loaded) loaded = startSumo({"--net-file", network, "--no-step-log", "--no-warnings"});
    if (!isProjected(polygon.corners.front())) {
      throw std::runtime_error(what + ", but " + network + " has no projection that fits it");
    }
    std::transform(polygon.corners.begin(), polygon.corners.end(), polygon.corners.begin(), toMetres);
    polygon.geographic = false;
  }
}

}  // namespace termos::sumo
