#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/event.h"

namespace termos {

/// Tells when one vehicle is parked, which FCD doesn't say: it goes on giving the lane that the vehicle has left.
///
/// A vehicle that parks stops on its lane, and SUMO puts it in its space within that step. So its x and y jump, while
/// its place along the lane does not. It is parked from then until they change again.
class ParkingDetector {
 public:
  struct Sighting {
    Position position;  ///< In metres.
    double alongLane = 0;
    double speed = 0;
    std::optional<double> heading;  ///< Degrees clockwise from north.
  };

  /// Whether it is parked now. Nothing, for as long as it has stood since a trace began in mid-run.
  std::optional<bool> see(std::string_view lane, const Sighting& now, bool traceBeginsMidRun);

 private:
  std::string lane_;
  std::optional<Sighting> last_;
  std::optional<bool> parked_;
};

}  // namespace termos
