#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "core/time.h"
#include "stream/limits.h"

namespace termos {

/// In degrees on WGS 84.
struct GeoPoint {
  double longitude = 0;
  double latitude = 0;
};

struct Mapping;

struct CaptureFile {
  std::string path;
  Duration shift = 0;
};

/// What each packet capture shows.
enum class CaptureOf : std::uint8_t { Unknown, Nodes, Network };

/// Each format takes what concerns it. The texts are as typed after the flags, and empty if those were not given.
struct TraceOptions {
  std::string format;  ///< Empty to recognise it by the content.
  std::size_t maxLineBytes = std::size_t{16} << 20;
  StreamLimits limits;
  /// Others are merged with it, so nobody else would notice if it had no events.
  bool oneOfSeveral = false;

  std::optional<double> step;         ///< Seconds between samples of movement, or that a `t a b` contact lasts.
  std::optional<double> sampleUntil;  ///< Where sampled movement ends, in seconds.
  std::string layer;                  ///< Of an ns-2 trace.

  bool geo = false;     ///< x and y are longitude and latitude.
  bool metres = false;  ///< They are not, whatever the file says or looks like.
  std::string origin;   ///< LAT,LON
  /// Set by the first position that is projected. Copies of the options share it, so merged traces lie on one map.
  std::shared_ptr<std::optional<GeoPoint>> sharedOrigin = std::make_shared<std::optional<GeoPoint>>();

  std::string columns;  ///< ROLE=COLUMN,…
  std::string dateOrder;
  std::string decimal;
  std::string timeUnit;

  std::shared_ptr<const Mapping> mapping;  ///< If it has a format, the trace is read by that.
  CaptureOf captureOf = CaptureOf::Unknown;
  /// How many sources read captures without a mapping. Copies of the options share it.
  std::shared_ptr<int> captureSources = std::make_shared<int>();
  /// Set before its first event by a reader whose input cannot show receives. Copies of the options share it.
  std::shared_ptr<std::atomic<bool>> sendsOnly = std::make_shared<std::atomic<bool>>();
};

}  // namespace termos
