#include "engine/total.h"

#include <boost/multiprecision/cpp_bin_float.hpp>
#include <cmath>

#include "state/tables.h"

namespace termos {

struct Total::Reals {
  /// Doubles span 2,098 bits, and the rest is room for carries.
  using Exact =
      boost::multiprecision::number<boost::multiprecision::cpp_bin_float<2176, boost::multiprecision::digit_base_2>>;

  Exact sum;
  std::int64_t count = 0;
};

Total::Total() = default;
Total::Total(Total&& other) noexcept = default;
Total::~Total() = default;

void Total::add(Value number, int sign) {
  if (number.kind() == Value::Kind::Integer) {
    integers_ += static_cast<__int128>(number.asInteger()) * sign;
    return;
  }
  if (!reals_) reals_ = std::make_unique<Reals>();
  reals_->sum += Reals::Exact(number.asReal() * sign);
  reals_->count += sign;
  if (reals_->count == 0) reals_.reset();
}

Value Total::value() const {
  if (!reals_) {
    const auto narrow = static_cast<std::int64_t>(integers_);
    return narrow == integers_ ? Value::integer(narrow) : kOverflowedTotal;
  }
  Reals::Exact sum = reals_->sum;
  if (integers_ != 0) {
    sum += ldexp(Reals::Exact(static_cast<std::int64_t>(integers_ >> 64)), 64) +
           Reals::Exact(static_cast<std::uint64_t>(integers_));
  }
  const auto rounded = sum.convert_to<double>();
  return std::isfinite(rounded) ? Value::real(rounded) : kOverflowedTotal;
}

}  // namespace termos
