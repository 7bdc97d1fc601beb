#pragma once

#include <cstdint>
#include <memory>

#include "core/value.h"

namespace termos {

/// The exact sum of numbers that come and go, so that it never drifts.
class Total {
 public:
  Total();
  Total(Total&& other) noexcept;
  ~Total();

  /// `sign` is 1 to add the number, and -1 to take it off again.
  void add(Value number, int sign);
  /// An integer while it holds no real, and otherwise rounded once. kOverflowedTotal if it is out of range.
  Value value() const;

 private:
  struct Reals;

  __int128 integers_ = 0;
  std::unique_ptr<Reals> reals_;  ///< Null while it holds none.
};

}  // namespace termos
