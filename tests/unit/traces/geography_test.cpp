#include <fmt/core.h>

#include <GeographicLib/Geodesic.hpp>
#include <cmath>

#include "reading.h"

namespace termos::testing {
namespace {

TEST_CASE("distances over a city of 100 km are right to 0.013 percent anywhere on the globe") {
  const GeographicLib::Geodesic& globe = GeographicLib::Geodesic::WGS84();
  // The equator, Munich, Santiago, Svalbard, and Fiji across the date line.
  for (const GeoPoint centre : {GeoPoint{32.5, 0}, {11.58, 48.14}, {-70.67, -33.45}, {15.6, 78.2}, {179.99, -16.8}}) {
    std::vector<GeoPoint> places;
    std::string table = "t,lat,lon\n";
    for (int bearing = 0; bearing < 360; bearing += 30) {
      for (const double metres : {50'000, 49'900, 10}) {
        GeoPoint& place = places.emplace_back();
        globe.Direct(centre.latitude, centre.longitude, bearing + 90, metres, place.latitude, place.longitude);
        table += fmt::format("{},{:.12f},{:.12f}\n", places.size(), place.latitude, place.longitude);
      }
    }
    const Reading reading = readTrace(table, {.timeUnit = "h"});
    REQUIRE(reading.remarks == "");
    REQUIRE(reading.positions.size() == places.size());
    double worst = 0;
    for (std::size_t i = 0; i < places.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        double truth = 0;
        globe.Inverse(places[i].latitude, places[i].longitude, places[j].latitude, places[j].longitude, truth);
        const Position a = reading.positions[i];
        const Position b = reading.positions[j];
        worst = std::max(worst, std::abs(std::hypot(a.x - b.x, a.y - b.y) / truth - 1));
      }
    }
    CAPTURE(centre.latitude);
    CHECK(worst < 1.3e-4);
  }
}

TEST_CASE("x is east and y is north of the origin which merged traces share") {
  // At 45 degrees, one of latitude is 111,132 m and one of longitude 78,847 m.
  const TraceOptions options;
  CHECK(spelt("t,lat,lon,alt\n0,45,7,250\n", options) == "0 position trace 0 0 250\n");
  const Position shared = readTrace("t,latitude,longitude\n0,45.001,6.999\n", options).positions.at(0);
  CHECK(shared.x == doctest::Approx(-78.847).epsilon(1e-4));
  CHECK(shared.y == doctest::Approx(111.132).epsilon(1e-4));
  CHECK(readTrace("t,x,y\n0,6.999,45.001\n", {.geo = true, .origin = "45,7"}).positions.at(0) == shared);
}

TEST_CASE("positions that no map suits are said") {
  CHECK_CONTAINS(spelt("t,lat,lon\n0,45,0.5\n1,45,9\n"), "warning: trace: some positions lie so far from the origin");
  CHECK_CONTAINS(spelt("t,lat,lon\n0,139.7,35.7\n"), "error: trace:2: longitude 35.7 and latitude 139.7 are not on");
  CHECK_CONTAINS(spelt("t,lat,lon\n0,45,7\n", {.origin = "Turin"}), "error: --origin must be LAT,LON");
}

}  // namespace
}  // namespace termos::testing
