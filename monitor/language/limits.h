#pragma once

#include <cstddef>

namespace termos {

struct ScenarioLimits {
  /// Every pass recurses over the tree, and this much fits the usual 8 MiB stack.
  static constexpr std::size_t kDeepestNesting = 1024;

  std::size_t fileBytes = 1 << 20;  ///< --max-scenario-size
  /// --max-nesting: of blocks, brackets and operators together. Each operator of a chain such as `a + b + c` is a
  /// level.
  std::size_t nesting = 256;
};

}  // namespace termos
