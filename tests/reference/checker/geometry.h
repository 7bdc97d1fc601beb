#pragma once

#include <vector>

#include "checker/trace.h"

namespace termos::reference {

double squaredDistance(const Point& from, const Point& to);

/// In degrees clockwise from north, from 0 up to 360.
double bearing(const Point& from, const Point& to);

double sineOfDegrees(long double degrees);

/// By the even-odd rule, the edge included.
bool liesInside(const Point& point, const std::vector<Point>& corners);

}  // namespace termos::reference
