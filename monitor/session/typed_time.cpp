#include "session/typed_time.h"

#include <algorithm>
#include <array>
#include <utility>

namespace termos {

bool TypedTime::standsFor(Time exact) const {
  const __int128_t further = exact < 0 ? __int128_t{time} - exact : __int128_t{exact} - time;
  return further >= -(lastDigit / 2) && further < lastDigit;
}

std::optional<TypedTime> parseTypedTime(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, Duration>, 6> kUnits = {
      {{"ns", 1}, {"us", 1000}, {"ms", 1'000'000}, {"min", 60 * kSecond}, {"s", kSecond}, {"h", 3600 * kSecond}}};
  if (text.starts_with("t=")) text.remove_prefix(2);
  const auto unit = std::ranges::find_if(kUnits, [&](const auto& known) { return text.ends_with(known.first); });
  Duration lastDigit = kSecond;
  if (unit != kUnits.end()) {
    lastDigit = unit->second;
    text.remove_suffix(unit->first.size());
  }
  if (text.ends_with(' ')) text.remove_suffix(1);
  const std::optional<Time> time = parseTime(text, lastDigit);
  if (!time) return std::nullopt;
  if (text.find_first_of("eE") != text.npos) return TypedTime{*time};
  for (std::size_t point = text.find('.'); point != text.npos && ++point < text.size();) lastDigit /= 10;
  return TypedTime{*time, std::max<Duration>(lastDigit, 1)};
}

}  // namespace termos
