#pragma once

#include <limits>
#include <optional>
#include <string>

#include "core/event.h"
#include "traces/trace_options.h"

namespace termos {

/// Turns one trace's x and y into metres. Longitude and latitude become metres east and north of an origin.
class Coordinates {
 public:
  /// Throws Error if the options contradict each other or --origin is no place.
  explicit Coordinates(const TraceOptions& options);

  /// The file says that x and y are longitude and latitude. --metres overrules it.
  void declareGeographic() { geographic_ = !options_.metres; }
  bool isGeographic() const { return geographic_; }

  /// Throws Error if they are not on the globe.
  Position toMetres(Position written);

  /// What the user should know about the positions so far.
  std::optional<std::string> warning() const;

 private:
  struct Range {
    double least = std::numeric_limits<double>::infinity();
    double most = -std::numeric_limits<double>::infinity();

    void include(double number);
    bool isNarrowWithin(double limit) const;
  };

  Position project(Position written);

  const TraceOptions& options_;
  bool geographic_;
  std::optional<double> originNorthing_;
  double largestScale_ = 1;
  Range x_;
  Range y_;
  bool finerThanCentimetres_ = false;
};

}  // namespace termos
