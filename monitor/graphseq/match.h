#pragma once

#include <array>
#include <vector>

#include "evaluation/evaluator.h"

namespace termos {

struct ChangeSearches;
struct Match;

/// Something that belongs to a match and keeps it stored: a run, or what `once per` remembers.
struct Tenant {
  enum class Kind : std::uint8_t { Run, Key };

  Kind kind = Kind::Run;
  Match* match = nullptr;
  Tenant* previous = nullptr;
  Tenant* next = nullptr;
};

/// A match, complete or partial. With free roles it stands for every match that fills them.
struct Match {
  /// For t0 while nobody has asked for it, and for a window that has not closed.
  static constexpr Time kUnknown = kAfterAll;

  Assignment assignment;
  std::uint32_t stage = 0;
  Time opened = kUnknown;     ///< t0.
  std::vector<Time> changes;  ///< t1 and on, up to this stage.
  Time gapFrom = kUnknown;    ///< When this stage's configuration stopped holding, if a gap follows.
  /// GraphSeq found it and counts it. The others only follow the fate of the runs that they hold, so several may
  /// stand for the same match.
  bool primary = false;
  std::uint32_t looseCounts = 0;  ///< Bare counts that have piled up in it while it has free roles.

  Tenant* firstTenant = nullptr;
  Tenant* lastTenant = nullptr;

  // GraphSeq's own bookkeeping.
  bool inUse = false;
  bool stored = false;
  bool startsRuns = false;
  bool named = false;
  bool idle = false;
  std::uint32_t generation = 0;
  std::uint32_t roamingPlace = UINT32_MAX;
  std::uint64_t visit = 0;
  std::uint64_t startVisit = 0;
  const ChangeSearches* searches = nullptr;
  std::array<std::uint32_t, kMaxRoles> watchPlaces{};
  std::array<std::uint32_t, kMaxRoles> startPlaces{};

  bool inGap() const { return gapFrom != kUnknown; }

  void append(Tenant& tenant) { link(tenant, lastTenant, nullptr); }
  void prepend(Tenant& tenant) { link(tenant, nullptr, firstTenant); }
  void remove(Tenant& tenant) {
    (tenant.previous != nullptr ? tenant.previous->next : firstTenant) = tenant.next;
    (tenant.next != nullptr ? tenant.next->previous : lastTenant) = tenant.previous;
  }

 private:
  void link(Tenant& tenant, Tenant* previous, Tenant* next) {
    tenant.match = this;
    tenant.previous = previous;
    tenant.next = next;
    (previous != nullptr ? previous->next : firstTenant) = &tenant;
    (next != nullptr ? next->previous : lastTenant) = &tenant;
  }
};

}  // namespace termos
