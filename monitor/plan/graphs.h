#pragma once

// The two graphs of a scenario. Boost.Graph is slow to compile, so it stays behind this header.

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "language/scenario.h"

namespace termos {

/// A step's place in the text of its scenario.
using StepId = std::uint32_t;

/// The partial order of a scenario's steps.
class StepOrder {
 public:
  StepOrder();
  StepOrder(StepOrder&& other) noexcept;
  StepOrder& operator=(StepOrder&& other) noexcept;
  ~StepOrder();

  StepId addStep();
  void addPrecedence(StepId earlier, StepId later);

  /// The steps that may extend the cut `done`, in text order.
  std::vector<StepId> enabledAfter(const std::vector<bool>& done) const;

 private:
  struct Graph;
  std::unique_ptr<Graph> graph_;
};

/// For each role, the roles that a path of `links` ties it to, itself included.
std::vector<RoleSet> linkedGroups(std::size_t roleCount, std::span<const std::pair<Role, Role>> links);

}  // namespace termos
