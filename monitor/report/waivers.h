#pragma once

// What the waivers accepted, and the text of new waivers.

#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/results.h"
#include "core/symbols.h"
#include "language/scenario.h"

namespace termos {

/// How many fails the scenario's waiver of this number accepts.
inline std::uint64_t waivedBy(std::size_t waiver, const Tally& tally) {
  return waiver < tally.waivedBy.size() ? tally.waivedBy[waiver] : 0;
}

/// `"ticket 123" (known.termos:2)`
std::string describeWaiver(const Waiver& waiver);

/// A printable line for each of the scenario's waivers that accepted a fail.
std::vector<std::string> waiverLines(const Scenario& scenario, const Tally& tally);

/// All its waivers, as --summary lists them.
std::string waiversJson(const Scenario& scenario, const Tally& tally);

/// A line of the language that waives the fails with this one's nodes and values. It is printable.
std::string waiverFor(const Verdict& fail, const Scenario& scenario, const Symbols& symbols);

/// What --write-waivers writes: a waiver for each violation, without repeats.
class WaiverFile {
 public:
  WaiverFile(std::span<const Scenario> scenarios, const Symbols& symbols)
      : scenarios_(scenarios), symbols_(symbols), sections_(scenarios.size()) {}

  /// A fail that is not waived.
  void add(const Verdict& fail);
  /// Leaves out the scenarios that are not violated, since they tolerate their fails.
  std::string text(std::span<const Tally> tallies) const;

 private:
  struct Section {
    std::set<std::string> heads;
    std::string text;
    std::uint64_t leftOut = 0;
  };

  std::span<const Scenario> scenarios_;
  const Symbols& symbols_;
  std::vector<Section> sections_;
};

}  // namespace termos
