#pragma once

#include <cstddef>
#include <string>

#include "stream/limits.h"

namespace termos {

struct TraceOptions {
  std::string format;  ///< Empty to recognise it by the content.
  std::size_t maxLineBytes = std::size_t{16} << 20;
  StreamLimits limits;
};

}  // namespace termos
