#include "checker/geometry.h"

#include <cmath>
#include <numbers>

namespace termos::reference {
namespace {

constexpr long double kDegree = std::numbers::pi_v<long double> / 180;

}  // namespace

double squaredDistance(const Point& from, const Point& to) {
  double sum = 0;
  for (std::size_t axis = 0; axis < from.size(); ++axis) sum += (from[axis] - to[axis]) * (from[axis] - to[axis]);
  return sum;
}

double bearing(const Point& from, const Point& to) {
  const long double east = to[0] - from[0];
  const long double north = to[1] - from[1];
  if (east == 0 && north == 0) return 0;
  return std::fmod(static_cast<double>(std::atan2(east, north) / kDegree + (east < 0 ? 360 : 0)), 360.0);
}

double sineOfDegrees(long double degrees) { return static_cast<double>(std::sin(std::fmod(degrees, 360) * kDegree)); }

bool liesInside(const Point& point, const std::vector<Point>& corners) {
  bool odd = false;
  for (std::size_t place = 0; place < corners.size(); ++place) {
    // The edge's ends as seen from the point, from which a ray goes east.
    const Point& next = corners[(place + 1) % corners.size()];
    const long double fromX = corners[place][0] - point[0];
    const long double fromY = corners[place][1] - point[1];
    const long double toX = next[0] - point[0];
    const long double toY = next[1] - point[1];
    const long double turn = fromX * toY - fromY * toX;
    if (turn == 0 && fromX * toX + fromY * toY <= 0) return true;
    if ((fromY > 0) != (toY > 0) && (turn > 0) == (toY > 0)) odd = !odd;
  }
  return odd;
}

}  // namespace termos::reference
