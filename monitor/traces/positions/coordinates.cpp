// The projection is the transverse Mercator whose central meridian runs through the origin. It keeps angles, and its
// scale is within 0.1% for 280 km to the east and the west, and any distance to the north and the south.

#include "traces/positions/coordinates.h"

#include <fmt/core.h>

#include <GeographicLib/TransverseMercator.hpp>
#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "traces/parsing/words.h"

namespace termos {
namespace {

constexpr double kLargestLongitude = 180;
constexpr double kLargestLatitude = 90;

const GeographicLib::TransverseMercator& mercator() {
  static const GeographicLib::TransverseMercator projection(GeographicLib::Constants::WGS84_a(),
                                                            GeographicLib::Constants::WGS84_f(), 1);
  return projection;
}

/// Some receivers count longitude from 0 to 360.
bool isOnGlobe(GeoPoint point) {
  return point.longitude >= -kLargestLongitude && point.longitude <= 2 * kLargestLongitude &&
         std::abs(point.latitude) <= kLargestLatitude;
}

GeoPoint parseOrigin(std::string_view text) {
  const Texts parts = wordsOf(text, ", ");
  if (parts.size() == 2 && std::ranges::all_of(parts, isNumber)) {
    const GeoPoint origin{.longitude = *parseNumber(parts[1]), .latitude = *parseNumber(parts[0])};
    if (isOnGlobe(origin)) return origin;
  }
  refuseText("--origin", text, "LAT,LON in degrees, such as 48.14,11.58");
}

}  // namespace

void Coordinates::Range::include(double number) {
  least = std::min(least, number);
  most = std::max(most, number);
}

bool Coordinates::Range::isNarrowWithin(double limit) const {
  constexpr double kRegion = 2;
  return least >= -limit && most <= limit && most - least <= kRegion;
}

Coordinates::Coordinates(const TraceOptions& options) : options_(options), geographic_(options.geo) {
  if (options.geo && options.metres) throw Error("--geo and --metres contradict each other");
  if (!options.origin.empty()) *options.sharedOrigin = parseOrigin(options.origin);
}

Position Coordinates::toMetres(Position written) {
  if (geographic_) return project(written);
  x_.include(written.x);
  y_.include(written.y);
  const auto isFine = [](double metres) { return std::abs(std::remainder(metres, 0.01)) > 1e-7; };
  if (!finerThanCentimetres_ && x_.isNarrowWithin(kLargestLongitude)) {
    finerThanCentimetres_ = isFine(written.x) || isFine(written.y);
  }
  return written;
}

Position Coordinates::project(Position written) {
  const GeoPoint point{written.x, written.y};
  if (!isOnGlobe(point)) {
    throw Error(
        fmt::format("longitude {} and latitude {} are not on the globe: they are swapped, or they are metres "
                    "and need --metres",
                    point.longitude, point.latitude));
  }
  std::optional<GeoPoint>& origin = *options_.sharedOrigin;
  if (!origin) origin = point;
  Position metres{.z = written.z};
  if (!originNorthing_) {
    mercator().Forward(origin->longitude, origin->latitude, origin->longitude, metres.x, originNorthing_.emplace());
  }
  double convergence = 0;
  double scale = 0;
  mercator().Forward(origin->longitude, point.latitude, point.longitude, metres.x, metres.y, convergence, scale);
  if (!std::isfinite(metres.x) || !std::isfinite(metres.y)) {
    throw Error(
        fmt::format("longitude {} is too far from the origin's {} for one map", point.longitude, origin->longitude));
  }
  metres.y -= *originNorthing_;
  largestScale_ = std::max(largestScale_, scale);
  return metres;
}

std::optional<std::string> Coordinates::warning() const {
  if (largestScale_ > 1.001) {
    const GeoPoint origin = options_.sharedOrigin->value();
    return fmt::format(
        "some positions lie so far from the origin, {},{}, that distances there are up to {:.1f}% too "
        "long; --origin moves it",
        origin.latitude, origin.longitude, (largestScale_ - 1) * 100);
  }
  if (!options_.metres && finerThanCentimetres_ && x_.isNarrowWithin(kLargestLongitude) &&
      y_.isNarrowWithin(kLargestLatitude)) {
    return "x and y were read as metres, but look like longitude and latitude; pass --geo if they are, or --metres";
  }
  return std::nullopt;
}

}  // namespace termos
