#pragma once

// What one run could not see, another may have. So that runs can be put together, each such thing has a fixed name.

#include <set>
#include <span>
#include <string>
#include <vector>

#include "report/remarks.h"

namespace termos {

struct ShownNames;

/// A reason why a scenario's silence proves nothing.
struct BlindSpot {
  std::string scenario;
  std::string name;  ///< "attribute speed", "field req.seq of send", "table route", "links", "expression …", …
  std::string text;
};

/// Those among the remarks, whether they are doubts or warnings.
std::vector<BlindSpot> blindSpotsIn(const Remarks& remarks);

std::string blindSpotJson(const BlindSpot& spot);

/// What the scenarios read and the input did show, named as a blind spot would be.
std::set<std::string> namesInSight(std::span<const Scenario> scenarios, const ShownNames& shown);

}  // namespace termos
