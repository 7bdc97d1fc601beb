#include "traces/positions/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <utility>

#include "core/error.h"

namespace termos {
namespace {

constexpr ColumnRole kId{
    "id",
    "id name node nodeid vehicle vehicleid veh vehid track trackid trackname trajectory "
    "trajectoryid trajid trip tripid device deviceid user userid agent agentid car carid bus busid "
    "taxi taxiid cab cabid drone droneid uav uavid robot robotid person personid object objectid "
    "unit unitid tag tagid animal animalid individual individuallocalidentifier host hostid mmsi "
    "icao24 callsign"};
constexpr ColumnRole kTime{
    "t",
    "t time ts timestamp datetime basedatetime timestep simtime simulationtime epoch epochtime "
    "unixtime unixtimestamp utc utctime gpstime seconds sec elapsed elapsedtime recordedat",
    "timeboot timesinceboot uptime millis micros milliseconds ms mssinceboot ussinceboot minutes hours"};
constexpr ColumnRole kDate{"date", "date day utcdate"};
constexpr ColumnRole kX{"x", "x posx xpos positionx xposition coordx xcoord xcoordinate locationx east easting utmx"};
constexpr ColumnRole kY{"y", "y posy ypos positiony yposition coordy ycoord ycoordinate locationy north northing utmy"};
constexpr ColumnRole kZ{"z", "z posz zpos positionz zposition coordz zcoord zcoordinate locationz"};
constexpr ColumnRole kAltitude{"z", "alt altitude ele elevation"};
constexpr ColumnRole kLongitude{"lon", "lon lng long longitude locationlong gpslon gpslongitude"};
constexpr ColumnRole kLatitude{"lat", "lat latitude locationlat gpslat gpslatitude"};

using Names = std::vector<std::string>;

bool isInDegrees(const std::string& name) {
  const std::string unit = parseHeading(name).unit;
  return unit.starts_with("deg") || unit.starts_with("\u00b0");
}

PositionsLayout::Axis angleOf(std::size_t column, const Names& names) {
  return {column, parseHeading(names[column]).unit.starts_with("rad") ? 180 / std::numbers::pi : 1};
}

PositionsLayout::Axis axisOf(std::size_t column, const Names& names) {
  constexpr std::array<std::pair<std::string_view, double>, 11> kLengths = {{{"", 1},
                                                                             {"m", 1},
                                                                             {"metres", 1},
                                                                             {"meters", 1},
                                                                             {"km", 1000},
                                                                             {"cm", 0.01},
                                                                             {"mm", 0.001},
                                                                             {"ft", 0.3048},
                                                                             {"feet", 0.3048},
                                                                             {"mi", 1609.344},
                                                                             {"miles", 1609.344}}};
  const std::string unit = parseHeading(names[column]).unit;
  for (const auto& [name, scale] : kLengths) {
    if (unit == name) return {column, scale};
  }
  throw Error(fmt::format("the unit of column \"{}\" is not known; it may be m, km, cm, mm, ft or mi", names[column]));
}

[[noreturn]] void refuseMissing(std::string_view what, std::string_view example, const Names& names) {
  throw Error(fmt::format("no column for {} among {}; say which it is, by name or number, with --columns {}", what,
                          listColumns(names), example));
}

void findCoordinates(PositionsLayout& layout, const Names& names, const ColumnChoice& choice) {
  const auto has = [&](const ColumnRole& role) { return !choice.candidates(role, names).empty(); };
  const bool planeChosen = choice.has("x") || choice.has("y");
  layout.geographic = choice.has("lon") || choice.has("lat") || (!planeChosen && has(kLongitude) && has(kLatitude));
  layout.droppedPlane = layout.geographic && has(kX) && has(kY) && !choice.has("lon");
  const auto x = choice.find(layout.geographic ? kLongitude : kX, names);
  const auto y = choice.find(layout.geographic ? kLatitude : kY, names);
  if (!x || !y)
    refuseMissing("the position", "x=…,y=… or lon=…,lat=… (and id=…,t=…), or for contacts a=…,b=…,t=…", names);
  layout.geographic = layout.geographic || isInDegrees(names[*x]);
  layout.x = layout.geographic ? angleOf(*x, names) : axisOf(*x, names);
  layout.y = layout.geographic ? angleOf(*y, names) : axisOf(*y, names);
  auto z = choice.find(kZ, names);
  if (!z) z = choice.find(kAltitude, names);
  if (z) layout.z = axisOf(*z, names);
}

}  // namespace

std::optional<CsvHeader> findPositionsHeader(std::string_view head, const ColumnChoice& choice) {
  const auto hasCoordinates = [&](const Names& names) {
    const auto has = [&](const ColumnRole& role) { return !choice.candidates(role, names).empty(); };
    return (has(kX) && has(kY)) || (has(kLongitude) && has(kLatitude));
  };
  // A title may speak of x and y too.
  const std::optional<CsvHeader> whole = findCsvHeader(head, [&](const Names& names) {
    return hasCoordinates(names) &&
           !(choice.candidates(kTime, names).empty() && choice.candidates(kDate, names).empty());
  });
  if (whole) return whole;
  // And a row may have nodes that are named so.
  return findCsvHeader(
      head, [&](const Names& names) { return hasCoordinates(names) && std::ranges::none_of(names, isNumber); });
}

PositionsLayout layOutPositions(const Names& names, const ColumnChoice& choice) {
  PositionsLayout layout;
  findCoordinates(layout, names, choice);
  layout.id = choice.find(kId, names);
  layout.date = choice.find(kDate, names);
  std::optional<std::size_t> time = choice.find(kTime, names);
  if (!time) time = std::exchange(layout.date, std::nullopt);
  if (!time) refuseMissing("the time", "t=…", names);
  layout.time = *time;

  for (std::size_t i = 0; i < names.size(); ++i) {
    const bool used = i == layout.id || i == layout.date || i == layout.time || i == layout.x.column ||
                      i == layout.y.column || (layout.z && i == layout.z->column);
    const bool repeated = std::ranges::find(names, names[i]) != names.begin() + static_cast<std::ptrdiff_t>(i);
    const bool hidden = names[i] == "x" || names[i] == "y" || names[i] == "z";
    if (!used && !repeated && !hidden && !names[i].empty()) layout.attributes.push_back(i);
  }
  return layout;
}

}  // namespace termos
