#include "gmp/settings.h"

#include <array>
#include <stdexcept>
#include <utility>

namespace termos::gmp {
namespace {

constexpr std::array<std::pair<std::string_view, Defect>, 9> kDefects{{
    {"none", Defect::None},
    {"merge-keeps-own-count", Defect::MergeKeepsOwnCount},
    {"split-sends-own-part", Defect::SplitSendsOwnPart},
    {"split-on-any-break", Defect::SplitOnAnyBreak},
    {"partial-member-list", Defect::PartialMemberList},
    {"split-by-leader-distance", Defect::SplitByLeaderDistance},
    {"merge-while-asking", Defect::MergeWhileAsking},
    {"split-in-two", Defect::SplitInTwo},
    {"silent-refusal", Defect::SilentRefusal},
}};

}  // namespace

Defect defectNamed(std::string_view name) {
  for (const auto& [known, defect] : kDefects) {
    if (known == name) return defect;
  }
  throw std::invalid_argument("there is no defect '" + std::string(name) + "'; choose from " + defectNames());
}

std::string defectNames() {
  std::string names;
  for (const auto& defect : kDefects) names.append(names.empty() ? "" : ", ").append(defect.first);
  return names;
}

}  // namespace termos::gmp
