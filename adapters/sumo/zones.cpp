#include "zones.h"

#include <pugixml.hpp>

#include <algorithm>
#include <functional>
#include <iomanip>
#include <map>
#include <set>
#include <sstream>

#include "polygons.h"
#include "warn.h"

namespace termos::sumo {
namespace {

/// Those of the main scripts that the scenario language allows in a name.
bool isNamePart(wchar_t c) {
  const auto within = [&](wchar_t first, wchar_t last) { return c >= first && c <= last; };
  return within(L'a', L'z') || within(L'A', L'Z') || within(L'0', L'9') || within(0x3005, 0xD7FF) ||
         (within(0xC0, 0x1FFF) && c != L'×' && c != L'÷');
}

std::string toName(const std::string& text) {
  std::wstring letters = pugi::as_wide(text);
  std::replace_if(letters.begin(), letters.end(), std::not_fn(isNamePart), L'_');
  const std::string name = pugi::as_utf8(letters);
  const bool reserved = name == "true" || name == "false" || name == "not";
  return reserved || name.empty() || (name[0] >= '0' && name[0] <= '9') ? "zone_" + name : name;
}

/// For a comment or a message, which must stay on its line.
std::string printable(const std::string& text) {
  std::wstring letters = pugi::as_wide(text);
  std::replace_if(
      letters.begin(), letters.end(), [](wchar_t c) { return c < L' '; }, L' ');
  return pugi::as_utf8(letters);
}

/// Gives each text a name of its own. An id that is a name already keeps it.
class Names {
 public:
  explicit Names(const std::vector<Polygon>& polygons) {
    for (const Polygon& polygon : polygons) {
      if (!taken_.insert(polygon.id).second) {
        throw std::runtime_error(polygon.place + ": the id '" + printable(polygon.id) + "' is used twice");
      }
    }
  }

  std::string forId(const std::string& id) { return toName(id) == id ? id : fresh(id); }

  std::string fresh(const std::string& text) {
    const std::string stem = toName(text);
    std::string name = stem;
    for (int count = 2; !taken_.insert(name).second; ++count) name = stem + "_" + std::to_string(count);
    return name;
  }

 private:
  std::set<std::string> taken_;
};

/// "amenity" takes "amenity.school" too.
bool isOfType(const Polygon& polygon, const std::string& type) {
  return polygon.type == type || polygon.type.rfind(type + ".", 0) == 0;
}

std::vector<Polygon> choose(const ZoneRequest& request) {
  std::vector<Polygon> all;
  for (const std::string& file : request.files) {
    for (Polygon& polygon : readPolygons(file)) all.push_back(std::move(polygon));
  }
  for (const std::string& type : request.types) {
    if (std::any_of(all.begin(), all.end(), [&](const Polygon& polygon) { return isOfType(polygon, type); })) continue;
    std::set<std::string> types;
    for (const Polygon& polygon : all) types.insert(" '" + printable(polygon.type) + "'");
    std::string message = "no polygon has the type '" + type + "'. The types are";
    for (const std::string& other : types) message += other;
    throw std::runtime_error(message);
  }
  std::vector<Polygon> chosen;
  std::vector<std::string> lines;
  for (Polygon& polygon : all) {
    const auto fits = [&](const std::string& type) { return isOfType(polygon, type); };
    if (!request.types.empty() && std::none_of(request.types.begin(), request.types.end(), fits)) continue;
    if (polygon.isLine) {
      lines.push_back(polygon.place);
    } else {
      chosen.push_back(std::move(polygon));
    }
  }
  if (!lines.empty()) {
    warn("left out " + std::to_string(lines.size()) +
         " with fewer than three corners, or open and with fill=\"false\": the first is at " + lines.front());
  }
  if (chosen.empty()) throw std::runtime_error("no polygon encloses an area");
  return chosen;
}

/// In halves, because the language counts each `or` of a chain as a level of nesting.
std::string insideAny(const std::string& node, const std::vector<std::string>& zones, std::size_t first,
                      std::size_t count) {
  constexpr std::size_t kLongestChain = 32;
  if (count > kLongestChain) {
    return "(" + insideAny(node, zones, first, count / 2) + ")\n  or (" +
           insideAny(node, zones, first + count / 2, count - count / 2) + ")";
  }
  std::string chain;
  for (std::size_t i = first; i < first + count; ++i) {
    chain += (i > first ? " or inside(" : "inside(") + node + ", " + zones[i] + ")";
  }
  return chain;
}

}  // namespace

std::string zonesAsTermos(const ZoneRequest& request) {
  std::vector<Polygon> polygons = choose(request);
  project(polygons, request.network);

  Names names(polygons);
  std::map<std::string, std::vector<std::string>> byType;
  std::ostringstream text;
  text << "# Written by termos-sumo --zones. The corners are in the network's metres.\n\n" << std::setprecision(12);
  for (const Polygon& polygon : polygons) {
    const std::string name = names.forId(polygon.id);
    if (!polygon.type.empty()) byType[polygon.type].push_back(name);
    text << "zone " << name << " =";
    for (const client::Position& corner : polygon.corners) {
      text << (&corner == polygon.corners.data() ? " (" : ", (") << corner.x << ", " << corner.y << ")";
    }
    text << (name == polygon.id ? "" : "   # " + printable(polygon.id)) << '\n';
  }
  const std::string node = names.fresh("v");  // which must not hide a zone
  for (const auto& [type, zones] : byType) {
    text << "\ndefine " << names.fresh("in_" + type) << "(" << node << ") = " << insideAny(node, zones, 0, zones.size())
         << '\n';
  }

  constexpr std::streamoff kLargestScenarioFile = 1 << 20;
  if (text.tellp() > kLargestScenarioFile) {
    warn(
        "termos reads at most 1 MiB unless --max-scenario-size is raised, and these zones are more. Choose some with "
        "--type");
  }
  return text.str();
}

}  // namespace termos::sumo
