#pragma once

#include <memory>
#include <string_view>

#include "lab/file/settings.h"
#include "lab/hub/timeline.h"

namespace termos::lab {

/// Makes events of the lines that a node's program prints. They happen at that node, when the lab reads them.
class ProgramEvents {
 public:
  virtual ~ProgramEvents() = default;

  /// `isError` tells standard error from standard output. Throws Error for a line that is a wrong event.
  virtual void take(std::string_view line, bool isError) = 0;
};

/// Null if the program gives no events.
std::unique_ptr<ProgramEvents> programEvents(const Program& program, NodeId node, Timeline& timeline);

}  // namespace termos::lab
